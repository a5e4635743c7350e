"""How scheduled runs take new data, and what they run on."""

from typing import Annotated

from pydantic import Field

from evenhand.spec.base import Name, Section

Factor = Annotated[float, Field(ge=1)]
Claim = Annotated[str, Field(pattern="^[a-z0-9][a-z0-9.-]*$")]
AbsolutePath = Annotated[str, Field(pattern="^/")]


class DriftLimits(Section):
    """A span has drifted if a change passes its limit and is beyond sampling noise. null only reports."""

    label_rate: Factor | None = 2.0
    """The factor by which the odds of the main label, or of one of its classes, may rise or fall."""
    length: Factor | None = 1.5
    """The factor by which the geometric mean of the comments' lengths may rise or fall."""
    identity_share: Factor | None = 2.0
    """The factor by which the odds that a comment names an identity may rise or fall."""
    unknown_tokens: Annotated[float, Field(ge=0, le=1)] | None = 0.15
    """How far the share of words that the earlier span never used may rise."""
    stop: bool = True
    """Whether drift stops the run before training. It is reported either way."""


class Spans(Section):
    """Dated folders directly under `--data`. Whatever else is there is always read."""

    window: int | None = Field(default=None, ge=1)
    """How many of the newest spans a run reads; by default, all."""
    ready: Name | None = None
    """A file, such as `_SUCCESS`, without which a dated folder is still being written and is left alone."""
    drift: DriftLimits = DriftLimits()


class Retention(Section):
    """What a root keeps. Releases, and the runs that made them, are never removed."""

    runs: int = Field(default=20, ge=1)
    """How many of the newest runs stay."""
    artefacts: int = Field(default=3, ge=0)
    """How many results of each stage stay cached, the most recently used first. They hold comments."""
    days: int = Field(default=30, ge=1)
    """Cached results, checkpoints, adapted encoders and logs go when unused for this long."""


class Resources(Section):
    """What one step's container asks for."""

    cpu: float = Field(default=2, gt=0)
    """Cores."""
    memory: float = Field(default=8, gt=0)
    """Gigabytes."""
    gpu: Name | None = None
    """`nvidia.com/gpu` on Kubeflow, or an accelerator's type, such as `NVIDIA_L4`, on Vertex AI."""
    gpus: int = Field(default=1, ge=1)
    """How many of them."""


class Compute(Section):
    """What the stages run on. None of it changes a result."""

    beam: list[Annotated[str, Field(pattern="^--")]] = Field(default_factory=list)
    """Options for every Beam stage, such as `--direct_num_workers=4`."""
    steps: Resources = Resources()
    """On a cluster, for the steps that do not train."""
    training: Resources = Resources(cpu=4, memory=16)
    """On a cluster, for the Trainer, the Pretrainer and teachers."""
    volumes: dict[Claim, AbsolutePath] = Field(default_factory=dict)
    """On Kubeflow, where every step mounts each volume claim, as in `{evenhand-root: /mnt/root}`."""
