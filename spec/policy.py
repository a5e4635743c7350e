"""What a model must show before it is released."""

from pydantic import Field

from evenhand.spec.base import Name, Section


class Incumbent(Section):
    """The baseline while the root has no release."""

    column: Name | None = None
    """A column of the labelled file that holds a vendor's scores."""
    model: str | None = None
    """A root or a SavedModel folder."""


class Policy(Section):
    """The gate."""

    floors: dict[str, float] = Field(default_factory=dict)
    incumbent: Incumbent | None = None
