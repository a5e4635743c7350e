"""A study declares variants of one recipe, and the seeds and folds over which to compare them."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from evenhand.spec.base import Name, Section, Share
from evenhand.spec.data import Fold

Split = Literal["validation", "test"]
Settings = dict[Name, Any]
"""Dotted recipe keys and their values, as `--set` takes them."""
Counts = tuple[int, int]
"""Harmless and toxic comments."""

Percentages = tuple[float, float, float]
"""Precision, recall and F1."""
Values = dict[Name, Annotated[list[Any], Field(min_length=1)]]

IDENTITY_TASKS, ONLY_TASKS, GRID = "identity_tasks", "only_tasks", "grid"
MACRO = "macro"
MAX_CELLS = 1000


class Folds(Section):
    """Cross-validation. Test stays as it is."""

    count: int = Field(ge=2, le=MAX_CELLS)
    validation_share: float | None = Field(default=None, gt=0, le=0.5)
    """With it, repeated splits that each hold out this share. Without it, k-fold."""

    def each(self) -> list[Fold]:
        of = None if self.validation_share else self.count
        return [Fold(number=n + 1, of=of, validation_share=self.validation_share) for n in range(self.count)]


class Published(Section):
    """A paper's own figures, to print beside ours."""

    caution: str = ""
    """Whose they are, and when they can be compared."""
    identities: dict[Name, Counts] = Field(default_factory=dict)
    groups: dict[Name, Counts] = Field(default_factory=dict)
    overall: dict[Name, dict[Name, Share]] = Field(default_factory=dict)
    """By variant, then by metric or by the paper's own heading."""
    subgroup_auc: dict[Name, dict[Name, Share]] = Field(default_factory=dict)
    """By variant, then by group."""
    bpsn_auc: dict[Name, dict[Name, Share]] = Field(default_factory=dict)


class GroupTables(Section):
    """Counts and results for each identity group. The groups are the base recipe's identity tasks."""

    mention_from: Share = 0.5
    """The share of raters from which the counts take a comment to mention an identity. 0 means any rater."""
    figures: dict[Annotated[int, Field(ge=1)], Name] = Field(default_factory=dict)
    """By the figure's number, the variant whose AUCs it shows for each identity."""
    published: Published = Published()


class Scores(Section):
    """Precision, recall and F1 of some variants."""

    title: Name
    variants: list[Name] = Field(min_length=1)
    by_class: bool = False
    """Each class's too, besides their means."""


class Crossed(Section):
    """Counts of comments by their labels in the auxiliary tasks."""

    title: Name
    published: dict[Name, dict[Name, int]] = Field(default_factory=dict)
    """By row, then by heading: `TASK CLASS`, or `total`."""


class Errors(Crossed):
    """What a variant decides for the comments of one class."""

    variant: Name
    of_class: Name
    split: Split = "validation"


class Corrected(Section):
    """The comments that the first variant gets wrong and each of the others gets right."""

    title: Name
    variants: list[Name] = Field(min_length=2)
    classes: list[Name] = Field(min_length=1)


class ClassTables(Section):
    """Counts and results for multi-class tasks, printed in the order of their titles."""

    labels: Crossed | None = None
    scores: list[Scores] = Field(default_factory=list)
    corrected: Corrected | None = None
    errors: Errors | None = None
    published: dict[Name, dict[Name, Percentages]] = Field(default_factory=dict)
    """By `MODEL, VARIANT`, then by class or `macro`."""
    caution: str = ""

    def variants(self) -> list[str]:
        listed = [name for table in (*self.scores, self.corrected) if table for name in table.variants]
        return [*listed, *([self.errors.variant] if self.errors else [])]


class Study(Section):
    """Models, by variants, by the points of a grid, by seeds, by folds."""

    recipe: str | None = None
    """A built-in name, or a path from the study's folder."""
    switch_on: Settings = Field(default_factory=dict)
    """Settings that apply only where the base recipe has null, false or 0."""
    set: Settings = Field(default_factory=dict)
    """Settings for every variant."""
    variants: dict[Name, Settings | None] = Field(default={"base": None}, min_length=1)
    """By name, the baseline first. Besides recipe keys: `identity_tasks`, `only_tasks` and `grid`."""
    models: dict[Name, Settings | None] = Field(default_factory=dict)
    """The same again. Every variant runs with each, and is compared with that model's baseline."""
    grid: Values = Field(default_factory=dict)
    """Each variant runs with every combination of these values, and of those in its own `grid`."""
    best: Literal["macro_f1", "f1", "auc", "final_score"] | None = None
    """With it, the tables show only the point of each variant's grid where this is best on validation."""
    seeds: int = Field(default=3, ge=1, le=MAX_CELLS)
    """Runs of each variant on each fold."""
    folds: Folds | None = None
    split: Split = "validation"
    """The split that the tables describe."""
    group_tables: GroupTables | None = None
    class_tables: ClassTables | None = None

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        for name in [*self.variants, *self.models]:
            # A spreadsheet would run a name that starts with = or the like.
            if not (name[0].isalnum() and name.isprintable()):
                raise ValueError(
                    f"the variant {name!r} needs a one-line name that starts with a letter or digit"
                )
        for name in self.group_tables.figures.values() if self.group_tables else ():
            if name not in self.variants:
                raise ValueError(f'a figure shows "{name}", which is not a variant; name one that is')
        for name in self.class_tables.variants() if self.class_tables else ():
            if name not in self.variants:
                raise ValueError(f'a table shows "{name}", which is not a variant; name one that is')
        return self
