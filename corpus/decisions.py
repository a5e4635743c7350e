"""A moderators' export is a log: of the rows about one comment, the latest decision wins."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.corpus.cells import shown
from evenhand.corpus.layout import Rows, has_text
from evenhand.spec.errors import InputError

Times: TypeAlias = "pd.Series[pd.Timestamp]"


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


def _parsed(cells: "pd.Series[Any]", **how: Any) -> Times:
    with warnings.catch_warnings(action="ignore"):
        times: Times = pd.to_datetime(cells, utc=True, errors="coerce", **how)
    return times


def _readings(log: pd.DataFrame) -> list[Times]:
    """The times, read with the month first and with the day first, as far as every cell allows each."""
    cells = log["time"][log["time"] != ""]
    counted = cells[cells.str.fullmatch(r"(\d{5}|\d{9,13})([.,]\d+)?")].str.replace(",", ".").astype(float)
    # A spreadsheet's days since 1900, or Unix seconds, or Unix milliseconds.
    seconds = np.select([counted < 1e5, counted < 1e11], [(counted - 25569) * 86400, counted], counted / 1000)
    cells = cells.drop(counted.index)
    numbers = cells.str.extract(r"^(\d\d?)[./-](\d\d?)[./-]").dropna().astype(int)
    clear = [
        _parsed(pd.Series(seconds, counted.index), unit="s"),
        _parsed(cells.drop(numbers.index), format="mixed"),
    ]
    orders = [day_first for day_first in (False, True) if not (numbers[int(day_first)] > 12).any()]
    readings = []
    for day_first in orders or [False, True]:
        times = pd.concat([*clear, _parsed(cells[numbers.index], format="mixed", dayfirst=day_first)])
        if times.isna().any():
            raise _time_error(log, times.index[times.isna()].min(), "expected a date and time")
        readings.append(times.reindex(log.index))
    return readings


def _time_error(log: pd.DataFrame, position: int, cause: str) -> InputError:
    place, row, time = (log[column][position] for column in ("place", "row", "time"))
    return InputError(
        f"{place}, row {row:,}: the time is {shown(time)}; {cause}. Write it as 2025-01-31 14:05."
    )


def _repeated(read: Callable[[], Iterator[Rows]]) -> pd.DataFrame:
    """The rows that share an id, without their text. Of all the others, only a hash is ever held."""
    hashes = [pd.util.hash_array(rows.ids.to_numpy(zero_copy_only=False)) for rows in read()]
    repeated = pd.Series(np.concatenate(hashes or [np.empty(0, np.uint64)])).duplicated(keep=False).to_numpy()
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
    """A row without a label decides nothing, one without a time is oldest, and the later row wins a tie."""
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
