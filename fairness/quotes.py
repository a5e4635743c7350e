"""The few comments that a report quotes."""

import re
from dataclasses import dataclass

import numpy as np

from evenhand.fairness.evidence import Contender, Rows, Sample, floats

QUOTES = 5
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


def worst_mistakes(rows: Rows, sample: Sample, model: Contender) -> dict[str, list[Quote]]:
    """The harmless comments that score highest, and the toxic ones that score lowest."""
    scores, places = floats(model.scores)[sample.kept], np.flatnonzero(sample.kept)
    wrong = (scores >= model.thresholds.flag) != sample.toxic

    def quotes(toxic: bool) -> list[Quote]:
        found = np.flatnonzero(wrong & (sample.toxic == toxic))
        worst = found[np.argsort(scores[found] if toxic else -scores[found], kind="stable")[:QUOTES]]
        texts = getattr(rows.texts, "iloc", rows.texts)
        return [
            Quote(
                masked(str(texts[int(places[row])])),
                float(scores[row]),
                [name for name, mentioning in sample.mentions.items() if row in mentioning],
            )
            for row in worst
        ]

    return {"Harmless, but flagged": quotes(toxic=False), "Toxic, but missed": quotes(toxic=True)}
