"""TF Serving's gRPC protocol."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from tensorflow.core.framework import types_pb2
from tensorflow_serving.apis import get_model_metadata_pb2, get_model_status_pb2, predict_pb2

from evenhand.serving import descriptions
from evenhand.serving.refusal import Refusal, brief, internal
from evenhand.serving.service import Service
from evenhand.serving.settings import MAX_BODY_BYTES
from evenhand.spec.manifest import FLAGGED, FLOAT32_SIGNATURE, INPUT, TOO_LONG


def wanted(request: Any) -> tuple[str, int | None, str]:
    spec = request.model_spec
    if not spec.name:
        raise Refusal("Missing ModelSpec: set model_spec.name.")
    return spec.name, spec.version.value if spec.HasField("version") else None, spec.version_label


def comments(inputs: Any) -> list[bytes]:
    if len(inputs) != 1 or INPUT not in inputs:
        raise Refusal(f'The only input is "{INPUT}", but the request has {brief(sorted(inputs))}.')
    tensor = inputs[INPUT]
    texts = list(tensor.string_val)
    shape = [dim.size for dim in tensor.tensor_shape.dim]
    if tensor.dtype != types_pb2.DT_STRING or shape != [len(texts)] or not texts:
        raise Refusal(
            f'"{INPUT}" must be a DT_STRING tensor of shape [n], with n > 0 comments in string_val; '
            f"it has shape {brief(shape)} and {len(texts)} strings."
        )
    return texts


async def predict(service: Service, request: Any) -> Any:
    release = service.live.find(*wanted(request))
    texts = comments(request.inputs)
    signature = request.model_spec.signature_name or FLOAT32_SIGNATURE
    chosen = list(request.output_filter)
    if chosen and signature in release.scorer.signatures:
        known = release.scorer.signatures[signature].outputs
        if unknown := [name for name in chosen if name not in known]:
            raise Refusal(
                f"output tensor alias not found in signature: {brief(unknown[0])}. "
                f"Choose from {', '.join(sorted(known))}."
            )

    columns = await service.batcher.score(release, texts, signature)
    reply = predict_pb2.PredictResponse()
    reply.model_spec.name = service.settings.name
    reply.model_spec.version.value = release.version
    reply.model_spec.signature_name = signature
    for name in set(chosen) or columns:
        tensor = reply.outputs[name]
        tensor.tensor_shape.dim.add(size=len(texts))
        if name in (FLAGGED, TOO_LONG):
            tensor.dtype = types_pb2.DT_BOOL
            tensor.bool_val.extend(columns[name])
        elif name in release.scorer.manifest.choices:
            tensor.dtype = types_pb2.DT_STRING
            tensor.string_val.extend(decided.encode() for decided in columns[name])
        else:
            tensor.dtype = types_pb2.DT_FLOAT
            tensor.float_val.extend(columns[name])
    return reply


async def metadata(service: Service, request: Any) -> Any:
    if set(request.metadata_field) != {descriptions.SIGNATURES}:
        raise Refusal(f'metadata_field must be ["{descriptions.SIGNATURES}"].')
    return descriptions.metadata(service.settings.name, service.live.find(*wanted(request)))


async def status(service: Service, request: Any) -> Any:
    return descriptions.status(service.live, *wanted(request))


def method(service: Service, api: str, answer: Callable[[Service, Any], Awaitable[Any]], message: Any) -> Any:
    """A handler that checks the key before it parses, and turns a refusal into gRPC's status."""

    async def handle(request: bytes, context: Any) -> bytes:
        began, code = time.perf_counter(), 499
        try:
            if service.settings.api_key:
                pairs = context.invocation_metadata() or ()
                service.access.check_key({k.encode(): v.encode() for k, v in pairs if isinstance(v, str)})
            reply: bytes = (await answer(service, message.FromString(request))).SerializeToString()
            code = 200
            return reply
        except Exception as error:
            if isinstance(error, DecodeError):
                error = Refusal(f"The request is not a {message.__name__}.")
            refusal = error if isinstance(error, Refusal) else internal(error)
            code = refusal.status
            context.set_code(grpc.StatusCode[refusal.code])
            context.set_details(refusal.message)
            return b""
        finally:
            service.metrics.answered(api, code, time.perf_counter() - began)

    return grpc.unary_unary_rpc_method_handler(handle)


def server(service: Service) -> Any:
    methods = {
        "tensorflow.serving.PredictionService": {
            "Predict": method(service, "grpc_predict", predict, predict_pb2.PredictRequest),
            "GetModelMetadata": method(
                service, "grpc_metadata", metadata, get_model_metadata_pb2.GetModelMetadataRequest
            ),
        },
        "tensorflow.serving.ModelService": {
            "GetModelStatus": method(
                service, "grpc_status", status, get_model_status_pb2.GetModelStatusRequest
            ),
        },
    }
    return grpc.aio.server(
        handlers=[grpc.method_handlers_generic_handler(name, table) for name, table in methods.items()],
        # With SO_REUSEPORT, gRPC's default, a second server would silently take half of the calls.
        options=[("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", MAX_BODY_BYTES)],
    )
