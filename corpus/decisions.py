"""A moderators' export is a log: of the rows about one comment, the latest decision wins."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.corpus.cells import shown
from evenhand.corpus.layout import Rows, has_text
from evenhand.spec.errors import InputError

YEAR_FIRST = re.compile(r"\d{4}\D")


@dataclass(frozen=True)
class Decisions:
    """Rows are known by their position in the input, in ascending order."""

    replaced: NDArray[np.int64]
    winners: NDArray[np.int64]
    numbers: dict[str, NDArray[np.float32]]
    """Each winner's cells. One that it left empty keeps its earlier value, such as an identity."""

    def apply(self, rows: Rows, start: int) -> NDArray[np.bool_]:
        """Updates the winners among rows that begin at position `start`, and says which rows are replaced."""
        span = [start, start + len(rows.texts)]
        here = slice(*np.searchsorted(self.winners, span))
        for name, cells in self.numbers.items():
            rows.numbers[name][self.winners[here] - start] = cells[here]
        replaced = np.zeros(len(rows.texts), bool)
        replaced[self.replaced[slice(*np.searchsorted(self.replaced, span))] - start] = True
        return replaced


NO_DECISIONS = Decisions(np.empty(0, np.int64), np.empty(0, np.int64), {})


def _readings(log: pd.DataFrame) -> list["pd.Series[pd.Timestamp]"]:
    """The times, read with the month first and with the day first, as far as every cell allows each."""
    cells = log["time"]
    epoch = pd.to_numeric(cells.where(cells.str.fullmatch(r"\d{9,13}(\.\d+)?")))
    times = pd.to_datetime(epoch.where(epoch < 1e11, epoch / 1000), unit="s", utc=True)
    times = times.fillna(
        pd.to_datetime(cells.where(epoch.isna()), format="ISO8601", utc=True, errors="coerce")
    )
    spelt = cells[times.isna() & (cells != "")]
    if spelt.empty:
        return [times]
    first, second = (pd.to_numeric(n) for _, n in spelt.str.extract(r"^(\d\d?)[./-](\d\d?)[./-]").items())
    orders = [day_first for day_first, month in ((False, first), (True, second)) if not (month > 12).any()]
    readings = []
    for day_first in orders or [False, True]:
        with warnings.catch_warnings(action="ignore"):
            parsed = [
                pd.to_datetime(
                    cell, dayfirst=day_first and not YEAR_FIRST.match(cell), utc=True, errors="coerce"
                )
                for cell in spelt
            ]
        read = pd.to_datetime(pd.Series(parsed, spelt.index), utc=True)
        if read.isna().any():
            raise _time_error(log, read.index[read.isna()][0], "expected a date and time")
        readings.append(times.fillna(read))
    return readings


def _time_error(log: pd.DataFrame, position: int, cause: str) -> InputError:
    place, row, time = (log[column][position] for column in ("place", "row", "time"))
    return InputError(
        f"{place}, row {row:,}: the time is {shown(time)}; {cause}. Write it as 2025-01-31 14:05."
    )


def _repeated(read: Callable[[], Iterator[Rows]]) -> pd.DataFrame:
    """The rows that share an id, without their text. Of all the others, only a hash is ever held."""
    hashes = [pd.util.hash_array(rows.ids.to_numpy(zero_copy_only=False)) for rows in read()]
    repeated = pd.Series(np.concatenate(hashes or [[]])).duplicated(keep=False).to_numpy()
    frames, start = [], 0
    for rows in read() if repeated.any() else ():
        frame = pd.DataFrame(
            {"id": rows.ids.to_pandas(), "time": rows.times.to_pandas(), "has_text": has_text(rows.texts)}
        ).assign(place=rows.piece.place, row=rows.piece.numbers, **rows.numbers)
        frame.index += start
        frames.append(frame[repeated[start : start + len(frame)] & (frame["id"] != "")])
        start += len(frame)
    return pd.concat(frames) if frames else pd.DataFrame()


def latest_decisions(read: Callable[[], Iterator[Rows]], numbers: list[str], labels: list[str]) -> Decisions:
    """A row without a label decides nothing, one without a time is the oldest, and a tie goes to the later row."""
    log = _repeated(read)
    if log.empty:
        return NO_DECISIONS
    log = log[log[labels].notna().any(axis=1)]
    log = log[log["id"].duplicated(keep=False) & log["id"].isin(log["id"][log["time"] != ""])]
    if log.empty:
        return NO_DECISIONS
    orders = [
        log.loc[times.sort_values(kind="stable", na_position="first").index] for times in _readings(log)
    ]
    latest = [order.groupby("id")[numbers].last() for order in orders]
    if len(differences := latest[0].compare(latest[-1])):
        position = log.index[(log["id"] == differences.index[0]) & (log["time"] != "")][0]
        raise _time_error(
            log, position, "the latest decision depends on whether the day or the month is first"
        )
    ordered = orders[0]
    winners = ordered[ordered["has_text"]].drop_duplicates("id", keep="last").sort_index()
    cells = latest[0].loc[winners["id"]]
    return Decisions(
        replaced=log.index.difference(winners.index).to_numpy(np.int64),
        winners=winners.index.to_numpy(np.int64),
        numbers={name: cells[name].to_numpy(np.float32) for name in numbers},
    )
