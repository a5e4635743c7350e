"""Which columns of a user's file hold what, and their names in the table of examples."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evenhand.spec.base import Name, Section

SPLITS = ("train", "validation", "test")
TRUE_FROM = 0.5
# What every line of the server's file of suggested scores holds, besides a key for each output.
FEEDBACK_KEYS = ("id", "time", "text")


def label_column(output: str) -> str:
    return f"label.{output}"


def identity_column(identity: str) -> str:
    return f"identity.{identity}"


class Fold(Section):
    """One fold of a cross-validation: a fresh draw of train and validation from the rows outside test."""

    number: int = Field(ge=1, lt=2**31)
    """Which fold, counting from 1."""
    of: int | None = Field(default=None, ge=2, lt=2**31)
    """For k-fold, k: each row is in the validation split of exactly one fold."""
    validation_share: float | None = Field(default=None, gt=0, le=0.5)
    """For repeated splits, the share that each fold draws for validation, independently of the others."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.of is None) == (self.validation_share is None):
            raise ValueError("give either of, for k-fold, or validation_share, for repeated splits")
        if self.of and self.number > self.of:
            raise ValueError(f"there is no fold {self.number} of {self.of}; count from 1 to {self.of}")
        return self


class Data(Section):
    """How to read the labelled file."""

    text: Name = "text"
    """The column of comments."""
    id: Name | None = None
    """A column that identifies a comment. Without one, the id is a hash of the text."""
    time: Name | None = None
    """A column of when each decision was made. Among rows with the same id, the latest wins."""
    split: Name | None = None
    """A column of train, validation or test. Without one, a hash of the text decides."""
    validation_share: float = Field(default=0.1, gt=0, lt=0.5)
    """The share of rows for calibration and thresholds, where the hash decides."""
    test_share: float = Field(default=0.1, gt=0, lt=0.5)
    """The share of rows that the gate reads, where the hash decides."""
    fold: Fold | None = None
    """Redraws train and validation, even where a column names them. It never moves a test row."""
    weight: Name | None = None
    """A column that says how many live comments each row stands for."""
    identities: list[Name] = Field(default_factory=list)
    """The identities that the gate assesses."""
    identities_from: Literal["columns", "terms"] = "columns"
    """Whether identities are columns of the file, or groups of the built-in term list found in the text."""

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if self.time and not self.id:
            raise ValueError("time orders the decisions about one comment, so it needs id too")
        if len(set(self.identities)) < len(self.identities):
            raise ValueError("an identity is listed twice")
        return self
