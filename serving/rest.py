"""TF Serving's REST protocol."""

import base64
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from google.protobuf.json_format import MessageToDict

from evenhand.serving import descriptions
from evenhand.serving.batcher import check_count, encode
from evenhand.serving.live import Release
from evenhand.serving.refusal import Refusal
from evenhand.serving.service import Service
from evenhand.spec.manifest import INPUT

PATH = re.compile(
    r"/v1/models/([^/:]+)(?:/versions/([0-9]{1,18})|/labels/([^/:]+))?(:predict|/metadata|)", re.IGNORECASE
)
JSON_TYPES = {type(None): "null", bool: "a boolean", list: "a list", dict: "an object"}


@dataclass(frozen=True)
class Target:
    name: str
    version: int | None
    label: str | None
    action: str


@lru_cache(maxsize=64)
def target(path: str) -> Target | None:
    if match := PATH.fullmatch(path):
        name, version, label, action = match.groups()
        return Target(name, int(version) if version else None, label, action[1:].lower() or "status")
    return None


def comment(value: Any, index: int) -> bytes:
    if isinstance(value, str):
        return encode(value)
    if isinstance(value, dict) and value.keys() == {"b64"}:
        try:
            return base64.b64decode(value["b64"], validate=True)
        except (ValueError, TypeError):
            raise Refusal(f"Comment {index} is not valid base64.") from None
    found = JSON_TYPES.get(type(value), "a number")
    raise Refusal(f'Comment {index} is {found}; the input "{INPUT}" takes a string or {{"b64": ...}}.')


def unnamed(value: Any) -> Any:
    """A model with one input may be given it by name or bare."""
    return value[INPUT] if isinstance(value, dict) and value.keys() == {INPUT} else value


async def predict(service: Service, release: Release, body: dict[str, Any]) -> dict[str, Any]:
    by_row = "instances" in body
    if by_row == ("inputs" in body):
        raise Refusal("The request needs one of the keys 'instances' and 'inputs', and not both.")
    values = body["instances"] if by_row else unnamed(body["inputs"])
    if not isinstance(values, list) or not values:
        raise Refusal(
            "'instances' must be a list of one or more comments."
            if by_row
            else f"""'inputs' must be a list of one or more comments, or {{"{INPUT}": that list}}."""
        )
    signature = body.get("signature_name", "")
    if not isinstance(signature, str):
        raise Refusal("'signature_name' must be a string.")
    check_count(len(values))
    texts = [comment(unnamed(value) if by_row else value, index) for index, value in enumerate(values)]

    columns = await service.batcher.score(release, texts, signature)
    if len(columns) == 1:
        return {"predictions" if by_row else "outputs": next(iter(columns.values()))}
    if by_row:
        rows = zip(*columns.values(), strict=True)
        return {"predictions": [dict(zip(columns, row, strict=True)) for row in rows]}
    return {"outputs": columns}


def describe(service: Service, asked: Target) -> dict[str, Any]:
    if asked.action == "status":
        return as_json(descriptions.status(service.live, asked.name, asked.version, asked.label))
    release = service.live.find(asked.name, asked.version, asked.label)
    reply = as_json(descriptions.metadata(asked.name, release))
    del reply["metadata"][descriptions.SIGNATURES]["@type"]  # TF Serving prints the map without its type.
    return reply


def as_json(message: Any) -> dict[str, Any]:
    return dict(
        MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
    )
