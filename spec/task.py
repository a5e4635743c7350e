"""One declaration that drives a task's labels, head, loss and outputs."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evenhand.spec.base import Name, Section, Share

TOXICITY = "toxicity"
MAX_CLASSES = 100
# A decided class is a column beside these.
RESERVED = ("id", "text", "label", "weight")

Meaning = Annotated[Share | Name, Field(union_mode="left_to_right")]


def class_output(task: str, name: str) -> str:
    """The name of a class's probability, such as `offensiveness_likely`."""
    return task + "_" + re.sub(r"\W+", "_", name.strip().casefold())


def _folded(name: str | float) -> str:
    """YAML's `1` may name a class as well as a share, and is read as the share."""
    return re.sub(r"\s+|\.0$", "", str(name)).casefold()


class Task(Section):
    """Something that the model learns to predict."""

    columns: list[Name] = Field(min_length=1)
    """The label columns. Without `classes`, one makes a binary task, and several a multi-label one."""
    classes: list[Name] = Field(default_factory=list, max_length=MAX_CLASSES)
    """Makes the task multi-class: one column names a row's class, or a column for each holds its votes."""
    toxic: list[Name] = Field(default_factory=list)
    """The main task's classes whose probabilities add up to `toxicity`."""
    values: dict[str, Meaning | None] = Field(default_factory=dict)
    """What a cell's text means: a share or a class, as in `{Toxic: 1, pending: null}`; null is unknown."""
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

    @model_validator(mode="after")
    def _classes_fit(self) -> Self:
        if not self.classes:
            if self.toxic:
                raise ValueError("toxic chooses among the classes, so it needs classes too")
            if words := [meaning for meaning in self.values.values() if isinstance(meaning, str)]:
                raise ValueError(f'values maps a cell to "{words[0]}"; give a number from 0 to 1, or null')
            return self
        if len(set(map(_folded, self.classes))) < max(len(self.classes), 2):
            raise ValueError("list two or more classes, each once")
        if len(self.columns) not in (1, len(self.classes)):
            raise ValueError("give one column that names the class, or a column for each class")
        if len(self.columns) > 1 and any(meaning is not None for meaning in self.values.values()):
            raise ValueError("with a column for each class, values can only map a cell to null")
        if self.identity or self.rows != "annotated":
            raise ValueError("a task with classes cannot be an identity task, or set rows")
        for name in [*self.toxic, *self.values.values()]:
            if name is not None:
                self.place(name)
        if len(self.toxic_places) == len(self.classes):
            raise ValueError("every class is toxic; leave the harmless ones out of toxic")
        return self

    def place(self, name: str | float) -> int:
        """A class's index, whatever its letter case and spaces."""
        known = list(map(_folded, self.classes))
        if _folded(name) not in known:
            raise ValueError(f'"{name}" is not one of the classes; choose from {", ".join(self.classes)}')
        return known.index(_folded(name))

    @property
    def toxic_places(self) -> list[int]:
        return sorted(set(map(self.place, self.toxic)))

    def outputs(self, name: str) -> list[str]:
        """The scores, each with a label of its own: named after the task, its columns, or its classes."""
        if self.classes:
            return [class_output(name, each) for each in self.classes]
        return [name] if len(self.columns) == 1 else list(self.columns)

    def served(self, name: str) -> list[str]:
        """What a release returns for it. A multi-class task's own name holds the decided class."""
        return [*[TOXICITY] * bool(self.toxic), *[name] * bool(self.classes), *self.outputs(name)]
