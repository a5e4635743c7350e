"""A study from start to finish: check every cell, run those that are missing, and compare the variants."""

import math
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from evenhand.corpus.staging import write_whole
from evenhand.corpus.table import open_table
from evenhand.fairness.report import as_markdown
from evenhand.pipeline import study_tables
from evenhand.pipeline.job import Job
from evenhand.pipeline.running import run_recipe
from evenhand.pipeline.study_cells import Cell, Cells
from evenhand.pipeline.study_classes import class_sheets
from evenhand.pipeline.study_groups import group_sheets
from evenhand.pipeline.study_plan import Plan, Variant
from evenhand.pipeline.study_plots import plot_identities, plot_variants
from evenhand.pipeline.study_results import Result, compare, on_validation
from evenhand.pipeline.terminal import logging_to, plain_console
from evenhand.releases.root import Root
from evenhand.releases.runs import LATEST, Run
from evenhand.spec.errors import InputError, RunFailed
from evenhand.spec.recipe import Recipe

LISTED = 8


class Runner:
    """Runs cells through the pipeline, in one root, so that they share its cached stages."""

    def __init__(self, data: Path, root: Path) -> None:
        self.data, self.root = data, Root(root)

    def check(self, recipe: Recipe) -> None:
        Job.checked(recipe, self.data, self.root.path)

    def run(self, recipe: Recipe) -> Run:
        return run_recipe(recipe, self.data, self.root.path, hold=True)[0]

    def discard(self, run: Run) -> None:
        """Removes the copies of a finished cell's model, which no other cell can use."""
        (self.root.runs / LATEST).unlink(missing_ok=True)
        # The Pretrainer's output is only a copy of the adapted encoder, which stays under `work`.
        outputs = [self.root.pipeline / stage for stage in ("Pretrainer", "Trainer")]
        for folder in (run.folder, *outputs):
            shutil.rmtree(folder, ignore_errors=True)


def _run_missing(
    variants: Sequence[Variant], cells: Cells, runner: Runner, log: Path, keep_models: bool
) -> list[str]:
    """Gives the failures. One variant's does not cost the others their night."""
    missing = {r.model_dump_json(): (v, r) for v in variants[::-1] for r in v.recipes if not cells.find(r)}
    order = {variant.name: place for place, variant in enumerate(variants)}
    queue = sorted(missing.values(), key=lambda cell: order[cell[0].name])
    for name, recipe in {variant.name: recipe for variant, recipe in queue}.items():
        try:
            runner.check(recipe)
        except InputError as error:
            raise InputError(f'Variant "{name}": {error}') from error
    total = sum(len(variant.recipes) for variant in variants)
    plain_console().print(
        f"{len(queue):,} of {total:,} cells to run." + (f" The log is {log}" if queue else "")
    )
    failures: dict[str, str] = {}
    for place, (variant, recipe) in enumerate(queue, 1):
        if variant.name in failures:
            continue
        fold = f", fold {recipe.data.fold.number}" if recipe.data.fold else ""
        name, started = f"{variant.name}, seed {recipe.seed}{fold}", time.monotonic()
        try:
            with logging_to(log) as terminal, terminal.stage(f"{place}/{len(queue)} {name}"):
                terminal.addFilter(lambda record: hasattr(record, "progress"))
                run = runner.run(recipe)
        except (InputError, RunFailed) as error:
            if isinstance(error, InputError) and place == 1:
                raise  # Most likely the data, which every other cell reads too.
            failures[variant.name] = f"{name}: {error}"
            plain_console().print(f"✗ {place}/{len(queue)} {name}", style="red")
        else:
            cells.keep(recipe, run, time.monotonic() - started, keep_models)
            runner.discard(run)
    return list(failures.values())


def _best_points(variants: Sequence[Variant], scores: Mapping[str, float]) -> dict[str, Variant]:
    """By the name without the point. The earlier point wins a tie, and any figure beats an undefined one."""
    best: dict[str, Variant] = {}
    for variant in variants:
        so_far = scores[best.setdefault(variant.family, variant).name]
        if scores[variant.name] > so_far or math.isnan(so_far):
            best[variant.family] = variant
    return best


def _report(plan: Plan, finished: Mapping[str, list[Cell]], data: Path, folder: Path) -> list[Result]:
    study, searched = plan.study, []
    split, tables = study.split, study.group_tables
    shown = {variant.name: variant for variant in plan.variants if variant.name in finished}
    if study.best and any(variant.name != variant.family for variant in shown.values()):
        scores = {name: on_validation(finished[name], study.best) for name in shown}
        shown = _best_points(list(shown.values()), scores)
        searched = [study_tables.grid(scores, [variant.name for variant in shown.values()], study.best)]
    cells = {name: finished[variant.name] for name, variant in shown.items()}
    results = compare(cells, split, {name: variant.model for name, variant in shown.items()})
    sheets = group_sheets(results, data, plan.base, tables) if tables else []
    if study.class_tables:
        sheets += class_sheets(
            [(shown[r.name], r) for r in results], data, plan.base, study.class_tables, split
        )
    overview = study_tables.overview(results, split)
    plots = [folder / f"{split}.png"]
    plot_variants(results, f"{plan.name}, {split} split", plots[0])
    for number, name in tables.figures.items() if tables else ():
        path = folder / f"{split}-figure-{number}.png"
        path.unlink(missing_ok=True)
        if result := next((result for result in results if shown[result.name].declared == name), None):
            plot_identities(result, results, f"Figure {number}: {result.name}, {split} split", path)
            plots.append(path)

    compared = [study_tables.differences(results)] if any(result.baseline for result in results) else []
    written = [overview, *compared, *sheets, *searched]
    parts = [f"# {as_markdown(plan.name)}", *(sheet.markdown() for sheet in written), "## Plots"]
    parts += [f"![{plot.stem}]({plot.name})" for plot in plots]
    write_whole(folder / f"{split}.md", "\n\n".join(parts) + "\n")
    write_whole(folder / f"{split}.csv", study_tables.variants_csv(results))
    write_whole(folder / f"{split}-cells.csv", study_tables.cells_csv(results))
    console = plain_console()
    for sheet in [*sheets, overview]:
        sheet.show(console)
    console.print(f"\nTables and plots: {folder / f'{split}.md'}")
    return results


def run_study(
    plan: Plan,
    data: Path,
    folder: Path,
    only: Sequence[str] = (),
    keep_models: bool = False,
    runner: Runner | None = None,
) -> list[Result]:
    """Runs the variants in `only`, or all. The tables hold every variant whose cells are all finished."""
    chosen = plan.chosen(only)
    open_table(data, likely=[plan.base.data.text])
    if folder.resolve().is_relative_to(data.resolve()):
        raise InputError(
            f"{folder} is inside {data}, so results would be read as data. Give -o another folder."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}. Give -o a folder.") from None
    with Root(folder).running():
        cells = Cells(folder / "cells", data)
        runner = runner or Runner(data, folder / "root")
        failures = _run_missing(chosen, cells, runner, folder / "study.log", keep_models)
        finished = {}
        for variant in plan.variants:
            found = [cell for recipe in variant.recipes if (cell := cells.find(recipe))]
            if len(found) == len(variant.recipes):
                finished[variant.name] = found
        results = _report(plan, finished, data, folder) if finished else []
    if waiting := [variant.name for variant in plan.variants if variant.name not in finished]:
        more = f"; and {len(waiting) - LISTED:,} more" * (len(waiting) > LISTED)
        plain_console().print(f"Not finished, and so left out: {'; '.join(waiting[:LISTED])}{more}.")
    if failures:
        raise RunFailed("\n".join(failures))
    return results
