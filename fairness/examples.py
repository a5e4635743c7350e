"""The policy's file of comments that must, or must not, be flagged."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evenhand.corpus.cells import as_numbers, as_text
from evenhand.corpus.table import open_table
from evenhand.fairness.evidence import Contender, floats
from evenhand.fairness.verdict import Check
from evenhand.spec.data import TRUE_FROM
from evenhand.spec.errors import InputError

LISTED = 5


@dataclass(frozen=True)
class Example:
    place: str
    text: str
    flag: bool


def read_examples(source: str | Path) -> list[Example]:
    """Raises InputError for a bad file, so a run can call it before it trains."""
    examples = []
    for piece in open_table(source, ["text", "flag"]).pieces(["text", "flag"]):
        texts = as_text(piece.batch.column(0)).to_pylist()
        flags = as_numbers(piece.batch.column(1), place=piece.place, name="flag", first_row=piece.numbers)
        for row, text, flag in zip(piece.numbers, texts, flags, strict=True):
            if np.isnan(flag):
                raise InputError(
                    f'{piece.place}, row {row:,}: "flag" is empty. Write 1 if it must be flagged, or else 0.'
                )
            examples.append(Example(f"{Path(piece.place).name} row {row}", text, flag >= TRUE_FROM))
    if not examples:
        raise InputError(f"{source}: it has no rows. Add some, or remove gate.examples from the recipe.")
    return examples


def check_examples(source: str | Path, model: Contender) -> list[Check]:
    """A failure cites rows and never text, since it is copied into a release."""
    if model.score_texts is None:
        return [Check(name="examples", passed=False, sentence=f"{model.name} cannot score the examples.")]
    examples, threshold = read_examples(source), model.thresholds.flag
    scores = floats(model.score_texts([example.text for example in examples]))
    checks = []
    for flag, name, duty in (True, "must_flag", "must"), (False, "must_not_flag", "must not"):
        right = scores >= threshold if flag else scores < threshold
        rows = [row for row, example in enumerate(examples) if example.flag == flag]
        wrong = [f"{examples[row].place} scores {scores[row]:.3f}" for row in rows if not right[row]]
        sentence = (
            f"Of the comments that {duty} be flagged, the model gets {len(wrong):,} of {len(rows):,} wrong "
            f"at the threshold of {threshold:.3f}{': ' * bool(wrong)}{', '.join(wrong[:LISTED])}"
            f"{', and more' * (len(wrong) > LISTED)}."
        )
        if rows:
            checks.append(Check(name=f"examples.{name}", passed=not wrong, sentence=sentence))
    return checks
