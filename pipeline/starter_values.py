"""What the values of a newcomer's label column mean."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import pyarrow.compute as pc

from evenhand.corpus.cells import as_text, number, shown, value_key
from evenhand.corpus.header import key
from evenhand.corpus.table import Table
from evenhand.spec.errors import InputError

MOST_VALUES = 100
MOST_CLASSES = 20
# A rarer value is more likely a slip than a class.
FEWEST_OF_A_CLASS = 10
NEGATION = re.compile(r"(?:not|non|no|un|in)(.+)")
# Model-written, and in the form that `key` gives.
TOXIC = re.compile(
    "toxic|off|offen|offensive|offensivelanguage|likely(toxic|offensive)?|"
    "abuse|abusive|hate|hateful|hatespeech|harmful|harassment|bullying|insult|rude|bad|"
    "flag|flagged|removed?|deleted?|reject(ed)?|block(ed)?|hide|hidden|violation|violating|욕설|악플|혐오"
)
HARMLESS = re.compile(
    "clean|ok|okay|fine|good|normal|neutral|none|neither|not|non|safe|harmless|benign|civil|healthy|acceptable|"
    "appropriate|approved?|accept(ed)?|allow(ed)?|keep|kept|publish(ed)?|visible|정상"
)
UNDECIDED = re.compile(
    "pending|unreviewed|inreview|underreview|undecided|unknown|unsure|unlabell?ed|skip(ped)?|tbd|[?]"
)


def is_toxic(word: str) -> bool | None:
    if TOXIC.fullmatch(word) or HARMLESS.fullmatch(word):
        return bool(TOXIC.fullmatch(word))
    negated = NEGATION.fullmatch(word)
    return None if not negated or (opposite := is_toxic(negated[1])) is None else not opposite


class Values:
    """The distinct values of a column, over the whole file, each under its first spelling."""

    def __init__(self, table: Table, column: str, ignore: Sequence[str]) -> None:
        self.place, self.column = f'{table.name}: "{column}"', column
        self.counts: Counter[str] = Counter()
        self.fractions = 0
        self._spellings: dict[str, str] = {}
        ignored = set(map(value_key, ignore))
        self._rows: dict[str, int] = {}
        for piece in table.pieces([column]):
            cells = as_text(piece.batch.column(0))
            for found in pc.value_counts(cells).to_pylist():
                cell, value = found["values"].strip(), number(found["values"])
                if value is not None and 0 < value < 1 and value_key(cell) not in ignored:
                    self.fractions += found["counts"]
                elif value is None or not math.isnan(value):
                    self.counts[self._spellings.setdefault(value_key(cell), cell)] += found["counts"]
                    self._rows.setdefault(cell, piece.numbers[pc.index(cells, found["values"]).as_py()])
            if len(self.counts) > MOST_VALUES:
                raise InputError(
                    f"{self.place} has over {MOST_VALUES} values, such as {self._listed(self.counts, 3)}. "
                    "A label is a class or a number from 0 to 1; pass another column as --label."
                )
        undecided = [cell for cell in self.counts if UNDECIDED.fullmatch(key(cell))]
        self.ignored = [*(self._spellings.get(value_key(cell), cell) for cell in ignore), *undecided]

    def _listed(self, cells: Counter[str] | list[str], most: int = 12) -> str:
        """Each with its count or, where it may be a slip, its row."""
        counts = {
            cell: f"{n:,}" if n > 1 else f"only in row {self._rows[cell]:,}"
            for cell, n in self.counts.items()
        }
        return ", ".join(f"{shown(cell)} ({counts[cell]})" for cell in sorted(cells)[:most])

    def classes(self) -> list[str]:
        """The harmless ones first. There are none unless three or more values each look like a class."""
        found = Counter({cell: count for cell, count in self.counts.items() if cell not in self.ignored})
        if self.fractions or not 3 <= len(found) <= MOST_CLASSES or min(found.values()) < FEWEST_OF_A_CLASS:
            return []
        if all(number(cell) in (0, 1) for cell in found):
            return []  # Several spellings of true and false.
        return sorted(
            found, key=lambda cell: (is_toxic(value_key(cell)) is not False, number(cell) or 0, cell)
        )

    def toxic_classes(self, named: Sequence[str]) -> list[str]:
        """Those named or else, if every class's name says which side it is on, the toxic ones."""
        classes = self.classes()
        chosen = [self._spelling(cell, "--toxic") for cell in named]
        if (
            not named
            and None not in (sides := [is_toxic(value_key(cell)) for cell in classes])
            and not all(sides)
        ):
            chosen = [cell for cell, side in zip(classes, sides, strict=True) if side]
        if not set(chosen) < set(classes):
            raise InputError(f"{self.place}: give --toxic some of {self._listed(classes)}, and not all.")
        return [cell for cell in classes if cell in chosen]

    def meanings(self, positive: Sequence[str]) -> dict[str, int | None]:
        """A task's `values`: nothing for cells that speak for themselves, and None for the ignored."""
        chosen = [self._spelling(cell, "--positive") for cell in positive]
        classes = sorted(cell for cell in self.counts if cell not in self.ignored or cell in chosen)
        if not classes and not self.fractions:
            raise InputError(f"{self.place} holds no labels. Fill it in, or pass another column as --label.")
        if self.fractions and (
            any(number(cell) not in (0, 1) for cell in classes) or any(number(cell) != 1 for cell in chosen)
        ):
            raise InputError(
                f"{self.place} holds fractions, which say how toxic a comment is, beside "
                f"{self._listed(classes)}. Fix or --ignore each value outside 0 to 1, and pass no --positive."
            )
        known = {cell: int(cell in chosen) for cell in classes} if chosen else self._guessed(classes)
        return {**dict.fromkeys(self.ignored), **known}

    def _spelling(self, cell: str, flag: str) -> str:
        if value_key(cell) not in self._spellings:
            raise InputError(
                f"{self.place} is never {shown(cell)}. Give {flag} one of {self._listed(self.counts)}."
            )
        return self._spellings[value_key(cell)]

    def _guessed(self, classes: list[str]) -> dict[str, int]:
        if all(number(cell) in (0, 1) for cell in classes):
            if is_toxic(key(self.column).removeprefix("is")) is False:
                raise InputError(
                    f"{self.place} seems to be true of harmless comments. "
                    f"Pass --positive with the value that means toxic: {self._listed(classes)}."
                )
            return {}
        sides = {cell: is_toxic(value_key(cell)) for cell in classes}
        if len(classes) <= 2 and None not in sides.values() and len(set(sides.values())) == len(classes):
            return {cell: int(bool(side)) for cell, side in sides.items()}
        raise InputError(
            f"{self.place} has the values {self._listed(classes)}. Pass --positive VALUE for each that means "
            "toxic, and --ignore VALUE for each that is no decision. The others then mean harmless."
            + f" To keep them as classes, fix or --ignore any with under {FEWEST_OF_A_CLASS} rows."
            * (3 <= len(classes) <= MOST_CLASSES)
        )
