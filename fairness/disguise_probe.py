"""How much recall a model loses when rude words are disguised in ways that training did not use."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evenhand.corpus.disguises import disguised, has_rude_word, kinds

MAX_COMMENTS = 200
MIN_COMMENTS = 20


@dataclass(frozen=True)
class Recall:
    pairs: int
    """How many comments were scored both plain and disguised."""
    plain: float
    disguised: float
    drop: float


@dataclass(frozen=True)
class DisguiseProbe:
    comments: int
    overall: Recall
    """Over the pairs of every kind together."""
    kinds: dict[str, Recall]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def _recall(flags: list[tuple[bool, bool]]) -> Recall:
    plain, hidden = np.mean(flags, axis=0).tolist()
    return Recall(len(flags), plain, hidden, plain - hidden)


def probe_disguises(
    toxic: Iterable[str], language: str, flag: Callable[[list[str]], ArrayLike]
) -> DisguiseProbe | None:
    """Recall on toxic comments that hold a listed rude word, plain and under each kind of disguise.

    None if the language has no disguises or too few comments qualify. The same comments, in any order,
    get the same disguises, so two models can be compared. `flag` is called once.
    """
    random = Random(0)
    distinct = sorted({unicodedata.normalize("NFC", text) for text in toxic})
    random.shuffle(distinct)
    comments = list(islice((text for text in distinct if has_rude_word(text, language)), MAX_COMMENTS))
    pairs = {}
    for kind in kinds(language):
        tried = ((text, disguised(text, language, kind, "probe", random)) for text in comments)
        # A comment that this kind cannot change would only dilute the drop.
        changed = [(plain, hidden) for plain, hidden in tried if hidden != plain]
        if len(changed) >= MIN_COMMENTS:
            pairs[kind] = changed
    if not pairs:
        return None
    texts = [*comments, *(hidden for changed in pairs.values() for _, hidden in changed)]
    flagged = dict(zip(texts, np.asarray(flag(texts), bool).tolist(), strict=True))
    flags = {kind: [(flagged[plain], flagged[hidden]) for plain, hidden in pairs[kind]] for kind in pairs}
    overall = _recall([pair for found in flags.values() for pair in found])
    return DisguiseProbe(len(comments), overall, {kind: _recall(found) for kind, found in flags.items()})
