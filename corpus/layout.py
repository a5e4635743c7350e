"""Where one file keeps what a recipe asks for, and its cells read as such."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand.corpus import limits, splits
from evenhand.corpus.cells import as_ids, as_numbers, as_text, shown
from evenhand.corpus.classes import as_distribution, class_values
from evenhand.corpus.header import key
from evenhand.corpus.source import Piece
from evenhand.corpus.table import Table
from evenhand.corpus.typed import JsonLines
from evenhand.spec.data import FEEDBACK_KEYS, identity_column, label_column
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe
from evenhand.spec.task import Task

WEIGHT, INCUMBENT = "weight", "incumbent"
UNNAMED = -1
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], splits.TRAIN),
    **dict.fromkeys(["validation", "val", "valid", "dev"], splits.VALIDATION),
    **dict.fromkeys(["test", "testing"], splits.TEST),
}


@dataclass(frozen=True)
class Wanted:
    """A column of numbers that the recipe names."""

    column: str
    output: str | None = None
    values: Mapping[str, float | None] = field(default_factory=dict)
    hint: str = ""
    low: float = 0.0
    high: float = 1.0
    choices: Sequence[str] = ()


@dataclass
class Rows:
    ids: pa.Array
    times: pa.Array
    texts: pa.Array
    splits: NDArray[np.int8]
    numbers: dict[str, NDArray[np.float32]]
    """By their names in the table of examples; NaN is unknown."""
    piece: Piece


def _wanted_labels(name: str, task: Task) -> list[Wanted]:
    outputs, hint = task.outputs(name), f"or map it under tasks.{name}.values"
    if task.classes and len(task.columns) == 1:
        return [
            Wanted(task.columns[0], output, values, hint, choices=task.classes)
            for output, values in zip(outputs, class_values(name, task), strict=True)
        ]
    shares = {cell: share for cell, share in task.values.items() if not isinstance(share, str)}
    return [
        Wanted(column, output, shares, hint, high=np.inf if task.classes else 1)
        for output, column in zip(outputs, task.columns, strict=True)
    ]


def wanted_numbers(recipe: Recipe) -> dict[str, Wanted]:
    """The columns of numbers to read from the file, by their names in the table of examples."""
    data = recipe.data
    wanted: dict[str, Wanted] = {}
    from_columns = data.identities_from == "columns"
    for name, task in recipe.tasks.items():
        if from_columns or not task.identity:
            wanted |= zip(map(label_column, task.outputs(name)), _wanted_labels(name, task), strict=True)
    if from_columns:
        wanted |= {identity_column(name): Wanted(name) for name in data.identities}
    if data.weight:
        wanted[WEIGHT] = Wanted(data.weight, high=np.inf)
    if recipe.gate.incumbent and recipe.gate.incumbent.column:
        wanted[INCUMBENT] = Wanted(recipe.gate.incumbent.column, low=-np.inf, high=np.inf)
    return wanted


def named_columns(recipe: Recipe) -> list[str]:
    """Those by which a file's header is known."""
    return [recipe.data.text, *(wanted.column for wanted in wanted_numbers(recipe).values())]


def has_text(texts: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, r"[^\s\p{Z}]"), dtype=bool)


def check_lengths(texts: pa.Array, piece: Piece) -> None:
    sizes = np.asarray(pc.binary_length(texts))
    if sizes[longest := sizes.argmax()] > limits.COMMENT_BYTES:
        raise InputError(
            f"{piece.place}, row {piece.numbers[longest]:,}: the comment has {sizes[longest]:,} bytes; "
            f"the limit is {limits.COMMENT_BYTES:,}. Shorten it or remove the row."
        )


class Layout:
    """One file under a recipe. Without the recipe's text or label column, it may use the server's names."""

    def __init__(self, file: Table, recipe: Recipe) -> None:
        data = recipe.data
        self.file = file
        self.is_feedback = isinstance(file.sources[0], JsonLines) and set(FEEDBACK_KEYS) <= set(file.columns)
        self.text = self._first(data.text, "text") or file.find(data.text)
        self.id = self._first(data.id, "id" if self.is_feedback else None)
        self.time = self._first(data.time, "time" if self.is_feedback else None)
        self.split = self._first(data.split)
        self.wanted = wanted_numbers(recipe)
        self.found = {name: self._first(want.column, want.output) for name, want in self.wanted.items()}
        self.values = {name: self._values(name) for name in self.wanted}
        self.distributions = [
            list(map(label_column, task.outputs(name))) for name, task in recipe.tasks.items() if task.classes
        ]
        for label in map(label_column, recipe.main_task.outputs(recipe.main)):
            if not (self.found[label] or self.is_feedback):
                file.find(self.wanted[label].column)
        named = [(data.id, self.id), (data.time, self.time), (data.split, self.split)]
        named += [(want.column, self.found[name]) for name, want in self.wanted.items()]
        self.missing = list(dict.fromkeys(name for name, found in named if name and not found))

    def _first(self, *names: str | None) -> str | None:
        return next((found for name in names if name and (found := self.file.get(name))), None)

    def _values(self, name: str) -> Mapping[str, float | None]:
        """A score under the output's own name is a probability already, whatever the team's codes mean."""
        want, found = self.wanted[name], self.found[name]
        if found is None or found != self._first(want.column):
            return {}
        suggested = self.is_feedback and pa.types.is_floating(self.file.schema.field(found).type)
        return {} if suggested and found == want.output else want.values

    def rows(self) -> Iterator[Rows]:
        columns = [self.text, self.id, self.time, self.split, *self.found.values()]
        for piece in self.file.pieces([column for column in columns if column]):
            texts = as_text(piece.batch[self.text])
            check_lengths(texts, piece)
            ids = as_ids(self._text(piece, self.id))
            times = pc.utf8_trim_whitespace(self._text(piece, self.time))
            numbers = {name: self._numbers(piece, name) for name in self.wanted}
            for labels in self.distributions:
                shares = as_distribution(np.stack([numbers[name] for name in labels], axis=1))
                numbers |= zip(labels, shares.T, strict=True)
            yield Rows(ids, times, texts, self._splits(piece, texts), numbers, piece)

    @staticmethod
    def _text(piece: Piece, column: str | None) -> pa.Array:
        return as_text(piece.batch[column] if column else pa.nulls(len(piece.batch)))

    def _numbers(self, piece: Piece, name: str) -> NDArray[np.float32]:
        want, column = self.wanted[name], self.found[name]
        if column is None:
            return np.full(len(piece.batch), np.nan, np.float32)
        return as_numbers(
            piece.batch[column],
            place=piece.place,
            name=column,
            first_row=piece.numbers,
            values=self.values[name],
            low=want.low,
            high=want.high,
            hint=want.hint,
            choices=want.choices if self.values[name] else (),
        ).astype(np.float32)

    def _splits(self, piece: Piece, texts: pa.Array) -> NDArray[np.int8]:
        if self.split is None:
            return np.full(len(texts), UNNAMED, np.int8)
        cells = pc.dictionary_encode(self._text(piece, self.split))
        codes = [SPLIT_NAMES.get(key(cell), UNNAMED) for cell in cells.dictionary.to_pylist()]
        named: NDArray[np.int8] = np.array(codes, np.int8)[np.asarray(cells.indices)]
        if (named == UNNAMED).any() and len(wrong := np.flatnonzero((named == UNNAMED) & has_text(texts))):
            raise InputError(
                f'{piece.place}, row {piece.numbers[wrong[0]]:,}: "{self.split}" is '
                f"{shown(cells[wrong[0]].as_py())}; expected train, validation or test. "
                "Fix the cell, or remove data.split so that a hash of the text decides."
            )
        return named
