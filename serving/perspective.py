"""Perspective's `comments:analyze` and `comments:suggestscore`."""

import asyncio
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from evenhand.serving.batcher import encode
from evenhand.serving.live import Release
from evenhand.serving.refusal import Refusal, brief
from evenhand.serving.sentences import in_utf16, score_each, sentences
from evenhand.serving.service import Service

MAX_COMMENT_BYTES = 20_480
MAX_ATTRIBUTES = 100
ERROR_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
# Coral sends a moderator's action in place of an attribute. Each says what the main label is.
DECISIONS = {"APPROVED": 0.0, "DELETED": 1.0}


class Message(BaseModel):
    """As in protobuf's JSON, a field may be spelt either way, and null means absent."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, allow_inf_nan=False)


class TextEntry(Message):
    text: str | None = None
    type: str | None = None


class AttributeParameters(Message):
    score_type: str | None = None
    score_threshold: float | None = None


class Score(Message):
    value: float = Field(default=0.0, ge=0, le=1)  # Protobuf clients leave out a zero.


class AttributeScores(Message):
    summary_score: Score | None = None


class Request(Message):
    comment: TextEntry | None = None
    languages: Annotated[
        list[str] | None, BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
    ] = None
    client_token: str | None = None
    do_not_store: bool | None = None


class Analyze(Request):
    requested_attributes: dict[str, AttributeParameters | None] | None = None
    span_annotations: bool | None = None
    drop_unsupported_attributes: bool | None = None


class Suggest(Request):
    attribute_scores: dict[str, AttributeScores] | None = None


R = TypeVar("R", bound=Request)


def error_body(refusal: Refusal) -> dict[str, Any]:
    error: dict[str, Any] = {"code": refusal.status, "message": refusal.message, "status": refusal.code}
    if refusal.code == "INVALID_ARGUMENT":
        error["details"] = [{"@type": ERROR_TYPE, "errorType": "INVALID_REQUEST", **refusal.details}]
    return {"error": error}


def parse(kind: type[R], body: dict[str, Any]) -> tuple[R, str]:
    """The request and its comment. The messages are Perspective's own, which some clients match."""
    try:
        request = kind.model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        place = brief(".".join(map(str, first["loc"])))
        cause = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise Refusal(f"Invalid value at '{place}': {cause}.") from None
    if not request.comment or not (text := request.comment.text):
        raise Refusal("Comment must be non-empty.", details={"errorType": "COMMENT_EMPTY"})
    if len(encode(text)) > MAX_COMMENT_BYTES:
        raise Refusal("Comment text too long.", details={"errorType": "COMMENT_TOO_LONG"})
    if request.comment.type not in (None, "PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise Refusal("Currently, only 'PLAIN_TEXT' comments are supported")
    return request, text


def primary(language: str) -> str:
    return language.replace("_", "-").partition("-")[0].lower()


def requested(request: Analyze, release: Release) -> dict[str, tuple[str, float]]:
    """Each attribute to answer, with its output and the least score to report."""
    if not request.requested_attributes:
        raise Refusal("Missing requested_attributes", details={"errorType": "NO_REQUESTED_ATTRIBUTES"})
    languages = request.languages or []
    understood = not languages or primary(release.scorer.manifest.language) in map(primary, languages)
    chosen = {}
    for name, parameters in request.requested_attributes.items():
        output = release.attributes.get(name.partition("@")[0])
        if request.drop_unsupported_attributes and (output is None or not understood):
            continue
        if output is None:
            raise Refusal(f"Unknown requested attribute: {brief(name)}")
        if not understood:
            raise Refusal(
                f"Attribute {brief(name)} does not support request languages: {brief(', '.join(languages))}",
                details={
                    "errorType": "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                    "languageNotSupportedByAttributeError": {
                        "requestedLanguages": languages,
                        "attribute": name,
                    },
                },
            )
        if parameters and parameters.score_type not in (None, "PROBABILITY", "SCORE_TYPE_UNSPECIFIED"):
            raise Refusal(
                f"Requested score type {brief(parameters.score_type)} is not supported "
                f"by attribute {brief(name)}"
            )
        chosen[name] = output, (parameters.score_threshold or 0.0) if parameters else 0.0
    if len(chosen) > MAX_ATTRIBUTES:
        raise Refusal(f"The request names {len(chosen):,} attributes; the limit is {MAX_ATTRIBUTES}.")
    return chosen


def probability(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def echo(request: Request) -> dict[str, Any]:
    return {} if request.client_token is None else {"clientToken": request.client_token}


async def analyze(service: Service, release: Release, body: dict[str, Any]) -> dict[str, Any]:
    request, text = parse(Analyze, body)
    chosen = requested(request, release)
    # Without spanAnnotations Perspective still gave one span, the whole comment, and clients read it.
    spans = (request.span_annotations and sentences(text)) or [(0, len(text))]
    columns = await score_each(service.batcher, release, [text, *(text[begin:end] for begin, end in spans)])
    offsets = in_utf16(text, spans)

    attribute_scores = {}
    for name, (output, least) in chosen.items():
        whole, *parts = columns[output]
        scores: dict[str, Any] = {"summaryScore": probability(whole)} if whole >= least else {}
        if span_scores := [
            {"begin": begin, "end": end, "score": probability(value)}
            for (begin, end), value in zip(offsets, parts, strict=True)
            if value >= least
        ]:
            scores["spanScores"] = span_scores
        if scores:
            attribute_scores[name] = scores
    languages = request.languages or [release.scorer.manifest.language]
    return {"attributeScores": attribute_scores, "languages": languages, **echo(request)}


async def suggest(service: Service, release: Release, body: dict[str, Any]) -> dict[str, Any]:
    if service.feedback is None:
        raise Refusal(
            "This server stores no comments. To keep suggestions, start it with --feedback FILE.jsonl.",
            "PERMISSION_DENIED",
        )
    request, text = parse(Suggest, body)
    manifest = release.scorer.manifest
    labels: dict[str, float | None] = dict.fromkeys(manifest.scores)
    given = {name.partition("@")[0]: scores for name, scores in (request.attribute_scores or {}).items()}
    # An alias or an action only stands in for a label, so the label's own attribute is read last and wins.
    for name in sorted(
        given, key=lambda name: name not in DECISIONS and name not in service.settings.aliases
    ):
        if name not in release.attributes and not (manifest.flags and name in DECISIONS):
            raise Refusal(f"Unknown requested attribute: {brief(name)}")
        if (summary := given[name].summary_score) is None:
            continue
        if name in release.attributes:
            labels[release.attributes[name]] = summary.value
        elif summary.value == 1:
            labels[manifest.main] = DECISIONS[name]
    if all(value is None for value in labels.values()):
        raise Refusal("attributeScores needs at least one attribute with a summaryScore.")
    if not request.do_not_store:
        await asyncio.to_thread(service.feedback.append, text, labels)
    return echo(request)
