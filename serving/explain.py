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
from evenhand.spec.task import class_output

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
    # Without a toxicity score, the parts and the swaps follow the class that the whole comment gets.
    main = manifest.main if manifest.flags else class_output(manifest.main, columns[manifest.main][0])
    shown = {"score": main} | ({"flagged": FLAGGED} if manifest.flags else {"class": manifest.main})
    whole, *rest = ({key: columns[name][row] for key, name in shown.items()} for row in range(len(texts)))
    of_classes = {
        task: {name: class_output(task, name) for name in choice.classes}
        for task, choice in manifest.choices.items()
    }
    grouped = {output for outputs in of_classes.values() for output in outputs.values()}
    return {
        "model": service.settings.name,
        "version": release.version,
        "threshold": manifest.thresholds.flag if manifest.flags else None,
        **whole,
        "scores": [
            {"name": name, "score": columns[name][0]} for name in manifest.scores if name not in grouped
        ],
        "tasks": [
            {
                "name": task,
                "class": columns[task][0],
                "scores": [{"name": name, "score": columns[output][0]} for name, output in outputs.items()],
            }
            for task, outputs in of_classes.items()
        ],
        "sentences": [
            {"begin": begin, "end": end, **verdict}
            for (begin, end), verdict in zip(in_utf16(text, spans), rest[: len(spans)], strict=True)
        ],
        "swaps": [
            {"term": term, "text": new, **verdict}
            for (term, new), verdict in zip(swapped, rest[len(spans) :], strict=True)
        ],
    }
