"""Counts, results and mistakes by class, with a paper's figures beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from evenhand.corpus.examples import open_examples
from evenhand.fairness.quotes import masked
from evenhand.pipeline.study_cells import Cell
from evenhand.pipeline.study_plan import Variant
from evenhand.pipeline.study_results import Result
from evenhand.pipeline.study_tables import NOTHING, PAPER, Sheet, number
from evenhand.releases.scored import scored_table
from evenhand.spec.data import label_column
from evenhand.spec.recipe import Recipe
from evenhand.spec.study import MACRO, ClassTables, Corrected, Crossed, Errors, Scores, Split

Shown = Sequence[tuple[Variant, Result]]
TOTAL = "total"
QUOTED_CHARACTERS = 60


def _by_comment(table: pd.DataFrame) -> pd.DataFrame:
    """Indexed so that two tables match row for row, even where an id repeats."""
    return table.set_index("id").set_index(table.groupby("id").cumcount().to_numpy(), append=True)


def _comments(data: Path, recipe: Recipe) -> pd.DataFrame:
    """Every comment's text, and the names of its classes."""
    examples = pa.Table.from_batches(open_examples(data, recipe).batches())
    return _by_comment(scored_table(examples, recipe, {}).append_column("text", examples["text"]).to_pandas())


def _predictions(cell: Cell, split: Split) -> pd.DataFrame:
    return _by_comment(pd.read_parquet(cell.table(split)))


def _crossed(
    table: Crossed, recipe: Recipe, heading: str, groups: Mapping[str, pd.DataFrame], runs: int = 1
) -> Sheet:
    """Each group's comments by their auxiliary labels, as a mean over the runs."""
    others = [
        (name, each) for name, task in recipe.tasks.items() if name != recipe.main for each in task.classes
    ]
    rows = []
    for name, frame in groups.items():
        counts = [*((frame[label_column(task)] == each).sum() for task, each in others), len(frame)]
        rows.append([name, *(f"{count / runs:,.0f}" for count in counts)])
        if theirs := table.published.get(name):
            keys = [*map(" ".join, others), TOTAL]
            rows.append([PAPER, *(number(theirs.get(key), ",.0f") for key in keys)])
    return Sheet(table.title, [heading, *map("\n".join, others), TOTAL], rows)


def _labels(table: Crossed, comments: pd.DataFrame, recipe: Recipe) -> Sheet:
    groups = {name: comments[comments["label"] == name] for name in recipe.main_task.classes}
    return _crossed(table, recipe, recipe.main, groups | {TOTAL: comments})


def _scores(table: Scores, shown: Shown, tables: ClassTables) -> Sheet:
    chosen = [(variant, result) for variant, result in shown if variant.declared in table.variants]
    names = [name for _, result in chosen for name in result.cells[0].classes] if table.by_class else []
    columns, rows = [*dict.fromkeys(names), MACRO], []

    def percentages(figures: Mapping[str, Sequence[float]]) -> list[str]:
        return [number(value, ".2f") for name in columns for value in figures.get(name, [np.nan] * 3)]

    for variant, result in chosen:
        ours = {n: np.mean([c.classes[n] for c in result.cells], axis=0) for n in result.cells[0].classes}
        ours[MACRO] = np.array([result.mean(f"macro_{metric}") for metric in ("precision", "recall", "f1")])
        spread = number(100 * result.spread("macro_f1"), ".2f")
        rows.append([result.name, *percentages({n: (100 * v).tolist() for n, v in ours.items()}), spread])
        if theirs := tables.published.get(variant.family):
            rows.append([PAPER, *percentages(theirs), NOTHING])
    headings = [f"{name}\n{metric}" for name in columns for metric in ("P", "R", "F1")]
    return Sheet(table.title, ["model", *headings, "macro F1\nSD"], rows)


def _of_each_model(shown: Shown, names: Sequence[str], recipe: Recipe) -> Iterator[list[Result]]:
    """Each model's results for these variants of the main task, where it has the first of them."""
    for model in dict.fromkeys(variant.model for variant, _ in shown):
        found = [
            (name, result)
            for name in names
            for variant, result in shown
            if (variant.model, variant.declared, variant.recipes[0].main) == (model, name, recipe.main)
        ]
        if found and found[0][0] == names[0]:
            yield [result for _, result in found]


def _rights(results: Sequence[Result], run: int, split: Split) -> tuple[pd.DataFrame, "pd.Series[str]"]:
    """Whether each variant is right about each comment that they share, and the comments' classes."""
    cells = {result.name: result.cells[run].cell for result in results}
    tables = {name: _predictions(cell, split) for name, cell in cells.items()}
    right = {name: table["label"] == table[cells[name].recipe.main] for name, table in tables.items()}
    rights = pd.concat(right, axis=1, join="inner")
    return rights, tables[results[0].name]["label"].reindex(rights.index)


def _corrected(table: Corrected, models: Sequence[Sequence[Result]], split: Split) -> Sheet:
    rows = []
    for first, *others in models:
        runs = [_rights([first, *others], run, split) for run in range(len(first.cells))]
        rights, labels = pd.concat([run[0] for run in runs]), pd.concat([run[1] for run in runs])
        for other in others:
            before, after = rights[first.name], rights[other.name]
            changes = (after & ~before).to_numpy(), (before & ~after).to_numpy()
            counts = [
                (change & (labels == name).to_numpy()).sum() for name in table.classes for change in changes
            ]
            rows.append([other.name, *(f"{count / len(runs):,.0f}" for count in counts)])
    headings = [f"{name}\n{change}" for name in table.classes for change in ("put right", "made wrong")]
    note = f"Comments, against {table.variants[0]} with the same seed, as a mean over the runs."
    return Sheet(table.title, ["model", *headings], rows, [note])


def _quoted(table: Corrected, results: Sequence[Result], texts: "pd.Series[str]", split: Split) -> Sheet:
    """For each class, the shortest comment of each pattern of ticks."""
    rights, labels = _rights(results, 0, split)
    rights = rights[~rights[results[0].name] & rights.any(axis=1) & rights.index.isin(texts.index)]
    rights = rights.iloc[np.argsort(texts.reindex(rights.index).str.len().to_numpy(), kind="stable")]
    rows = []
    for name in table.classes:
        examples = rights[labels.reindex(rights.index) == name].drop_duplicates()
        for text, ticks in zip(texts.reindex(examples.index), examples.to_numpy(), strict=True):
            line = "".join(each if each.isprintable() else " " for each in masked(text))
            rows.append([name, *("✓" if tick else "✗" for tick in ticks), line[:QUOTED_CHARACTERS]])
    note = "The shortest comment of each kind, in the best model's first run. They may be offensive."
    headings = ["class", *(result.name for result in results), "comment"]
    return Sheet(f"{table.title}, with examples", headings, rows, [note])


def _errors(table: Errors, result: Result) -> Sheet:
    recipe = result.cells[0].cell.recipe
    rows = pd.concat([_predictions(measured.cell, table.split) for measured in result.cells])
    rows = rows[rows["label"] == table.of_class]
    groups = {name: rows[rows[recipe.main] == name] for name in recipe.main_task.classes}
    sheet = _crossed(table, recipe, "decided as", groups | {TOTAL: rows}, len(result.cells))
    note = f"The best model, {result.name}, on the {table.split} split, as a mean over the runs."
    return replace(sheet, notes=[note])


def class_sheets(shown: Shown, data: Path, recipe: Recipe, tables: ClassTables, split: Split) -> list[Sheet]:
    """The tables that have a finished variant to show."""

    def best(models: Sequence[Sequence[Result]]) -> Sequence[Result]:
        return max(models, key=lambda results: results[-1].mean("macro_f1"))

    comments = _comments(data, recipe)
    sheets = [_labels(tables.labels, comments, recipe)] if tables.labels else []
    sheets += [_scores(table, shown, tables) for table in tables.scores]
    if corrected := tables.corrected:
        models = [results for results in _of_each_model(shown, corrected.variants, recipe) if results[1:]]
        sheets.append(_corrected(corrected, models, split))
        if models and recipe.report.quote_comments:
            sheets.append(_quoted(corrected, best(models), comments["text"], split))
    if tables.errors and (models := list(_of_each_model(shown, [tables.errors.variant], recipe))):
        sheets.append(_errors(tables.errors, best(models)[0]))
    caution = [tables.caution] if tables.caution else []
    return [
        replace(sheet, notes=[*sheet.notes, *caution * any(row[0] == PAPER for row in sheet.rows)])
        for sheet in sorted(sheets, key=lambda sheet: sheet.title)
        if sheet.rows
    ]
