"""Calibration and thresholds: what a recipe asks for, and what a release carries."""

from typing import Literal

from pydantic import Field

from evenhand.spec.base import Section


class ThresholdGoals(Section):
    """The thresholds to fit on the validation split."""

    flag: Literal["f1", "precision", "false_positive_rate"] = "f1"
    """Which threshold the `flagged` output uses."""
    precision: float = Field(default=0.9, gt=0, lt=1)
    """The precision that the `precision` threshold reaches."""
    false_positive_rate: float = Field(default=0.02, gt=0, lt=1)
    """The false-positive rate that the `false_positive_rate` threshold stays under."""
    live_prevalence: float | None = Field(default=None, gt=0, lt=1)
    """The share of live comments that are toxic, where the labelled rows are not a fair sample."""
    decision: Literal["macro_f1", "argmax"] = "macro_f1"
    """How a class is decided: by offsets fitted for macro F1, or as the highest of the raw logits."""


class Calibration(Section):
    """A score is sigmoid(slope * logit + intercept)."""

    slope: float = Field(default=1.0, gt=0)
    intercept: float = 0.0


class Choice(Section):
    """A multi-class task. Its probabilities are softmax(logits / temperature + biases)."""

    classes: list[str] = Field(min_length=2)
    toxic: list[str] = Field(default_factory=list)
    temperature: float = Field(default=1.0, gt=0)
    biases: list[float]
    offsets: list[float] | None = None
    """The decision is the highest log-probability plus offset. Without offsets, the highest raw logit."""


class Thresholds(Section):
    """A comment is flagged when its main score is at least `flag`. A goal out of reach is null."""

    flag: float = 0.5
    f1: float | None = None
    precision: float | None = None
    false_positive_rate: float | None = None
