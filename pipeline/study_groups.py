"""Counts and results by identity group, in the layout of Faal et al.'s Tables 1 to 5."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from evenhand.corpus.classes import toxic_labels
from evenhand.corpus.examples import open_examples
from evenhand.pipeline.study_results import Result
from evenhand.pipeline.study_tables import HEADINGS, NOTHING, PAPER, Sheet, number
from evenhand.spec.data import TRUE_FROM, label_column
from evenhand.spec.policy import BIAS_AUCS
from evenhand.spec.recipe import Recipe
from evenhand.spec.study import Counts, GroupTables, Published


def groups_of(recipe: Recipe) -> dict[str, list[str]]:
    return {name: task.columns for name, task in recipe.tasks.items() if task.identity}


def count_mentions(
    data: Path, recipe: Recipe, mention_from: float
) -> dict[tuple[str, str | None], list[int]]:
    """Harmless and toxic comments in all splits, by group and identity. None stands for any of a group's."""
    groups = groups_of(recipe)
    counts = {(group, name): np.zeros(2, int) for group, names in groups.items() for name in [*names, None]}
    for batch in open_examples(data, recipe).batches():
        labels = toxic_labels(batch, recipe)
        sides = np.array([labels < TRUE_FROM, labels >= TRUE_FROM])
        for group, names in groups.items():
            outputs = recipe.tasks[group].outputs(group)
            shares = np.array([batch[label_column(o)].to_numpy(zero_copy_only=False) for o in outputs])
            mentions = (shares > 0) & (shares >= np.float32(mention_from))
            for name, rows in zip([*names, None], [*mentions, mentions.any(axis=0)], strict=True):
                counts[group, name] += (sides & rows).sum(axis=1)
    return {key: pair.tolist() for key, pair in counts.items()}


def _counts(data: Path, recipe: Recipe, tables: GroupTables) -> list[Sheet]:
    counts, published = count_mentions(data, recipe, tables.mention_from), tables.published
    groups = groups_of(recipe)

    def beside(ours: list[int], theirs: Counts | None) -> list[str]:
        return [*(f"{n:,}" for n in ours), *([f"{n:,}" for n in theirs] if theirs else [NOTHING] * 2)]

    headings = ["non-toxic", "toxic", "non-toxic\nin the paper", "toxic\nin the paper"]
    least = f"at least {tables.mention_from:g}" if tables.mention_from else "above 0"
    notes = [f"All splits. A comment counts when its value for the identity is {least}."]
    identities = [
        [group, name, *beside(counts[group, name], published.identities.get(name))]
        for group, names in groups.items()
        for name in names
    ]
    tasks = [
        [g, str(len(names)), *beside(counts[g, None], published.groups.get(g))] for g, names in groups.items()
    ]
    return [
        Sheet("Table 1: comments by identity", ["group", "identity", *headings], identities, notes),
        Sheet("Table 2: comments by identity task", ["task", "labels", *headings], tasks, notes),
    ]


def _overall(results: Sequence[Result], published: Published) -> Sheet:
    ours = ["precision", "recall", "f1", "final_score", *BIAS_AUCS]
    columns = list(dict.fromkeys([*ours, *(key for row in published.overall.values() for key in row)]))
    rows = []
    for result in results:
        rows.append([result.name, *(number(result.mean(key) if key in ours else None) for key in columns)])
        if theirs := published.overall.get(result.name):
            rows.append([PAPER, *(number(theirs.get(key)) for key in columns)])
    return Sheet("Table 3: toxicity detection", ["model", *(HEADINGS.get(key, key) for key in columns)], rows)


def _by_group(
    title: str, metric: str, results: Sequence[Result], recipe: Recipe, published: Published
) -> Sheet:
    groups, rows = groups_of(recipe), []
    for result in results:
        found = (result.of_identities(names, metric) for names in groups.values())
        rows.append([result.name, *(number(float(np.mean(v)) if v else None, ".3f") for v in found)])
        theirs = getattr(published, metric).get(result.name, {})
        if theirs.keys() & groups:
            rows.append([PAPER, *(number(theirs.get(group), ".3f") for group in groups)])
    left_out = [
        name
        for names in groups.values()
        for name in names
        if not any(result.of_identities([name], metric) for result in results)
    ]
    notes = [f"Left out, for too few rows or for not being in data.identities: {', '.join(left_out)}."]
    return Sheet(title, ["model", *groups], rows, notes if left_out else [])


def group_sheets(results: Sequence[Result], data: Path, recipe: Recipe, tables: GroupTables) -> list[Sheet]:
    published = tables.published
    sheets = [
        *_counts(data, recipe, tables),
        _overall(results, published),
        _by_group("Table 4: mean Subgroup AUC by group", "subgroup_auc", results, recipe, published),
        _by_group("Table 5: mean BPSN AUC by group", "bpsn_auc", results, recipe, published),
    ]
    caution = [published.caution] if published.caution else []
    return [replace(sheet, notes=[*sheet.notes, *caution]) for sheet in sheets]
