# Stock TF Serving over a root's releases:
#   EVENHAND_ROOT=/path/to/root docker compose -f deploy/compose.yaml up
services:
  evenhand:
    image: tensorflow/serving:2.20.0
    # The image's own entry point is a shell script, which does not pass signals on.
    entrypoint: [tensorflow_model_server]
    command:
      - --port=8500
      - --rest_api_port=8501
      - --model_config_file=/config/models.config
      - --enable_batching=true
      - --batching_parameters_file=/config/batching.config
      - --monitoring_config_file=/config/monitoring.config
    # Lets oneDNN lay each weight out once, not on every request.
    environment:
      TF_ONEDNN_ASSUME_FROZEN_WEIGHTS: "1"
    # TF Serving has no authentication, so only this machine may reach it.
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    # Only `serving` is mounted: the rest of a root holds comments.
    volumes:
      - ${EVENHAND_ROOT:?set it to the absolute path of a root}/serving:/models/evenhand:ro
      - ./tf-serving:/config:ro
    init: true
    cap_drop: [ALL]
    restart: unless-stopped
