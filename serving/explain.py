"""What the page shows for a comment: its scores, its sentences, and the same words about other people."""

from typing import Any

from evenhand.corpus.terms import swaps
from evenhand.serving.batcher import encode
from evenhand.serving.live import Release
from evenhand.serving.perspective import MAX_COMMENT_BYTES
from evenhand.serving.refusal import Refusal
from evenhand.serving.sentences import in_utf16, score_each, sentences
from evenhand.serving.service import Service
from evenhand.spec.manifest import FLAGGED

MAX_SWAPS = 12


async def explain(service: Service, release: Release, body: dict[str, Any]) -> dict[str, Any]:
    text, manifest = body.get("text"), release.scorer.manifest
    if not isinstance(text, str):
        raise Refusal('The request needs a string at "text".')
    if (size := len(encode(text))) > MAX_COMMENT_BYTES:
        raise Refusal(f"The comment is too long: {size:,} bytes, and the limit is {MAX_COMMENT_BYTES:,}.")
    spans, swapped = sentences(text), swaps(text, manifest.language, MAX_SWAPS)
    texts = [text, *(text[begin:end] for begin, end in spans), *(new for _, new in swapped)]
    columns = await score_each(service.batcher, release, texts)
    whole, *rest = (
        {"score": score, "flagged": flagged}
        for score, flagged in zip(columns[manifest.main], columns[FLAGGED], strict=True)
    )
    return {
        "model": service.settings.name,
        "version": release.version,
        "threshold": manifest.thresholds.flag,
        **whole,
        "scores": [{"name": name, "score": columns[name][0]} for name in manifest.outputs],
        "sentences": [
            {"begin": begin, "end": end, **verdict}
            for (begin, end), verdict in zip(in_utf16(text, spans), rest[: len(spans)], strict=True)
        ],
        "swaps": [
            {"term": term, "text": new, **verdict}
            for (term, new), verdict in zip(swapped, rest[len(spans) :], strict=True)
        ],
    }
