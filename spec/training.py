"""How a model is trained."""

from typing import Literal

from pydantic import Field

from evenhand.spec.base import Section


class Training(Section):
    """The schedule and the optimiser."""

    identity_epochs: float = Field(default=0.0, ge=0)
    """Passes with the identity tasks alone, before the others join (the anti-curriculum)."""
    epochs: float = Field(default=2.0, gt=0)
    """Passes with every task."""
    max_steps: int | None = Field(default=None, ge=1)
    """A cap on the steps, shared out over the phases so that the main task is always trained."""
    sampler: Literal["joint", "task"] = "joint"
    """`joint` trains every head on each batch; with `task`, a batch holds one task, as in Faal et al."""
    batch_size: int = Field(default=32, ge=1)
    """Comments in a step."""
    max_length: int = Field(default=256, ge=8)
    """Tokens of a comment that training reads, [CLS] and [SEP] included."""
    learning_rate: float = Field(default=5e-5, gt=0)
    """The peak, between a linear warm-up and a linear decay to zero."""
    warmup: float = Field(default=0.1, ge=0, lt=1)
    """The share of the steps spent warming up."""
    weight_decay: float = Field(default=0.01, ge=0)
    """AdamW's decay, on matrices only."""
    epsilon: float = Field(default=1e-6, gt=0)
    """Adam's epsilon."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    """The rate in the encoder, attention included, and before the heads."""
    balance_identities: bool = False
    """Weights the main task's rows so that mentioning an identity says nothing about the label."""
