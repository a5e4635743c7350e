"""New comments out of old ones, for a teacher to label."""

import random
import re
from collections.abc import Sequence

CLAUSE_END = re.compile(r"(?<=[.!?,;:])\s+")


def splices(texts: Sequence[str], count: int, seed: int) -> list[str]:
    """For each text, `count` that join a run of its clauses to a run from another text."""
    chance = random.Random(seed)
    clauses = [CLAUSE_END.split(text) for text in texts]

    def run_of(parts: list[str]) -> list[str]:
        size = chance.randint(1, min(len(parts), 3))
        start = chance.randint(0, len(parts) - size)
        return parts[start : start + size]

    return [" ".join(run_of(own) + run_of(chance.choice(clauses))) for own in clauses for _ in range(count)]
