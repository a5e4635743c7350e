"""The pipeline: which components run, and what each is told."""

from typing import Any

from tensorflow_data_validation import StatsOptions
from tfx.components import StatisticsGen
from tfx.proto import transform_pb2

from evenhand.components.augmenter import Augmenter
from evenhand.components.evaluator import Evaluator
from evenhand.components.example_gen import ExampleGen
from evenhand.components.preprocessing import preprocessing_fn
from evenhand.components.pretrainer import Pretrainer
from evenhand.components.pusher import Pusher
from evenhand.components.teacher import Teacher
from evenhand.components.trainer import Trainer
from evenhand.components.transform import Transform
from evenhand.components.validation import ExampleValidator, SchemaGen, measured, recipe_schema
from evenhand.pipeline.job import Job
from evenhand.spec.operations import DriftLimits
from evenhand.spec.recipe import Recipe

# These two depend on what is serving, which no cache key can know.
NEVER_CACHED = ("Evaluator", "Pusher")
# These keep checkpoints, or may want a GPU.
TRAINING_STAGES = ("Trainer", "Pretrainer", "Teacher")

# A component is told only the keys that it reads, so that a change to any other keeps its cached result.
READING: dict[str, Any] = {"language": True, "data": True, "tasks": True, "gate": {"incumbent"}}
SPANS = READING | {
    "spans": {"window": True, "ready": True, "drift": set(DriftLimits.model_fields) - {"stop"}}
}
ADDED = READING | dict.fromkeys(("unlabelled", "generated", "disguised", "distil"), True)
TOKENIZING = READING | {"encoder": True}
ADAPTING = TOKENIZING | dict.fromkeys(("unlabelled", "adapt", "train"), True)
TRAINING = TOKENIZING | dict.fromkeys(("pooling", "window", "seed", "train", "thresholds"), True)


class Graph:
    """The components of a job, in `nodes`. Each method adds some, and returns the channel that they fill."""

    def __init__(self, job: Job) -> None:
        self._job, self._root = job, str(job.root.path)
        self.nodes: list[Any] = []
        recipe = job.recipe
        self._unlabelled = job.digests.get(recipe.unlabelled.path, "") if recipe.unlabelled else ""
        self._read()
        rows = self._examples
        if recipe.augments:
            augmenter = Augmenter(examples=rows, recipe=_told(recipe, ADDED), fingerprint=self._unlabelled)
            rows = self._add(augmenter, "rows")
        model = self._train(recipe, self._teach(rows))
        evaluator = Evaluator(
            examples=self._examples,
            model=model,
            recipe=recipe.model_dump_json(),
            root=self._root,
            inputs=job.inputs,
            warm=job.warm,
        )
        self._add(
            Pusher(blessing=self._add(evaluator, "blessing"), root=self._root, hold=job.hold), "pushed_model"
        )

    def _add(self, node: Any, output: str, suffix: str = "") -> Any:
        """One line, in which each node waits for the last: nothing starts on data that failed validation."""
        if self.nodes:
            node.add_upstream_node(self.nodes[-1])
        self.nodes.append(node.with_id(node.id + suffix))
        return node.outputs[output]

    def _read(self) -> None:
        job, recipe = self._job, self._job.recipe
        example_gen = ExampleGen(
            data=str(job.data),
            recipe=_told(recipe, SPANS),
            reference=job.reference,
            fingerprint=job.data_and_code,
        )
        self._examples = self._add(example_gen, "examples")
        options = StatsOptions(schema=measured(recipe_schema(recipe)), experimental_filter_read_paths=True)
        statistics = self._add(StatisticsGen(examples=self._examples, stats_options=options), "statistics")
        self._schema = self._add(
            SchemaGen(recipe=_told(recipe, READING), fingerprint=job.data_and_code), "schema"
        )
        validator = ExampleValidator(
            statistics=statistics,
            schema=self._schema,
            examples=self._examples,
            stop_for_drift=recipe.spans.drift.stop and job.has_new_span,
        )
        self._add(validator, "anomalies")

    def _teach(self, rows: Any) -> Any:
        recipe, taught = self._job.recipe, rows
        for number, teacher in enumerate(recipe.distil.teachers if recipe.distil else (), 1):
            if teacher.model:
                source = {"existing": teacher.model, "fingerprint": self._job.digests.get(teacher.model, "")}
            else:
                source = {"trained": self._train(recipe.for_teacher(teacher), rows, f"-teacher{number}")}
            taught = self._add(
                Teacher(rows=taught, recipe=_told(recipe, ADDED), **source), "taught", f"-{number}"
            )
        return taught

    def _train(self, recipe: Recipe, rows: Any, suffix: str = "") -> Any:
        revision = self._job.revisions.get(recipe.encoder, "")
        transform = Transform(
            examples=rows,
            schema=self._schema,
            preprocessing_fn=f"{preprocessing_fn.__module__}.{preprocessing_fn.__name__}",
            custom_config={"recipe": _told(recipe, TOKENIZING), "revision": revision},
            splits_config=transform_pb2.SplitsConfig(analyze=["train"], transform=["train"]),
            disable_analyzer_cache=True,
            disable_statistics=True,
        )
        inputs = {"transformed": self._add(transform, "transformed_examples", suffix)}
        shared = {"examples": self._examples, "revision": revision, "root": self._root}
        if recipe.adapt:
            pretrainer = Pretrainer(recipe=_told(recipe, ADAPTING), fingerprint=self._unlabelled, **shared)
            inputs["adapted"] = self._add(pretrainer, "adapted")
        return self._add(Trainer(recipe=_told(recipe, TRAINING), **inputs, **shared), "model", suffix)


def kind(stage: str) -> str:
    """The component behind a stage such as Trainer-teacher1."""
    return stage.partition("-")[0]


def _told(recipe: Recipe, keys: dict[str, Any]) -> str:
    return recipe.model_dump_json(include=keys)
