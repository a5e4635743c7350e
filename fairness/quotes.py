"""The few comments that a report quotes."""

import re
from dataclasses import dataclass

import numpy as np

from evenhand.fairness.evidence import ClassSample, Contender, Decided, Rows, Sample, floats

QUOTES = 5
CONFUSIONS = 6
LONGEST = 400
_EMAIL = re.compile(r"[\w.%+'-]+\s?(?:[@＠]|[(\[]at[)\]])\s?[\w-]+(?:\.[\w-]+)+", re.IGNORECASE)
_PHONE = re.compile(r"[+(]{0,2}\d(?:[\s()./\u2010-\u2015-]{0,3}\d){6,}")


@dataclass(frozen=True)
class Quote:
    text: str
    score: float
    identities: list[str]


def masked(text: str) -> str:
    """The start of a comment, without e-mail addresses or phone numbers."""
    # Masked before the final cut, which could otherwise leave half of an address unrecognised.
    start = _PHONE.sub("[phone]", _EMAIL.sub("[e-mail]", text[: 5 * LONGEST]))
    return start if len(start) <= LONGEST else start[:LONGEST] + "…"


def confusions(rows: Rows, sample: ClassSample, decided: Decided) -> dict[str, list[Quote]]:
    """For the commonest kinds of mistake between two classes, those of which the model is surest."""
    places, chosen = np.flatnonzero(sample.kept), sample.places(decided)
    confidence = floats(decided.confidence)[sample.kept]
    kinds, counts = np.unique(np.c_[sample.true, chosen][sample.true != chosen], axis=0, return_counts=True)
    quotes = {}
    for true, wrong in kinds[np.sort(np.argsort(-counts, kind="stable")[:CONFUSIONS])]:
        found = np.flatnonzero((sample.true == true) & (chosen == wrong))
        surest = found[np.argsort(-confidence[found], kind="stable")[:QUOTES]]
        title = f"{sample.names[true]}, taken for {sample.names[wrong]} ({len(found):,})"
        quotes[title] = [Quote(masked(rows.text(places[row])), float(confidence[row]), []) for row in surest]
    return quotes


def worst_mistakes(rows: Rows, sample: Sample, model: Contender) -> dict[str, list[Quote]]:
    """The harmless comments that score highest, and the toxic ones that score lowest."""
    scores, places = floats(model.scores)[sample.kept], np.flatnonzero(sample.kept)
    wrong = (scores >= model.thresholds.flag) != sample.toxic

    def quotes(toxic: bool) -> list[Quote]:
        found = np.flatnonzero(wrong & (sample.toxic == toxic))
        worst = found[np.argsort(scores[found] if toxic else -scores[found], kind="stable")[:QUOTES]]
        return [
            Quote(
                masked(rows.text(places[row])),
                float(scores[row]),
                [name for name, mentioning in sample.mentions.items() if row in mentioning],
            )
            for row in worst
        ]

    return {"Harmless, but flagged": quotes(toxic=False), "Toxic, but missed": quotes(toxic=True)}
