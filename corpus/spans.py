"""Dated folders of data, and which of them a run reads."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from evenhand.corpus.layout import named_columns
from evenhand.corpus.table import TABLE_NAME, Table, is_hidden, open_table
from evenhand.spec.errors import InputError
from evenhand.spec.operations import Spans
from evenhand.spec.recipe import Recipe

YEAR = r"(?<!\d)((?:19|20)\d\d)"
WEEK = re.compile(rf"{YEAR}[-_. ]?w(\d\d?)(?!\d)", re.I)
DAY = re.compile(rf"{YEAR}(?:[-_. ](\d\d?)(?:[-_. ](\d\d?))?|(\d\d)(\d\d)(?:\d{{4}}|\d{{6}})?)(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)\d\d?[-_. ]\d\d?[-_. ](19|20)\d\d(?!\d)")


def date_of(name: str) -> date | None:
    """The year comes first, as in 2025-01-31, date=20250131, 2025-01 or 2025-W05."""
    with suppress(ValueError):
        if week := WEEK.search(name):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1)
        if (day := DAY.search(name)) and not YEAR_LAST.search(name):
            return date(int(day[1]), int(day[2] or day[4]), int(day[3] or day[5] or 1))
    return None


def _age(name: str) -> tuple[date | None, str]:
    return date_of(name), name


@dataclass(frozen=True)
class Selection:
    data: Path
    spans: list[str]
    """Every span that is ready, oldest first."""
    window: list[str]
    """Those of them that a run reads."""
    parts: list[Path]
    """Everything that it reads."""

    @property
    def newest(self) -> str:
        return self.spans[-1] if self.spans else ""

    def reference(self, served: str) -> str:
        """The span that drift is measured from, given the newest one that the serving release has read.

        Were it always the last but one, a week that stopped its run would pass unnoticed a week later.
        """
        known = [span for span in self.spans if served and _age(span) <= _age(served)]
        return known[-1] if 0 < len(known) < len(self.spans) else "".join(self.spans[-2:-1])

    def read_with(self, span: str) -> list[str]:
        """The window as it was when that span was the newest, newest first."""
        return self.spans[self.spans.index(span) :: -1][: len(self.window)]

    def after(self, reference: str) -> list[str]:
        return [span for span in self.window if reference and _age(span) > _age(reference)]


def select(data: Path, files: Iterable[Path], settings: Spans) -> Selection:
    """`files` is every file under `data`, which need not be on this machine yet."""
    names = {file.relative_to(data).parts for file in files} - {()}
    tables = {parts for parts in names if TABLE_NAME.search(parts[-1]) and not is_hidden(parts)}
    folders = {parts[0] for parts in tables if len(parts) > 1}
    dated = sorted(filter(date_of, folders), key=_age)
    if settings.window or settings.ready:
        if unclear := sorted(name for name in folders if YEAR_LAST.search(name)):
            raise InputError(
                f"{data / unclear[0]}: the day or the month could be first. Name the folder as in 2025-01-31."
            )
        if not dated:
            raise InputError(
                f"{data}: the recipe sets `spans`, and no folder in it has a date such as 2025-01-31 "
                "in its name. Put each delivery in such a folder, or remove the setting."
            )
    if not dated:
        return Selection(data, [], [], [data])
    spans = [span for span in dated if not settings.ready or (span, settings.ready) in names]
    if not spans:
        raise InputError(
            f'{data}: no dated folder holds "{settings.ready}" yet. Write it last, or remove spans.ready.'
        )
    window = spans[-(settings.window or len(spans)) :]
    undated = sorted({parts[0] for parts in tables}.difference(dated))
    return Selection(data, spans, window, [data / name for name in [*window, *undated]])


def open_parts(name: Path, parts: Sequence[Path], recipe: Recipe) -> Table:
    tables = [open_table(part, likely=named_columns(recipe)) for part in parts]
    if len(tables) == 1:
        return tables[0]
    sources = [source for table in tables for source in table.sources]
    own = set(Table("", sources).notes)
    return Table(str(name), sources, [note for table in tables for note in table.notes if note not in own])
