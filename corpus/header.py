"""Column names: how they are compared, and which row of a sheet holds them."""

import re
import unicodedata
from collections.abc import Sequence

from evenhand.corpus import limits
from evenhand.spec.errors import InputError

Rows = Sequence[Sequence[str]]

TITLE_ROWS = 30
TEXT_NAMES = ("text", "commenttext", "comment", "comments", "tweet", "message", "body", "content",
              "sentence", "sentences", "post", "review")  # fmt: skip
USUAL_NAMES = {*TEXT_NAMES, "id", "label", "target", "toxicity", "class", "score", "rater", "vote"}
NUMBER = re.compile(r"\s*-?[\d.,]+\s*")


def key(name: str) -> str:
    """`Comment Text`, `comment_text` and `commentText` are one name."""
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def find_header(rows: Rows, wanted: Sequence[str]) -> tuple[int, tuple[int, bool, bool]]:
    """The index of the header among a file's first rows, and how sure that is, for comparing readings."""
    sizes = list(map(filled, rows))
    widest, wanted_keys = max(sizes), set(map(key, wanted))
    # The header may leave one column unnamed, as pandas does its index.
    first_full = next(i for i, size in enumerate(sizes) if size >= widest - (widest > 2))

    def evidence(index: int) -> tuple[int, bool, bool, bool]:
        row = rows[index][: limits.COLUMNS]
        keys = {key(cell) for cell in row if len(cell) <= 200}
        # Below a full row, one familiar word is more likely a cell, such as the label "toxic".
        if index > first_full and sizes[index - 1] and len(keys & (wanted_keys | USUAL_NAMES)) < 2:
            keys = set()
        usual = bool(keys & USUAL_NAMES) and not any(map(NUMBER.fullmatch, row))
        return len(keys & wanted_keys), usual and sizes[index] > 1, usual, 2 * sizes[index] > widest

    best = max(range(min(len(rows), TITLE_ROWS)), key=evidence)
    return best, evidence(best)[:3]


def column_names(rows: Rows, place: str) -> list[str]:
    """The names in the first row, less the unused columns that spreadsheets leave at the end."""
    names = [cell.strip() for cell in rows[0]]
    used = max(max((i + 1 for i, cell in enumerate(row[: len(names)]) if cell), default=0) for row in rows)
    check_width(used, place)
    return names[:used]


def check_width(columns: int, place: str) -> None:
    if columns > limits.COLUMNS:
        raise InputError(
            f"{place}: more columns than the limit of {limits.COLUMNS:,}. Save only those that you need."
        )


def distinct(names: Sequence[str]) -> list[str]:
    """A name that comes again gets its position: `text`, `text (column 5)`."""
    first = {name: index for index, name in reversed(list(enumerate(names)))}
    return [name if first[name] == i else f"{name} (column {i + 1})".strip() for i, name in enumerate(names)]
