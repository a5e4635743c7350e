"""One declaration that drives a task's labels, head, loss and outputs."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evenhand.spec.base import Name, Section, Share


class Task(Section):
    """Something that the model learns to predict."""

    columns: list[Name] = Field(min_length=1)
    """The label columns. One makes a binary task, and several make a multi-label one."""
    values: dict[str, Share | None] = Field(default_factory=dict)
    """What a cell's text means, such as `{Toxic: 1, Clean: 0, pending: null}`; null is unknown."""
    identity: bool = False
    """An identity task trains in the first phase too, and is served by the `identities` signature."""
    rows: Literal["annotated", "mentioning"] = "annotated"
    """Train on every row with a label, or only on those where one of the columns is true (Faal's rule)."""
    weight: float = Field(default=1.0, gt=0)
    """The task's share of the loss."""

    @model_validator(mode="after")
    def _columns_differ(self) -> Self:
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("a column is listed twice")
        return self

    def outputs(self, name: str) -> list[str]:
        """A binary task's score is named after the task, and a multi-label task's after its columns."""
        return [name] if len(self.columns) == 1 else list(self.columns)
