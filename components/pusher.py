"""Pusher: puts a blessed model into service."""

from pathlib import Path

from tfx.dsl.component.experimental.annotations import InputArtifact, OutputArtifact, Parameter
from tfx.dsl.component.experimental.decorators import component
from tfx.types.standard_artifacts import ModelBlessing, PushedModel

from evenhand.components.evaluator import RUN
from evenhand.releases.publishing import push
from evenhand.releases.root import Root
from evenhand.releases.runs import Run

OUTCOME = "outcome.json"


@component  # type: ignore[untyped-decorator]
def Pusher(
    blessing: InputArtifact[ModelBlessing],
    root: Parameter[str],
    hold: Parameter[bool],
    pushed_model: OutputArtifact[PushedModel],
) -> None:
    folder = Root(Path(root))
    outcome = push(folder, Run.named(folder, (Path(blessing.uri) / RUN).read_text()), hold)
    pushed_model.set_int_custom_property("pushed", int(outcome.state == "released"))
    if outcome.version is not None:
        pushed_model.set_string_custom_property("pushed_destination", str(folder.release(outcome.version)))
    (Path(pushed_model.uri) / OUTCOME).write_text(outcome.model_dump_json(), encoding="utf-8")
