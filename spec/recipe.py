"""A recipe declares the columns, tasks, encoder, schedule and gate of a run."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from evenhand.spec.base import Name, Section
from evenhand.spec.data import Data
from evenhand.spec.manifest import DEFAULT_WINDOW, FLAGGED, TOO_LONG
from evenhand.spec.operations import Compute, Retention, Spans
from evenhand.spec.policy import ONE_CLASS, Policy, split_key
from evenhand.spec.task import RESERVED, TOXICITY, Task
from evenhand.spec.thresholds import ThresholdGoals
from evenhand.spec.training import Adaptation, Distillation, Teacher, Training


class Unlabelled(Section):
    """More comments, for adaptation and distillation. Any that is in validation or test is dropped."""

    path: str
    """A file, or a folder of files."""
    text: Name | None = None
    """Its column of comments, if that is not `data.text`."""


class Report(Section):
    """What report.html may show."""

    quote_comments: bool = True
    """Quote the worst mistakes, with phone numbers and e-mail addresses masked."""


class Recipe(Section):
    """Everything that a run needs besides its data."""

    name: Name = "evenhand"
    """The title of the report and the model card."""
    language: str = Field(default="en", pattern="^[a-z]{2,3}$")
    """The comments' language, as an ISO 639 code."""
    data: Data = Data()
    spans: Spans = Spans()
    tasks: dict[Name, Task] = Field(min_length=1)
    """By name. The first that is not an identity task is the main one."""
    encoder: str = Field(default="sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    """A checkpoint's name on the Hugging Face hub, or its folder; or `cnn` or `bilstm`, for Korean."""
    pooling: Literal["cls", "mean"] = "mean"
    """What the heads read: the pooled [CLS] token, or the mean of all tokens."""
    window: int = Field(default=DEFAULT_WINDOW, ge=16)
    """Tokens in a scoring window. A longer comment scores the highest of its overlapping windows."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    """Seeds the heads, the batches and dropout. It never moves a row between splits."""
    unlabelled: Unlabelled | None = None
    generated: float = Field(default=0.15, ge=0, le=10)
    """Model-labelled sentences to add for each training row, 20,000 at most. Only for English `toxicity`."""
    disguised: float = Field(default=0.0, ge=0, le=1)
    """The share of training rows to add again with words disguised, as in "i d i o t". English and Korean."""
    adapt: Adaptation | None = None
    train: Training = Training()
    distil: Distillation | None = None
    thresholds: ThresholdGoals = ThresholdGoals()
    gate: Policy = Field(default=Policy(), validate_default=True)
    report: Report = Report()
    keep: Retention = Retention()
    compute: Compute = Compute()

    @field_validator("gate")
    @classmethod
    def _defaults_suit_the_main_task(cls, gate: Policy, info: ValidationInfo) -> Policy:
        main = next((task for task in info.data.get("tasks", {}).values() if not task.identity), None)
        return gate.for_classes(len(main.classes), bool(main.toxic)) if main and main.classes else gate

    @model_validator(mode="after")
    def _tasks_fit_together(self) -> Self:
        if all(task.identity for task in self.tasks.values()):
            raise ValueError("every task is an identity task; add the main one")
        if len(self.main_task.columns) > 1 and not self.main_task.classes:
            raise ValueError(f"the main task, {self.main}, has several columns; give it one")
        if others := [name for name, task in self.tasks.items() if task.toxic and name != self.main]:
            raise ValueError(f"only the main task, {self.main}, has toxic classes; remove {others[0]}'s")
        if taken := [name for name in RESERVED if name in self.tasks and self.tasks[name].classes]:
            raise ValueError(f'a table of predictions has its own column "{taken[0]}"; rename that task')
        names = [output for name, task in self.tasks.items() for output in task.served(name)]
        output, count = Counter([*names, FLAGGED, TOO_LONG]).most_common(1)[0]
        if count > 1:
            raise ValueError(f'two outputs would be named "{output}"; rename a task or a column')
        return self

    @model_validator(mode="after")
    def _only_a_checkpoint_is_adapted(self) -> Self:
        if self.adapt and self.encoder in ("cnn", "bilstm"):
            raise ValueError(f"adapt continues a checkpoint's pretraining, and {self.encoder} has none")
        return self

    @model_validator(mode="after")
    def _the_gate_names_known_identities(self) -> Self:
        limited = (split_key(key)[0] for key in [*self.gate.floors, *self.gate.ceilings, *self.gate.margins])
        for identity in [*self.gate.required, *filter(None, limited)]:
            if identity not in self.data.identities:
                raise ValueError(f'the gate names "{identity}", and data.identities lacks it; add it there')
        return self

    @model_validator(mode="after")
    def _the_gate_names_known_classes(self) -> Self:
        classes = self.main_task.classes
        for name, _ in (split_key(key, ONE_CLASS) for key in [*self.gate.floors, *self.gate.margins]):
            if name and name not in classes:
                known = ", ".join(classes) or "none"
                raise ValueError(f'the gate names the class "{name}", and those of {self.main} are: {known}')
        return self

    @property
    def generates(self) -> bool:
        """The generated sentences' labels say nothing about another language or another task."""
        binary_toxicity = self.main == TOXICITY and not self.main_task.classes
        return self.generated > 0 and self.language == "en" and binary_toxicity

    @property
    def augments(self) -> bool:
        """Whether any row is added to the training split."""
        return bool(self.generates or self.disguised or self.distil)

    def for_teacher(self, teacher: Teacher) -> Self:
        """The recipe of a teacher that this run trains. The student's cap on steps holds for it too."""
        train = teacher.train.model_copy(
            update={"max_steps": self.train.max_steps or teacher.train.max_steps}
        )
        own = {"encoder": teacher.encoder, "pooling": teacher.pooling, "train": train}
        # Teachers that are declared alike would otherwise be one model.
        teachers = self.distil.teachers if self.distil else []
        seed = self.seed + next((i for i, each in enumerate(teachers) if each is teacher), 0)
        return self.model_copy(update=own | {"seed": seed % 2**31, "adapt": None, "distil": None})

    @property
    def named_files(self) -> list[str]:
        """The tables that it names. Their content decides a run's result as much as the recipe does."""
        return [file for file in (self.gate.examples, self.unlabelled and self.unlabelled.path) if file]

    @property
    def named_models(self) -> list[str]:
        """Likewise, the roots and SavedModel folders."""
        sources = [*(self.distil.teachers if self.distil else ()), self.gate.incumbent]
        return [source.model for source in sources if source and source.model]

    @property
    def encoders(self) -> list[str]:
        """Its own, and those of the teachers that it trains."""
        teachers = self.distil.teachers if self.distil else ()
        return [self.encoder, *(teacher.encoder for teacher in teachers if teacher.encoder)]

    @property
    def main(self) -> str:
        """The task that the gate judges, which is also the name of its score or of its decided class."""
        return next(name for name, task in self.tasks.items() if not task.identity)

    @property
    def main_task(self) -> Task:
        return self.tasks[self.main]

    @property
    def main_score(self) -> str | None:
        """The output that flags a comment. A multi-class task without toxic classes has none."""
        return TOXICITY if self.main_task.toxic else None if self.main_task.classes else self.main

    @property
    def toxic_outputs(self) -> list[str]:
        """The outputs whose labels add up to the main score's label."""
        outputs = self.main_task.outputs(self.main)
        return (
            [outputs[place] for place in self.main_task.toxic_places] if self.main_task.classes else outputs
        )
