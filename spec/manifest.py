"""What a release says about itself."""

from typing import Literal

from pydantic import Field

from evenhand.spec.base import Section
from evenhand.spec.thresholds import Calibration, Choice, Thresholds

EXTRAS = "assets.extra"
MANIFEST = f"{EXTRAS}/evenhand.json"
MODEL_CARD = f"{EXTRAS}/model_card.md"
RECIPE = f"{EXTRAS}/recipe.yaml"
DEFAULT_WINDOW = 256

INPUT = "text"
FLAGGED = "flagged"
TOO_LONG = "too_long"
FLOAT32_SIGNATURE = "serving_default"
BFLOAT16_SIGNATURE = "serving_bfloat16"
IDENTITY_SIGNATURE = "identities"

# Perspective's clients send up to 20,480 bytes, and Civil Comments' longest is under 2,000.
MAX_TEXT_BYTES = 65_536


class Manifest(Section):
    """Stored at MANIFEST in every release."""

    format: Literal[1] = 1
    outputs: list[str] = Field(min_length=1)
    """The scores and decided classes that the serving signatures return, the main one first."""
    identity_outputs: list[str] = Field(default_factory=list)
    """The scores that the identity signature returns. Without any, that signature is absent."""
    language: str = "en"
    encoder: str
    encoder_revision: str | None = None
    window: int
    """Tokens in a scoring window, [CLS] and [SEP] included."""
    max_text_bytes: int = MAX_TEXT_BYTES
    calibration: dict[str, Calibration] = Field(default_factory=dict)
    choices: dict[str, Choice] = Field(default_factory=dict)
    """By multi-class task. The output of that name is a string: the decided class."""
    thresholds: Thresholds = Thresholds()

    @property
    def main(self) -> str:
        return self.outputs[0]

    @property
    def flags(self) -> bool:
        """Whether the main output is a score. A multi-class task without toxic classes flags nothing."""
        return self.main not in self.choices

    @property
    def scores(self) -> list[str]:
        return [output for output in self.outputs if output not in self.choices]

    @property
    def columns(self) -> list[str]:
        """Everything that the serving signatures return."""
        return [*self.outputs, *[FLAGGED] * self.flags, TOO_LONG]
