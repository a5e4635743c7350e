"""A first recipe for a newcomer's file."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from evenhand.corpus import terms
from evenhand.corpus.cells import as_text, shown
from evenhand.corpus.examples import open_examples
from evenhand.corpus.header import key
from evenhand.corpus.layout import SPLIT_NAMES
from evenhand.corpus.summary import Summary
from evenhand.corpus.table import Table, open_table
from evenhand.pipeline import starter_encoder
from evenhand.pipeline.starter_columns import Columns
from evenhand.pipeline.starter_values import Values
from evenhand.spec.data import SPLITS, Data
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import FLAGGED, TOO_LONG
from evenhand.spec.recipe import Recipe
from evenhand.spec.runtime import cores
from evenhand.spec.task import RESERVED, TOXICITY, Task, class_output

COMMENTS = {
    "text": "the comments",
    "id": "names a comment in reports",
    "time": "of rows with one id, the latest decision wins",
    "split": "train, validation or test",
    "identities": "the gate assesses each that has enough test rows",
    "identities_from": "no identity columns, so mentions are found from a term list, approximately",
}


@dataclass(frozen=True)
class Starter:
    recipe: str
    """As commented YAML."""
    choices: dict[str, str]
    notes: list[str]


def _yaml(value: object) -> str:
    """On one line, and quoted wherever YAML would read a name such as `no` or `1` as something else."""
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_yaml(name)}: {_yaml(item)}" for name, item in value.items()) + "}"
    if not isinstance(value, str):
        return json.dumps(value)
    if re.fullmatch(r"[A-Za-z][\w/.-]*", value) and yaml.safe_load(value) == value:
        return value
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=2**31).strip()


def _task_lines(name: str, task: Task) -> list[str]:
    values = {cell: value if value is None else int(value) for cell, value in task.values.items()}
    if task.classes:
        return [
            f"  {_yaml(name)}:  # the name of the decided class, and the start of each class's score's",
            f"    columns: {_yaml(task.columns)}  # an empty cell is unknown",
            f"    classes: {_yaml(task.classes)}",
            f"    toxic: {_yaml(task.toxic)}  # the classes that count as toxicity, for flags and fairness",
            *[f"    values: {_yaml(values)}  # null is no decision"] * bool(values),
        ]
    return [
        f"  {name}:  # the name of the score",
        f"    columns: {_yaml(task.columns)}  # an empty cell is unknown; a fraction is toxic from 0.5",
        *[f"    values: {_yaml(values)}  # 1 is toxic, 0 is harmless, null is no decision"] * bool(values),
    ]


def _written(recipe: Recipe, plan: starter_encoder.Plan) -> str:
    data = {"text": None, **recipe.data.model_dump(exclude_defaults=True)}
    lines = [
        "# Written by `evenhand init`. A key that is left out has its default, and so has the gate.",
        f"name: {_yaml(recipe.name)}",
        f"language: {_yaml(recipe.language)}",
        "data:",
        *(f"  {name}: {_yaml(getattr(recipe.data, name))}  # {COMMENTS[name]}" for name in data),
        "tasks:",
        *_task_lines(recipe.main, recipe.main_task),
        f"encoder: {plan.encoder.name}",
        "train:",
        f"  epochs: {plan.epochs}",
        f"  learning_rate: {plan.encoder.learning_rate:.1e}",
    ]
    return "\n".join([*lines, ""])


def _task(values: Values, positive: Sequence[str], toxic: Sequence[str]) -> dict[str, Task]:
    """Multi-class where the column has classes, unless `positive` asks for two sides."""
    columns, classes = [values.column], [] if positive else values.classes()
    if not classes:
        if toxic:
            raise InputError(
                f"{values.place}: --toxic is for three or more classes that stay apart. "
                "For two sides, pass only --positive."
            )
        return {TOXICITY: Task(columns=columns, values=dict(values.meanings(positive)))}
    name = re.sub(r"\W+", "_", values.column.casefold()).strip("_")[:100]
    name = "category" if name in ("", *RESERVED, TOXICITY, FLAGGED, TOO_LONG) else name
    if len({class_output(name, each) for each in classes}) < len(classes) or max(map(len, classes)) > 100:
        raise InputError(
            f"{values.place}: its values are too long or too alike to name classes. Pass --positive."
        )
    ignored = dict.fromkeys(values.ignored)
    return {name: Task(columns=columns, classes=classes, toxic=values.toxic_classes(toxic), values=ignored)}


def _evidence_notes(recipe: Recipe, values: Values, summary: Summary) -> list[str]:
    least, classes, notes = recipe.gate.evidence.overall, recipe.main_task.classes, []
    counts = [values.counts[each] for each in classes] or [
        summary.positives,
        summary.rows - summary.positives,
    ]
    if summary.splits["test"] * min(counts) / summary.rows < least:
        needed = (
            f"{least} test rows of each class" if classes else f"{least} toxic and {least} harmless test rows"
        )
        notes.append(
            f"the gate needs {needed}, and will probably refuse a model for having fewer. Label more rows."
        )
    if recipe.main_score is None:
        notes.append(
            "no class counts as toxic, so the model will flag nothing, Perspective's clients will get no "
            "TOXICITY, and fairness will not be assessed. Pass --toxic VALUE for each class that does."
        )
    return notes


def _usable_split(table: Table, column: str | None, notes: list[str]) -> str | None:
    if column is None:
        return None
    cells = {cell for batch in table.batches([column]) for cell in as_text(batch[0]).unique().to_pylist()}
    named = {SPLIT_NAMES.get(key(cell)) for cell in cells}
    if absent := [split for index, split in enumerate(SPLITS) if index not in named]:
        notes.append(f'{table.name}: "{column}" is not used, since it names no {" or ".join(absent)} rows')
        return None
    return column


def _duration(plan: starter_encoder.Plan) -> str:
    if plan.seconds is None:
        return "not estimated for a GPU"
    minutes = max(round(plan.seconds / 60), 1)
    span = f"{minutes} minute{'s' * (minutes > 1)}" if minutes < 100 else f"{minutes / 60:.1f} hours"
    return f"about {span} of training on this machine's CPU, and longer if it lacks bfloat16"


def _choices(recipe: Recipe, values: Values, summary: Summary, plan: starter_encoder.Plan) -> dict[str, str]:
    data, task = recipe.data, recipe.main_task
    meanings = dict.fromkeys(task.toxic, 1.0) | task.values
    words: dict[object, str] = {1.0: " (toxic)", 0.0: " (harmless)", None: " (ignored)"}
    counted = [
        f"{shown(cell)}: {count:,}{words[meanings[cell]] if cell in meanings else ''}"
        for cell, count in sorted(values.counts.items())
    ]
    counted += [f"fractions: {values.fractions:,}"] * bool(values.fractions)
    origin = "approximate, from the term list" if data.identities_from == "terms" else "from columns"
    sizes = ", ".join(f"{count:,} {split}" for split, count in summary.splits.items())
    return {
        "text": data.text,
        "label": f"{values.column}, with {'; '.join(counted)}",
        **({"classes": f"{', '.join(task.classes)}; --positive makes two sides"} if task.classes else {}),
        "rows": f"{summary.rows:,}" + f", of which {summary.positives:,} are toxic" * bool(recipe.main_score),
        **({"id": data.id} if data.id else {}),
        **({"time": f"{data.time}: {COMMENTS['time']}"} if data.time else {}),
        "splits": f"{sizes}, by {f'the column {data.split}' if data.split else 'a hash of the text'}",
        "identities": f"{', '.join(data.identities)} ({origin})"
        if data.identities
        else "no columns, and no term list for this language: fairness will not be assessed",
        "language": recipe.language,
        "encoder": f"{plan.encoder.name}, for {plan.epochs} epoch{'s' * (plan.epochs > 1)}",
        "expected time": _duration(plan),
    }


def starter(
    source: str,
    text: str | None = None,
    label: str | None = None,
    positive: Sequence[str] = (),
    ignore: Sequence[str] = (),
    language: str | None = None,
    toxic: Sequence[str] = (),
) -> Starter:
    """Guesses what is not given, then reads the whole file as `run` will, to be sure that the recipe fits."""
    if language and not re.fullmatch("[a-z]{2,3}", language):
        raise InputError(f'--language is "{language}"; expected an ISO 639 code, such as en or ko.')
    table = open_table(source, likely=[name for name in (text, label) if name])
    label, text = (table.find(name) if name else None for name in (label, text))
    columns = Columns(table)
    text = text or columns.text(label)
    label = label or columns.label(text)
    if label == text:
        raise InputError(
            f'{table.name}: "{text}" cannot hold both comments and labels. Change --text or --label.'
        )
    values = Values(table, label, ignore)
    texts = [cell for cell in columns.cells(text) if cell] or [""]
    language = language or starter_encoder.language_of(texts)
    identities = [column for column in columns.identities() if column != label]
    from_terms = not identities and bool(terms.groups(language))
    notes: list[str] = []
    data = Data(
        text=text,
        id=(id_ := columns.id(text)),
        time=columns.time() if id_ else None,
        split=_usable_split(table, columns.split(), notes),
        identities=terms.groups(language) if from_terms else identities,
        identities_from="terms" if from_terms else "columns",
    )
    name = Path(table.name).resolve().name.partition(".")[0][:200] or "evenhand"
    recipe = Recipe(name=name, language=language, data=data, tasks=_task(values, positive, toxic))

    examples = open_examples(table, recipe)
    for _ in examples.batches():
        pass
    summary = examples.summary
    plan = starter_encoder.plan(
        language, summary.splits["train"], texts, gpu=starter_encoder.has_gpu(), cores=cores()
    )
    notes += [f"{table.name}: {note}" for note in _evidence_notes(recipe, values, summary)]
    return Starter(_written(recipe, plan), _choices(recipe, values, summary, plan), summary.notes + notes)
