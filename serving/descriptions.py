"""TF Serving's status and metadata messages, which REST and gRPC share."""

from typing import Any

from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2, status_pb2

from evenhand.serving.live import Live, Release

SIGNATURES = "signature_def"
State = get_model_status_pb2.ModelVersionStatus


def status(live: Live, name: str, version: int | None, label: str | None) -> Any:
    """The serving version first, then any newer one that failed to load."""
    failures = live.failures
    release = live.find(name, None if version in failures else version, label)
    reply = get_model_status_pb2.GetModelStatusResponse()
    if version in (None, release.version):
        reply.model_version_status.add(
            version=release.version, state=State.AVAILABLE, status=status_pb2.StatusProto()
        )
    for failed in sorted(failures.keys() - {release.version}):
        if version in (None, failed):
            # The reason names paths on the server, so it stays in the log.
            error = status_pb2.StatusProto(
                error_code="UNKNOWN", error_message="This version failed to load; the server's log says why."
            )
            reply.model_version_status.add(version=failed, state=State.END, status=error)
    return reply


def metadata(name: str, release: Release) -> Any:
    reply = get_model_metadata_pb2.GetModelMetadataResponse()
    reply.model_spec.name = name
    reply.model_spec.version.value = release.version
    reply.metadata[SIGNATURES].Pack(
        get_model_metadata_pb2.SignatureDefMap(signature_def=dict(release.scorer.signatures))
    )
    return reply
