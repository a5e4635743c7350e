# Stock TF Serving over the root on the volume claim `evenhand-root`. kustomization.yaml adds the ConfigMap.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenhand
spec:
  replicas: 2
  selector:
    matchLabels: {app: evenhand}
  template:
    metadata:
      labels: {app: evenhand}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65532}
      containers:
        - name: tf-serving
          image: tensorflow/serving:2.20.0
          command: [tensorflow_model_server]
          args:
            - --port=8500
            - --rest_api_port=8501
            - --model_config_file=/config/models.config
            - --enable_batching=true
            - --batching_parameters_file=/config/batching.config
            - --monitoring_config_file=/config/monitoring.config
          env:
            # Lets oneDNN lay each weight out once, not on every request.
            - {name: TF_ONEDNN_ASSUME_FROZEN_WEIGHTS, value: "1"}
          ports:
            - {name: grpc, containerPort: 8500}
            - {name: rest, containerPort: 8501}
          # Unlike the status call, metadata answers 200 only while a version is loaded.
          readinessProbe:
            httpGet: {path: /v1/models/evenhand/metadata, port: rest}
          # Time for the Service to stop sending requests before the process ends.
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
          # Two releases are in memory while one replaces the other.
          resources:
            requests: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          # Only `serving` is mounted: the rest of a root holds comments.
          volumeMounts:
            - {name: root, subPath: serving, mountPath: /models/evenhand, readOnly: true}
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - name: root
          persistentVolumeClaim: {claimName: evenhand-root, readOnly: true}
        - name: config
          configMap: {name: evenhand-config}
---
apiVersion: v1
kind: Service
metadata:
  name: evenhand
spec:
  selector: {app: evenhand}
  ports:
    - {name: grpc, port: 8500, targetPort: grpc}
    - {name: rest, port: 8501, targetPort: rest}
---
# TF Serving has no authentication, so only pods with this label may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: evenhand
spec:
  podSelector:
    matchLabels: {app: evenhand}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {evenhand-client: "true"}
