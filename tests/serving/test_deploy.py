from pathlib import Path

import yaml
from google.protobuf import text_format

DEPLOY = Path(__file__).parents[2] / "deploy"


def test_both_deployments_mount_what_tf_serving_is_told_to_read():
    from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

    config = text_format.Parse((DEPLOY / "tf-serving/models.config").read_text(), ModelServerConfig())
    (model,) = config.model_config_list.config
    compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["evenhand"]
    deployment, *_ = yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    (config_map,) = yaml.safe_load((DEPLOY / "kustomization.yaml").read_text())["configMapGenerator"]

    assert (container["image"], container["args"]) == (compose["image"], compose["command"])
    named = {f"tf-serving/{arg.partition('=/config/')[2]}" for arg in container["args"] if "=/config/" in arg}
    assert named == set(config_map["files"])
    assert all((DEPLOY / name).is_file() for name in named)
    assert compose["volumes"][0].endswith(f"/serving:{model.base_path}:ro")
    assert container["volumeMounts"][0]["mountPath"] == model.base_path
    assert container["readinessProbe"]["httpGet"]["path"] == f"/v1/models/{model.name}/metadata"
    assert all(port.startswith("127.0.0.1:") for port in compose["ports"])
