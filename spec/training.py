"""How a model is trained."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evenhand.spec.base import Section


class Training(Section):
    """The schedule and the optimiser."""

    identity_epochs: float = Field(default=0.0, ge=0)
    """Passes with the identity tasks alone, before the others join (the anti-curriculum)."""
    epochs: float = Field(default=2.0, gt=0)
    """Passes with every task."""
    max_steps: int | None = Field(default=None, ge=1)
    """A cap on the steps, shared out over the phases so that the main task is always trained."""
    warm_start: bool = False
    """Start from the release that is serving, if there is one with the same encoder."""
    sampler: Literal["joint", "task"] = "joint"
    """`joint` trains every head on each batch; with `task`, a batch holds one task, as in Faal et al."""
    batch_size: int = Field(default=32, ge=1)
    """Comments in a step."""
    max_length: int = Field(default=256, ge=8)
    """Tokens of a comment that training reads, [CLS] and [SEP] included."""
    learning_rate: float = Field(default=5e-5, gt=0)
    """The peak, between a linear warm-up and a linear decay to zero."""
    lowest_rate: float = Field(default=1.0, gt=0, le=1)
    """The embeddings' share of that rate. Each layer above them gets more, and the last gets all."""
    warmup: float = Field(default=0.1, ge=0, lt=1)
    """The share of the steps spent warming up."""
    weight_decay: float = Field(default=0.01, ge=0)
    """AdamW's decay, on matrices only."""
    epsilon: float = Field(default=1e-6, gt=0)
    """Adam's epsilon."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    """The rate in the encoder, attention included, and before the heads."""
    averaging: float = Field(default=0.0, ge=0, le=1)
    """The model is the mean of its weights over this last share of the steps."""
    pairing: float = Field(default=0.0, ge=0)
    """The weight of a loss on the gap in logit between a comment and its twin about another identity."""
    balance_identities: bool = True
    """Weights the main task's rows so that mentioning an identity says nothing about the label."""


class Adaptation(Section):
    """More pretraining, on the team's own comments: masked words and next-sentence prediction."""

    epochs: float = Field(default=2.0, gt=0)
    """Passes over the training text and the unlabelled file."""
    batch_size: int = Field(default=32, ge=2)
    """Comments in a step."""
    max_length: int = Field(default=256, ge=8)
    """Tokens of a pair of sentences."""
    learning_rate: float = Field(default=5e-5, gt=0)
    """The peak. Warm-up, decay, epsilon, dropout and the cap on steps are those of `train`."""
    refresh: float = Field(default=0.5, ge=0, le=1)
    """A root reuses its adapted encoder until more than this share of the texts is new to it."""


class Teacher(Section):
    """A model that labels the student's rows: one that exists, or one that this run trains first."""

    model: str | None = None
    """A root or a SavedModel folder."""
    encoder: str | None = None
    """The checkpoint to train a teacher from, on the recipe's tasks. That teacher is never released."""
    pooling: Literal["cls", "mean"] = "mean"
    """As in the recipe, for a teacher that this run trains."""
    train: Training = Training()
    """As in the recipe, for a teacher that this run trains."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.model is None) == (self.encoder is None):
            raise ValueError("give either a model, or an encoder to train")
        return self


class Distillation(Section):
    """Each row's label becomes the mean of the teachers' scores and its own label, if it has one."""

    teachers: list[Teacher] = Field(min_length=1, max_length=16)
    """A teacher labels each output that it has, and must have the main one."""
    label_votes: float = Field(default=1.0, ge=0)
    """How many teachers a row's own label counts for."""
    splices: int = Field(default=0, ge=0, le=100)
    """Extra rows for each training comment, made by joining a part of it to a part of another."""
