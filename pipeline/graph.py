"""The pipeline: which components run, and what each is told."""

from typing import Any

from tfx.components import StatisticsGen, Transform
from tfx.proto import transform_pb2

from evenhand.components.evaluator import Evaluator
from evenhand.components.example_gen import ExampleGen
from evenhand.components.preprocessing import preprocessing_fn
from evenhand.components.pusher import Pusher
from evenhand.components.trainer import Trainer
from evenhand.components.validation import ExampleValidator, SchemaGen
from evenhand.pipeline.job import Job
from evenhand.spec.recipe import Recipe

# These two depend on what is serving, which no cache key can know.
NEVER_CACHED = ("Evaluator", "Pusher")

# A component is told only the keys that it reads, so that a change to any other keeps its cached result.
READING: dict[str, Any] = {"language": True, "data": True, "tasks": True, "gate": {"incumbent"}}
TOKENIZING = READING | {"encoder": True}
TRAINING = TOKENIZING | dict.fromkeys(("pooling", "window", "seed", "train", "thresholds"), True)


def _told(recipe: Recipe, keys: dict[str, Any]) -> str:
    return recipe.model_dump_json(include=keys)


def components(job: Job) -> list[Any]:
    recipe, root = job.recipe, str(job.root.path)
    reading = _told(recipe, READING)
    example_gen = ExampleGen(data=str(job.data), recipe=reading, fingerprint=job.data_and_code)
    examples = example_gen.outputs["examples"]
    statistics = StatisticsGen(examples=examples)
    schema = SchemaGen(recipe=reading, fingerprint=job.data_and_code)
    validator = ExampleValidator(statistics=statistics.outputs["statistics"], schema=schema.outputs["schema"])
    transform = Transform(
        examples=examples,
        schema=schema.outputs["schema"],
        preprocessing_fn=f"{preprocessing_fn.__module__}.{preprocessing_fn.__name__}",
        custom_config={"recipe": _told(recipe, TOKENIZING), "revision": job.revision},
        splits_config=transform_pb2.SplitsConfig(analyze=["train"], transform=["train"]),
        disable_analyzer_cache=True,
        disable_statistics=True,
    )
    transform.add_upstream_node(validator)
    trainer = Trainer(
        examples=examples,
        transformed=transform.outputs["transformed_examples"],
        recipe=_told(recipe, TRAINING),
        revision=job.revision,
        root=root,
    )
    evaluator = Evaluator(
        examples=examples,
        model=trainer.outputs["model"],
        recipe=recipe.model_dump_json(),
        root=root,
        inputs=job.inputs,
    )
    pusher = Pusher(blessing=evaluator.outputs["blessing"], root=root, hold=job.hold)
    return [example_gen, statistics, schema, validator, transform, trainer, evaluator, pusher]
