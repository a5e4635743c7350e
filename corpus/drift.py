"""How a new span differs from an earlier one, and whether that is more than chance and the recipe allow."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import BaseModel

from evenhand.corpus import terms
from evenhand.corpus.layout import Layout, Rows, has_text
from evenhand.corpus.spans import Selection
from evenhand.corpus.splits import text_hashes
from evenhand.corpus.table import Table
from evenhand.spec.data import TRUE_FROM, identity_column, label_column
from evenhand.spec.operations import DriftLimits
from evenhand.spec.recipe import Recipe

# Chance passes four standard errors once in 16,000 comparisons.
STANDARD_ERRORS = 4
FEWEST_ROWS = 30
SAMPLED_TEXTS = 10_000
WORD = re.compile(r"\w+|[^\w\s]")
LABEL_RATE, LENGTH, IDENTITY_SHARE = "label rate", "length", "identity share"

Values = NDArray[np.floating]


class Change(BaseModel):
    measure: str
    before: str
    after: str
    drifted: bool

    def __str__(self) -> str:
        return f"{self.measure} {self.before} to {self.after}" + " (drift)" * self.drifted


class Comparison(BaseModel):
    reference: str
    span: str
    changes: list[Change]

    @property
    def drifted(self) -> bool:
        return any(change.drifted for change in self.changes)

    def __str__(self) -> str:
        changes = "; ".join(map(str, self.changes)) or "too few rows to compare"
        return f"From {self.reference} to {self.span}: {changes}."


@dataclass(frozen=True)
class Profile:
    values: dict[str, Values]
    """Each measure, on the rows where it is known."""
    texts: list[str]
    """A random sample of the distinct comments, in random order."""

    @property
    def labelled(self) -> int:
        """Rows with a text and the main label."""
        return max(
            (len(v) for measure, v in self.values.items() if measure.startswith(LABEL_RATE)), default=0
        )


def comparisons(
    selection: Selection, reference: str, profile_of: Callable[[str], Profile], limits: DriftLimits
) -> Iterator[Comparison]:
    """Of each span after `reference`. Against a quiet week anything would pass, so that is passed over."""
    if not (spans := selection.after(reference)):
        return
    for earlier in selection.read_with(reference):
        if (before := profile_of(earlier)).labelled >= FEWEST_ROWS:
            break
    for span in spans:
        yield Comparison(reference=earlier, span=span, changes=changes(before, profile_of(span), limits))


def profile(span: Table, recipe: Recipe) -> Profile:
    values: dict[str, list[Values]] = defaultdict(list)
    sample: dict[int, str] = {}
    for rows in (rows for file in span.files for rows in Layout(file, recipe).rows()):
        written = has_text(rows.texts)
        for measure, cells in _measures(rows, recipe):
            values[measure].append(cells[written & ~np.isnan(cells)].astype(np.float32))
        texts = rows.texts.filter(written).to_pylist()
        sample |= zip(text_hashes(texts).tolist(), texts, strict=True)
        sample = {key: sample[key] for key in sorted(sample)[:SAMPLED_TEXTS]}
    return Profile({measure: np.concatenate(parts) for measure, parts in values.items()}, [*sample.values()])


def _measures(rows: Rows, recipe: Recipe) -> Iterator[tuple[str, Values]]:
    def true(shares: Values) -> Values:
        return np.where(np.isnan(shares), np.nan, shares >= TRUE_FROM)

    outputs, identities = recipe.main_task.outputs(recipe.main), recipe.data.identities
    for output in outputs:
        yield LABEL_RATE + f" of {output}" * (len(outputs) > 1), true(rows.numbers[label_column(output)])
    yield LENGTH, np.log(np.asarray(pc.utf8_length(rows.texts)).clip(min=1))
    if identities and recipe.data.identities_from == "terms":
        found = terms.mentions(rows.texts, recipe.language)
        yield IDENTITY_SHARE, np.any([found[name] for name in identities], axis=0).astype(np.float32)
    elif identities:
        yield IDENTITY_SHARE, true(np.fmax.reduce([rows.numbers[identity_column(n)] for n in identities]))


def changes(before: Profile, after: Profile, limits: DriftLimits) -> list[Change]:
    if not after.labelled:  # An export that failed, which would push a real span out of the window.
        return [Change(measure="labelled rows", before=f"{before.labelled:,}", after="0", drifted=True)]
    found = []
    for measure, old in before.values.items():
        new = after.values.get(measure, old[:0])
        if min(len(old), len(new)) < FEWEST_ROWS:
            continue
        if measure == LENGTH:
            shown = [f"{math.exp(side.mean()):,.0f}" for side in (old, new)]
            limit, size = limits.length, abs(new.mean() - old.mean())
        else:
            shown = [f"{side.mean():.1%}" for side in (old, new)]
            limit = limits.identity_share if measure == IDENTITY_SHARE else limits.label_rate
            size = abs(_log_odds(new) - _log_odds(old))
        drifted = limit is not None and size > math.log(limit) and _beyond_chance(old, new)
        found.append(Change(measure=measure, before=shown[0], after=shown[1], drifted=bool(drifted)))
    return found + list(_unknown_tokens(before.texts, after.texts, limits.unknown_tokens))


def _log_odds(true: Values) -> float:
    return math.log((true.sum() + 0.5) / (len(true) - true.sum() + 0.5))


def _beyond_chance(old: Values, new: Values) -> bool:
    """The pooled error alone overrates a small span's one rare event, so the larger of two is taken."""
    pooled = np.concatenate([old, new]).var() * (1 / len(old) + 1 / len(new))
    apart = old.var() / len(old) + new.var() / len(new)
    return bool(abs(new.mean() - old.mean()) > STANDARD_ERRORS * math.sqrt(max(pooled, apart)))


def _unknown_tokens(before: list[str], after: list[str], limit: float | None) -> Iterator[Change]:
    """Words, since an encoder's pieces can spell another language or garbled text without one unknown.

    Half of the earlier span gives the vocabulary, and its other half the share that is usual.
    """
    vocabulary = {word for text in before[::2] for word in WORD.findall(text.casefold())}

    def unknown(texts: list[str]) -> Values:
        comments = filter(None, (WORD.findall(text.casefold()) for text in texts))
        return np.array([sum(word not in vocabulary for word in words) / len(words) for words in comments])

    old, new = unknown(before[1::2]), unknown(after)
    if min(len(old), len(new)) >= FEWEST_ROWS:
        drifted = limit is not None and bool(new.mean() - old.mean() > limit) and _beyond_chance(old, new)
        yield Change(
            measure="unknown tokens", before=f"{old.mean():.1%}", after=f"{new.mean():.1%}", drifted=drifted
        )
