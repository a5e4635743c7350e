# kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [kubernetes.yaml]
configMapGenerator:
  - name: evenhand-config
    files:
      - tf-serving/models.config
      - tf-serving/batching.config
      - tf-serving/monitoring.config
