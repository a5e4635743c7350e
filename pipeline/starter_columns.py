"""Which columns of a newcomer's file hold the comments, the labels and the rest."""

from collections.abc import Iterable
from functools import cached_property

import pyarrow as pa

from evenhand.corpus import terms
from evenhand.corpus.cells import as_text, number, value_key
from evenhand.corpus.header import TEXT_NAMES, key
from evenhand.corpus.layout import SPLIT_NAMES
from evenhand.corpus.table import Table
from evenhand.spec.errors import InputError

SAMPLE_ROWS, SAMPLE_BYTES = 5_000, 20_000_000
FEW_VALUES = 12

LABEL_NAMES = (
    "toxicity toxic istoxic target label labels",
    "class decision verdict outcome status action offensive isoffensive offensiveness abuse abusive "
    "isabusive hate hateful ishate hatespeech flagged removed",
)
ID_NAMES = "commentid messageid tweetid id"
TIME_NAMES = (
    "decidedat decisiontime decisiondate reviewedat moderatedat labelledat labeledat updatedat timestamp "
    "time datetime date createdat createddate created"
)
SPLIT_COLUMN_NAMES = "split set subset partition"
# Civil Comments' identities, and the groups that WILDS makes of them.
IDENTITY_NAMES = (
    "male female transgender othergender heterosexual homosexualgayorlesbian bisexual othersexualorientation "
    "christian jewish muslim hindu buddhist atheist otherreligion otherreligions black white asian latino "
    "otherraceorethnicity physicaldisability intellectualorlearningdisability psychiatricormentalillness "
    "otherdisability lgbt gay lesbian"
)


def listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


class Columns:
    """Guesses from the names and the first rows. Where two guesses are as good, the user is asked."""

    def __init__(self, table: Table) -> None:
        self.table = table
        batches: list[pa.RecordBatch] = []
        for batch in table.batches(rows=1000):
            batches.append(batch)
            if sum(map(len, batches)) >= SAMPLE_ROWS or sum(b.nbytes for b in batches) > SAMPLE_BYTES:
                break
        if not batches:
            raise InputError(
                f"{table.name}: it has a header and no rows. Add a row for each labelled comment."
            )
        self._sample = pa.Table.from_batches(batches)

    def cells(self, column: str) -> list[str]:
        return [cell.strip() for cell in as_text(self._sample[column]).to_pylist()]

    @cached_property
    def _values(self) -> dict[str, set[str]]:
        return {column: set(self.cells(column)) - {""} for column in self.table.columns if column}

    def _named(self, names: str) -> list[str]:
        """The columns with one of these names, in the names' order."""
        return [column for name in names.split() for column in self._values if key(column) == name]

    def _is_share(self, column: str) -> bool:
        return all((n := number(cell)) is not None and not (n < 0 or n > 1) for cell in self._values[column])

    def _is_label(self, column: str) -> bool:
        values = self._values[column]
        return self._is_share(column) or len(set(map(value_key, values))) <= FEW_VALUES

    def text(self, label: str | None) -> str:
        words = {
            column: sum(
                len(cell.split()) for cell in values if number(cell) is None and not cell[:4].isdigit()
            )
            for column, values in self._values.items()
            if column != label
        }
        named = [column for column in self._named(" ".join(TEXT_NAMES)) if words.get(column)]
        # A "comment" beside a far longer "body" is more likely a moderator's remark.
        most = max(words.values(), default=0)
        for column in self._named(" ".join(TEXT_NAMES)) if not named else ():
            if not self._values[column] and most < len(self._sample):
                raise InputError(
                    f'{self.table.name}: "{column}" is empty. Pass --text with the comments\' column.'
                )
        choices = [column for column in named if 4 * words[column] >= most]
        choices = choices or [column for column in words if words[column] and 2 * words[column] >= most]
        return self._only(choices, "comments", "--text")

    def label(self, text: str) -> str:
        taken = {text, *self.identities(), *self._named(f"{SPLIT_COLUMN_NAMES} {ID_NAMES} {TIME_NAMES}")}
        possible = [column for column in self._values if column not in taken and self._is_label(column)]
        tiers = [[column for column in self._named(names) if column in possible] for names in LABEL_NAMES]
        varied = [column for column in possible if len(self._values[column]) > 1]
        return self._only(next(filter(None, [*tiers, varied]), []), "labels", "--label")

    def _only(self, choices: list[str], what: str, flag: str) -> str:
        if len(choices) != 1:
            among = (
                f"It could be {listed(choices)}" if choices else f"It has {listed(self.table.columns[:20])}"
            )
            raise InputError(
                f"{self.table.name}: cannot tell which column holds the {what}. {among}. Pass {flag} COLUMN."
            )
        return choices[0]

    def identities(self) -> list[str]:
        names = {*IDENTITY_NAMES.split(), *map(key, terms.groups("en"))}
        return [column for column in self._values if key(column) in names and self._is_share(column)]

    def id(self, text: str) -> str | None:
        """An id that different comments share is a user's or a thread's, and would merge them."""
        for column in self._named(ID_NAMES):
            rows = [row for row in zip(self.cells(column), self.cells(text), strict=True) if all(row)]
            ids = len({row[0] for row in rows})
            if rows and 2 * (len(set(rows)) - ids) <= len(rows) - ids:
                return column
        return None

    def time(self) -> str | None:
        return next((column for column in self._named(TIME_NAMES) if self._values[column]), None)

    def split(self) -> str | None:
        for column in self._named(SPLIT_COLUMN_NAMES):
            if self._values[column] and all(key(cell) in SPLIT_NAMES for cell in self._values[column]):
                return column
        return None
