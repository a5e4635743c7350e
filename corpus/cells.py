"""A column's cells as text or as numbers, however they were typed."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand.corpus.header import key
from evenhand.spec.errors import InputError

WORDS = {
    **dict.fromkeys(["true", "yes", "y", "t"], 1.0),
    **dict.fromkeys(["false", "no", "n", "f"], 0.0),
    **dict.fromkeys(["", "-", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n"], math.nan),
}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
THOUSANDS_OR_DECIMAL = re.compile(r"\s*[1-9]\d{0,2},\d{3}\s*")


def as_text(column: pa.Array | pa.ChunkedArray, empty: str | None = "") -> pa.StringArray:
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    try:
        text = column.cast(pa.string())
    except pa.ArrowException:
        cells = column.to_pylist()
        written = [None if c is None else json.dumps(c, ensure_ascii=False, default=str) for c in cells]
        text = pa.array(written, pa.string())
    return text if empty is None or not text.null_count else text.fill_null(empty)


def as_ids(column: pa.Array) -> pa.StringArray:
    """Text by which rows are matched. pandas writes 12 as 12.0 once its column has an empty cell."""
    text = pc.utf8_trim_whitespace(as_text(column))
    return pc.replace_substring_regex(text, r"^(\d+)\.0$", r"\1")


def number(cell: str) -> float | None:
    """What a cell says: NaN for nothing, and None for something that is no number."""
    word = unicodedata.normalize("NFKC", cell).strip().casefold()
    if word in WORDS:
        return WORDS[word]
    digits = word.removesuffix("%").rstrip()
    if not NUMBER.fullmatch(digits):
        return None
    return float(digits.replace(",", ".")) / (100 if word.endswith("%") else 1)


def value_key(cell: str) -> str:
    """`Not Toxic.` and `not_toxic` are one value, and so are `1`, `1.0` and `1,0`."""
    word = unicodedata.normalize("NFKC", cell).strip().casefold()
    return repr(number(word)) if NUMBER.fullmatch(word) else key(word).rstrip(".") or word


def as_numbers(
    column: pa.Array | pa.ChunkedArray,
    *,
    place: str,
    name: str,
    first_row: int | NDArray[np.int64],
    values: Mapping[str, float | None] = {},
    low: float = 0.0,
    high: float = 1.0,
    hint: str = "",
    choices: Sequence[str] = (),
) -> NDArray[np.float64]:
    """The cells as numbers, NaN where empty. `first_row` numbers the first cell, or is `Piece.numbers`.

    `hint` is the way out that an error offers: a sentence, or a clause to follow "Fix the cell, ".
    With `choices`, the names that an error lists, a cell that is not empty must be among the `values`.
    """
    if not values:
        with suppress(pa.ArrowException):
            plain = np.array(column.cast(pa.float64()), dtype=np.float64)
            if not ((plain < low) | (plain > high) | np.isinf(plain)).any():
                return plain

    # A label has few distinct values, so each is read once.
    encoded = pc.dictionary_encode(as_text(column))
    codes = np.asarray(encoded.indices)
    meanings = {value_key(cell): math.nan if value is None else value for cell, value in values.items()}
    numbers = []
    for code, cell in enumerate(encoded.dictionary.to_pylist()):
        value = meanings.get(value_key(cell), number(cell)) if meanings else number(cell)
        if choices and value_key(cell) not in meanings and (value is None or not math.isnan(value)):
            expected = f"one of {', '.join(choices)}"
        elif value is None or value < low or value > high or math.isinf(value):
            expected = "a number"
            if math.isfinite(low):
                expected += f" from {low:g} to {high:g}" if math.isfinite(high) else f" of at least {low:g}"
        elif high >= 1000 and THOUSANDS_OR_DECIMAL.fullmatch(cell):
            expected = "a number whose comma cannot be a thousands separator"
        else:
            numbers.append(value)
            continue
        index = int(np.argmax(codes == code))
        row = first_row[index] if isinstance(first_row, np.ndarray) else first_row + index
        way_out = hint if hint[:1].isupper() else f"Fix the cell{', ' * bool(hint)}{hint.rstrip('.')}."
        raise InputError(f'{place}, row {row:,}: "{name}" is {shown(cell)}; expected {expected}. {way_out}')
    return np.asarray(np.take(numbers, codes), dtype=np.float64)


def shown(cell: str) -> str:
    """A cell as a message quotes it: short, on one line, and with no control characters."""
    return json.dumps(cell if len(cell) <= 40 else cell[:40] + "…", ensure_ascii=False)
