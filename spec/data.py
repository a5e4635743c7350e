"""Which columns of a user's file hold what, and their names in the table of examples."""

from typing import Literal

from pydantic import Field

from evenhand.spec.base import Name, Section

SPLITS = ("train", "validation", "test")
TRUE_FROM = 0.5


def label_column(output: str) -> str:
    return f"label.{output}"


def identity_column(identity: str) -> str:
    return f"identity.{identity}"


class Data(Section):
    """How to read the labelled file."""

    text: Name = "text"
    """The column of comments."""
    id: Name | None = None
    """A column that identifies a comment. Without one, the id is a hash of the text."""
    split: Name | None = None
    """A column of train, validation or test. Without one, a hash of the text decides."""
    validation_share: float = Field(default=0.1, gt=0, lt=0.5)
    """The share of rows for calibration and thresholds, where the hash decides."""
    test_share: float = Field(default=0.1, gt=0, lt=0.5)
    """The share of rows that the gate reads, where the hash decides."""
    weight: Name | None = None
    """A column that says how many live comments each row stands for."""
    identities: list[Name] = Field(default_factory=list)
    """The identities that the gate assesses."""
    identities_from: Literal["columns", "terms"] = "columns"
    """Whether identities are columns of the file, or groups of the built-in term list found in the text."""
