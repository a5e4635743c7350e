"""What a model must show before it is released."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evenhand.spec.base import Name, Section, Share

BIAS_AUCS = ("subgroup_auc", "bpsn_auc", "bnsp_auc")
ERRORS = ("false_positive_rate", "false_negative_rate", "calibration_error")
GAPS = ("negative_aeg", "positive_aeg")
PROBES = ("probe_score_gap", "probe_flip_rate", "probe_false_positive_rate", "probe_false_negative_rate")
OVER_CLASSES = ("macro_f1", "macro_precision", "macro_recall", "accuracy")
QUALITIES = (
    "auc",
    "final_score",
    *BIAS_AUCS,
    "precision",
    "recall",
    "f1",
    *OVER_CLASSES,
    "worst_group_accuracy",
)
IDENTITY_QUALITIES = (*BIAS_AUCS, "worst_group_accuracy")
CLASS_QUALITIES = ("precision", "recall", "f1")

EACH_CLASS = "class_"
ONE_CLASS = "classes."
EACH_IDENTITY = "identity_"
ONE_IDENTITY = "identities."


def split_key(key: str, prefix: str = ONE_IDENTITY) -> tuple[str | None, str]:
    """`identities.muslim.bpsn_auc` as its name and metric. A key without the prefix names nothing."""
    if not key.startswith(prefix):
        return None, key
    name, _, metric = key.removeprefix(prefix).rpartition(".")
    return name, metric


def _check_keys(
    limits: dict[str, float],
    overall: tuple[str, ...],
    by_identity: tuple[str, ...],
    by_class: tuple[str, ...] = (),
) -> None:
    plain = [*overall, *(EACH_IDENTITY + m for m in by_identity), *(EACH_CLASS + m for m in by_class)]
    for key in limits:
        identity, metric = split_key(key)
        category, class_metric = split_key(key, ONE_CLASS)
        if metric not in (by_identity if identity else plain) and not (category and class_metric in by_class):
            raise ValueError(
                f'"{key}" is not a metric that can be limited here; use one of {", ".join(plain)}, '
                f"or {ONE_IDENTITY}NAME.{by_identity[0]} for one identity"
            )


class Incumbent(Section):
    """The baseline while the root has no release."""

    column: Name | None = None
    """A column of the labelled file that holds a vendor's scores."""
    model: str | None = None
    """A root or a SavedModel folder."""
    threshold: float = 0.5
    """The score from which the column flags a comment. A model carries its own."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.column is None) == (self.model is None):
            raise ValueError("give either a column or a model")
        return self


class Evidence(Section):
    """The fewest test rows on which a figure counts."""

    overall: int = Field(default=10, ge=1)
    """Toxic rows, as many harmless ones, and as many of each class. With fewer, the gate refuses."""
    identity: int = Field(default=10, ge=1)
    """The same, among an identity's rows and among the rest. With fewer, it is not assessed."""


class Policy(Section):
    """The gate. Keys: METRIC, `identity_METRIC`, `identities.NAME.METRIC`; likewise for a class."""

    floors: dict[str, Share] = Field(
        default={
            "auc": 0.7,
            "identity_subgroup_auc": 0.6,
            "identity_bpsn_auc": 0.6,
            "identity_bnsp_auc": 0.6,
        }
    )
    """The least that a metric may be."""
    ceilings: dict[str, Share] = Field(default_factory=dict)
    """The most that an error rate, the size of an equality gap or a probe's result may be."""
    evidence: Evidence = Evidence()
    required: list[Name] = Field(default_factory=list)
    """Identities for which too little evidence refuses. Any other is then listed as not assessed."""
    margins: dict[str, Share] = Field(
        default={
            "auc": 0.01,
            "final_score": 0.01,
            "identity_subgroup_auc": 0.03,
            "identity_bpsn_auc": 0.023,
            "identity_bnsp_auc": 0.04,
        }
    )
    """The loss against the baseline that is tolerated, beyond what the choice of test rows explains."""
    creep: float = Field(default=2.0, ge=1)
    """The loss against the best earlier release that is tolerated, in margins."""
    false_alarms: float = Field(default=0.1, gt=0, lt=0.5)
    """The chance that the choice of test rows fails any comparison, were every loss exactly at its margin."""
    cutoffs: list[Annotated[float, Field(gt=0, lt=1)]] = Field(default_factory=list)
    """Scores that clients have hard-coded."""
    cutoff_flag_rate_change: float = Field(default=0.25, ge=0)
    """How far the flag rate at a cut-off may move, as a share of the baseline's."""
    cutoff_false_positive_rise: Share = 0.02
    """How far an identity's false-positive rate at a cut-off may rise."""
    incumbent: Incumbent | None = None
    examples: str | None = None
    """A file of comments that must, or must not, be flagged: the columns `text` and `flag` (1 or 0)."""

    @model_validator(mode="after")
    def _keys_are_metrics(self) -> Self:
        _check_keys(self.floors, QUALITIES, IDENTITY_QUALITIES, CLASS_QUALITIES)
        _check_keys(self.ceilings, ERRORS + PROBES, ERRORS + GAPS)
        _check_keys(self.margins, QUALITIES + ERRORS, IDENTITY_QUALITIES + ERRORS, CLASS_QUALITIES)
        return self

    def for_classes(self, count: int, toxic: bool) -> Self:
        """With the defaults of a multi-class main task, wherever the recipe gave none."""
        # A quarter of the way from chance to perfect.
        floors = {"macro_f1": round((1 + 3 / count) / 4, 3), "class_f1": 0.2}
        added = {"floors": floors, "margins": {"macro_f1": 0.01, "class_f1": 0.03}}
        return self.model_copy(
            update={
                key: limits | (getattr(self, key) if toxic else {})
                for key, limits in added.items()
                if key not in self.model_fields_set
            }
        )

    @property
    def empty(self) -> bool:
        """Whether it asks nothing of a model's quality."""
        return not (self.floors or self.ceilings or self.margins or self.cutoffs or self.examples)
