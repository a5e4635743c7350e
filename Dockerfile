# The image for `evenhand compile --image`. Debian 13 has the glibc that TFX's wheels need.
FROM python:3.11-slim-trixie

# Beam's entry point for workers, so that the image also serves as --sdk_container_image.
COPY --from=apache/beam_python3.11_sdk:2.79.0 /opt/apache/beam /opt/apache/beam

WORKDIR /opt/evenhand
COPY requirements.lock .
# Without bytecode, every step would take three times as long to import TFX.
RUN pip install --no-cache-dir uv==0.14.0 \
    && uv pip install --system --no-cache --compile-bytecode -r requirements.lock
COPY . .
RUN uv pip install --system --no-cache --compile-bytecode --no-deps .

# Kubeflow's launcher stages artefacts under these folders, and cannot make them without root.
RUN useradd --uid 65532 --create-home evenhand && install -d -m 1777 /minio /s3 /gcs
USER 65532
WORKDIR /home/evenhand
ENV HF_HOME=/tmp/huggingface EVENHAND_COPIES=/tmp/evenhand PYTHONUNBUFFERED=1

# Kubeflow and Vertex AI replace it. For a shell's use: docker run --entrypoint evenhand IMAGE run ...
ENTRYPOINT ["/opt/apache/beam/boot"]
