"""A user's file, read under a recipe, as the table of examples that the pipeline trains and tests on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evenhand.corpus import splits, terms
from evenhand.corpus.classes import toxic_labels
from evenhand.corpus.decisions import NO_DECISIONS, latest_decisions
from evenhand.corpus.layout import (
    INCUMBENT,
    UNNAMED,
    WEIGHT,
    Layout,
    Rows,
    has_text,
    named_columns,
    wanted_numbers,
)
from evenhand.corpus.summary import Summary, Tally
from evenhand.corpus.table import Table, open_table
from evenhand.spec.data import SPLITS, TRUE_FROM, identity_column, label_column
from evenhand.spec.errors import InputError
from evenhand.spec.recipe import Recipe


def _term_columns(recipe: Recipe) -> dict[str, str]:
    """The group of the term list behind each column that comes from it."""
    if recipe.data.identities_from != "terms":
        return {}
    columns = {identity_column(name): name for name in recipe.data.identities}
    for name, task in recipe.tasks.items():
        if task.identity:
            columns |= dict(zip(map(label_column, task.outputs(name)), task.columns, strict=True))
    known = terms.groups(recipe.language)
    for group in columns.values():
        if group not in known:
            way_out = f"Choose from {', '.join(known)}" if known else "Remove it, or annotate a column"
            raise InputError(
                f'data.identities_from is "terms", and the list for "{recipe.language}" '
                f'has no group "{group}". {way_out}.'
            )
    return columns


class Examples:
    summary: Summary
    """Set once `batches` has run to its end."""

    def __init__(self, table: Table, recipe: Recipe) -> None:
        self._table, self._recipe = table, recipe
        self._terms = _term_columns(recipe)
        self._layouts = [Layout(file, recipe) for file in table.files]
        self._numbers = list(wanted_numbers(recipe))
        self._outputs = [output for name, task in recipe.tasks.items() for output in task.outputs(name)]
        labels = list(map(label_column, self._outputs))
        self._given_labels = [name for name in labels if name not in self._terms]
        numbers = [WEIGHT, *labels, *map(identity_column, recipe.data.identities)]
        numbers += [INCUMBENT] if INCUMBENT in self._numbers else []
        self.schema = pa.schema(
            [(name, pa.string()) for name in ("id", "text", "split")]
            + [(name, pa.float32()) for name in numbers]
        )
        # Some files of a folder may lack a column. One that none has is a mistake in the recipe.
        exports = [layout for layout in self._layouts if not layout.is_feedback]
        for column in exports[0].missing if exports else ():
            if all(column in layout.missing for layout in self._layouts):
                exports[0].file.find(column)

    def batches(self) -> Iterator[pa.RecordBatch]:
        recipe = self._recipe
        decisions = NO_DECISIONS
        if any(layout.time for layout in self._layouts):
            decisions = latest_decisions(self._rows, self._numbers, self._given_labels)
        named = self._named_splits()
        tally = Tally(self.schema, self._outputs, recipe.main_task.outputs(recipe.main))
        for rows in self._rows():
            tally.positives += int((toxic_labels(rows.numbers, recipe) >= TRUE_FROM).sum())
            reasons = {
                "rows replaced by a later decision": decisions.apply(rows, start=tally.rows),
                "rows dropped for having no text": ~has_text(rows.texts),
                "rows dropped for having no label": np.isnan(
                    [rows.numbers[n] for n in self._given_labels]
                ).all(0),
            }
            tally.rows += len(rows.texts)
            kept = np.ones(len(rows.texts), bool)
            for reason, dropped in reasons.items():
                tally.dropped[reason] += int((dropped & kept).sum())
                kept &= ~dropped
            if kept.any():
                hashes = splits.text_hashes(rows.texts.filter(kept).to_pylist())
                chosen = self._splits(hashes, rows.splits[kept], named)
                batch = self._batch(rows, kept, hashes, chosen)
                tally.add(batch, hashes, chosen)
                yield batch
        self.summary = tally.summary(self._table.name, self._table.notes + self._missing_notes())
        self._check_classes()

    def _rows(self) -> Iterator[Rows]:
        for layout in self._layouts:
            yield from layout.rows()

    def _named_splits(self) -> list[splits.Hashes]:
        """Each split's texts, where only some files name splits: feedback on a test row must stay in test."""
        found = [[np.empty(0, np.uint64)] for _ in SPLITS]
        if not all(layout.split for layout in self._layouts):
            for rows in (rows for layout in self._layouts if layout.split for rows in layout.rows()):
                hashes = splits.text_hashes(rows.texts.to_pylist())
                for split, parts in enumerate(found):
                    parts.append(hashes[rows.splits == split])
        return [np.unique(np.concatenate(parts)) for parts in found]

    def _splits(
        self, hashes: splits.Hashes, given: NDArray[np.int8], named: list[splits.Hashes]
    ) -> NDArray[np.int8]:
        data = self._recipe.data
        chosen = splits.hashed_splits(hashes, data.validation_share, data.test_share)
        for split, texts in enumerate(named):
            chosen[splits.among(hashes, texts)] = split
        chosen = np.where(given == UNNAMED, chosen, given)
        return splits.refolded(hashes, chosen, data.fold) if data.fold else chosen

    def _batch(
        self, rows: Rows, kept: NDArray[np.bool_], hashes: splits.Hashes, chosen: NDArray[np.int8]
    ) -> pa.RecordBatch:
        ids, texts = rows.ids.filter(kept), rows.texts.filter(kept)
        if (no_id := pc.equal(ids, "")).true_count:
            ids = pc.if_else(no_id, pa.array([f"{number:016x}" for number in hashes.tolist()]), ids)
        numbers = {name: cells[kept] for name, cells in rows.numbers.items()}
        numbers[WEIGHT] = np.nan_to_num(numbers.get(WEIGHT, np.ones(len(texts), np.float32)), nan=1)
        if self._terms:
            mentions = terms.mentions(texts, self._recipe.language)
            numbers |= {name: mentions[group].astype(np.float32) for name, group in self._terms.items()}
        columns = {"id": ids, "text": texts, "split": pa.array(SPLITS).take(chosen)}
        columns |= {name: pa.array(cells, mask=np.isnan(cells)) for name, cells in numbers.items()}
        return pa.record_batch([columns[name] for name in self.schema.names], schema=self.schema)

    def _missing_notes(self) -> list[str]:
        return [
            f"{layout.file.name}: columns that it lacks, read as empty: {', '.join(layout.missing)}"
            for layout in self._layouts
            if layout.missing
        ]

    def _check_classes(self) -> None:
        summary, main, place = self.summary, self._recipe.main, self._table.name
        task = self._recipe.main_task
        column = task.columns[0]
        if not summary.rows:
            raise InputError(f"{place}: it has a header and no rows. Add a row for each labelled comment.")
        if not any(summary.splits.values()):
            raise InputError(
                f'{place}: none of its {summary.rows:,} rows has both a text and a label in "{column}". '
                f"Check data.text and tasks.{main} in the recipe."
            )
        if task.classes:
            for name, output in zip(task.classes, task.outputs(main), strict=True):
                if not summary.classes[output][1]:
                    raise InputError(
                        f'{place}: no row of the training split has the class "{name}", so a model cannot '
                        f"learn it. Add some, or take it out of tasks.{main}.classes."
                    )
            return
        negatives, positives = summary.classes[main]
        if not (negatives and positives):
            raise InputError(
                f'{place}: "{column}" has {positives:,} positive and {negatives:,} negative rows '
                "in the training split, and a model cannot learn from one class. "
                f"Add rows of both, or check tasks.{main}.values."
            )


def open_examples(source: str | Path | Table, recipe: Recipe) -> Examples:
    """Checks the columns at once. Errors in cells are raised as the batches are read."""
    if isinstance(source, Table):
        return Examples(source, recipe)
    return Examples(open_table(source, likely=named_columns(recipe)), recipe)
