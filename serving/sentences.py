"""Sentences, as spans of a comment."""

import re
from collections.abc import Sequence

from evenhand.serving.batcher import Batcher, Columns, encode
from evenhand.serving.live import Release

MAX_SENTENCES = 500

# A stop and any closing quotes before a blank, a full-width stop (no blank follows those), or a line break.
END = re.compile(r"""[.!?…؟۔।]["'”’»)\]]{0,3}(?=\s)|[。！？](?![。！？])[」』”）]?|[\n\r\u2028\u2029]""")
ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|vs)|\b[A-HJ-Z]|\b[a-zA-Z]\.[a-zA-Z])\.$")


def sentences(text: str) -> list[tuple[int, int]]:
    """Where each sentence begins and ends, blanks left out. Past MAX_SENTENCES, neighbours are joined."""
    ends = [
        end
        for match in END.finditer(text)
        if not ABBREVIATION.search(text, max(0, (end := match.end()) - 6), end)
    ]
    spans = []
    for begin, end in zip([0, *ends], [*ends, len(text)], strict=True):
        part = text[begin:end]
        if length := len(part.strip()):
            first = end - len(part.lstrip())
            spans.append((first, first + length))
    step = max(1, -(-len(spans) // MAX_SENTENCES))
    return [(spans[at][0], spans[min(at + step, len(spans)) - 1][1]) for at in range(0, len(spans), step)]


def in_utf16(text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The same spans as JavaScript and Java count them, where an emoji is two units."""
    if text.isascii():
        return list(spans)
    offsets, previous, units = [], 0, 0
    for offset in (edge for span in spans for edge in span):
        units += len(text[previous:offset].encode("utf-16-le", "surrogatepass")) // 2
        offsets.append(units)
        previous = offset
    return list(zip(offsets[::2], offsets[1::2], strict=True))


async def score_each(batcher: Batcher, release: Release, texts: Sequence[str]) -> Columns:
    """Scores a comment and its parts. A repeat, such as its only sentence, is scored once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    columns = await batcher.score(release, [encode(text) for text in rows])
    if len(rows) == len(texts):
        return columns
    return {name: [values[rows[text]] for text in texts] for name, values in columns.items()}
