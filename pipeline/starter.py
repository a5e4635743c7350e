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
from evenhand.spec.recipe import Recipe
from evenhand.spec.runtime import cores
from evenhand.spec.task import Task

TASK = "toxicity"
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


def _written(recipe: Recipe, plan: starter_encoder.Plan) -> str:
    task, data = recipe.tasks[TASK], {"text": None, **recipe.data.model_dump(exclude_defaults=True)}
    values = {cell: value if value is None else int(value) for cell, value in task.values.items()}
    lines = [
        "# Written by `evenhand init`. A key that is left out has its default, and so has the gate.",
        f"name: {_yaml(recipe.name)}",
        f"language: {_yaml(recipe.language)}",
        "data:",
        *(f"  {name}: {_yaml(getattr(recipe.data, name))}  # {COMMENTS[name]}" for name in data),
        "tasks:",
        f"  {TASK}:  # the name of the score",
        f"    columns: {_yaml(task.columns)}  # an empty cell is unknown; a fraction is toxic from 0.5",
        *[f"    values: {_yaml(values)}  # 1 is toxic, 0 is harmless, null is no decision"] * bool(values),
        f"encoder: {plan.encoder.name}",
        "train:",
        f"  epochs: {plan.epochs}",
        f"  learning_rate: {plan.encoder.learning_rate:.1e}",
    ]
    return "\n".join([*lines, ""])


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
    data, meanings = recipe.data, recipe.tasks[TASK].values
    words = {1.0: " (toxic)", 0.0: " (harmless)", None: " (ignored)"}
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
        "rows": f"{summary.rows:,}, of which {summary.positives:,} are toxic",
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
    task = Task(columns=[label], values=values.meanings(positive))
    recipe = Recipe(name=name, language=language, data=data, tasks={TASK: task})

    examples = open_examples(table, recipe)
    for _ in examples.batches():
        pass
    summary = examples.summary
    plan = starter_encoder.plan(
        language, summary.splits["train"], texts, gpu=starter_encoder.has_gpu(), cores=cores()
    )
    least = recipe.gate.evidence.overall
    if summary.splits["test"] * min(share := summary.positives / summary.rows, 1 - share) < least:
        notes.append(
            f"{table.name}: the gate needs {least} toxic and {least} harmless test rows, and will probably "
            "refuse a model for having fewer. Label more comments."
        )
    return Starter(_written(recipe, plan), _choices(recipe, values, summary, plan), summary.notes + notes)
