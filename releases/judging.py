"""Scores the test split with the exported model and its rivals, and records the gate's verdict as a run."""

import logging
import shutil
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from evenhand.corpus.layout import INCUMBENT
from evenhand.corpus.staging import staged
from evenhand.corpus.summary import Summary
from evenhand.fairness import assess
from evenhand.fairness.evidence import Contender, Context
from evenhand.releases.digests import model_digest
from evenhand.releases.ledger import Ledger
from evenhand.releases.root import Root
from evenhand.releases.runs import RECORD, History, Record, Run
from evenhand.releases.scored import decided_in, rows_of, scored_table
from evenhand.serving import Scorer
from evenhand.serving.engine import Outputs
from evenhand.spec.manifest import MODEL_CARD, RECIPE, TOO_LONG
from evenhand.spec.recipe import Recipe
from evenhand.spec.thresholds import Thresholds

log = logging.getLogger("evenhand")

SLICE_ROWS = 2048


@dataclass(frozen=True)
class Candidate:
    """What the Trainer hands over."""

    model: Path
    history: History
    validation: Path


def judge(
    root: Root, recipe: Recipe, trained: Candidate, test: pa.Table, summary: Summary, inputs: str
) -> Run:
    model, history = trained.model, trained.history
    ledger = Ledger(root)
    record = Record(inputs=inputs, model=model_digest(model), baseline=ledger.serving_model)
    with ExitStack() as loaded:

        def score(name: str, release: Path | str) -> tuple[Contender, Scorer, Outputs]:
            scorer = loaded.enter_context(closing(Scorer(release)))
            outputs, manifest = _score(scorer, name, test["text"]), scorer.manifest

            def score_texts(texts: list[str]) -> np.ndarray:
                return scorer.predict(texts)[manifest.main]

            contender = Contender(
                name,
                outputs[manifest.main] if manifest.flags else np.full(len(test), np.nan),
                manifest.thresholds,
                manifest.outputs,
                score_texts if manifest.flags else None,
                {task: decided_in(outputs, task) for task in manifest.choices},
            )
            return contender, scorer, outputs

        candidate, scorer, outputs = score("this run", model)
        rivals: dict[str, Contender] = {}
        serving, best, incumbent = ledger.serving, ledger.best(), recipe.gate.incumbent
        if serving:
            rivals["serving"] = score(f"version {serving.version}", root.release(serving.version))[0]
            if best and best.model != serving.model:
                rivals["best"] = score(f"version {best.version}", root.release(best.version))[0]
        elif incumbent and incumbent.model:
            rivals["incumbent"] = score("the incumbent", incumbent.model)[0]
        elif incumbent:
            thresholds = Thresholds(flag=incumbent.threshold)
            # By way of text, because the float32 that stands for a vendor's 0.7 is below a threshold of 0.7.
            scores = test[INCUMBENT].cast(pa.string()).cast(pa.float64()).to_numpy()
            rivals["incumbent"] = Contender("the incumbent", scores, thresholds)

        positives = summary.positives if recipe.main_score else None
        context = Context(
            title=recipe.name,
            data={"rows": summary.rows, "positives": positives, "splits": summary.splits},
            provenance={
                "data_digest": summary.digest,
                "encoder": recipe.encoder,
                "encoder_revision": scorer.manifest.encoder_revision,
                "model_digest": record.model,
                "baseline_digest": record.baseline,
                "signature": scorer.signature,
            },
            training=history.curves,
            notes=[*summary.notes, *history.notes],
            quote_comments=recipe.report.quote_comments,
        )
        assessment = assess(
            rows_of(test, recipe),
            candidate,
            policy=recipe.gate,
            serving=rivals.get("serving"),
            best=rivals.get("best"),
            incumbent=rivals.get("incumbent"),
            language=recipe.language,
            live_prevalence=recipe.thresholds.live_prevalence,
            context=context,
        )

    columns = {name: outputs[name] for name in scorer.manifest.columns if name != TOO_LONG}
    for role, rival in rivals.items():
        if recipe.main_score:
            columns[f"score.{role}"] = np.asarray(rival.scores)
        if recipe.main in rival.decided:
            columns[f"class.{role}"] = np.asarray(rival.decided[recipe.main].classes, object)
    run = Run(root.runs / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{record.model[:6]}")
    with staged(run.folder) as folder:
        draft = Run(folder)
        shutil.copytree(model, draft.model)
        (draft.model / MODEL_CARD).write_text(assessment.model_card(scorer.manifest), encoding="utf-8")
        as_run = yaml.safe_dump(recipe.model_dump(mode="json"), sort_keys=False, allow_unicode=True)
        (draft.model / RECIPE).write_text(as_run, encoding="utf-8")
        pq.write_table(scored_table(test, recipe, columns), draft.predictions)
        shutil.copy(trained.validation, draft.validation)
        assessment.write(folder)
        (folder / RECORD).write_text(record.model_dump_json(indent=2))
    run.mark_latest()
    return run


def _score(scorer: Scorer, name: str, texts: pa.ChunkedArray) -> Outputs:
    parts = []
    for start in range(0, len(texts) + 1, SLICE_ROWS):
        parts.append(scorer.predict(texts[start : start + SLICE_ROWS].to_pylist()))
        log.debug(
            "scoring with %s", name, extra={"progress": (min(start + SLICE_ROWS, len(texts)), len(texts))}
        )
    return {output: np.concatenate([part[output] for part in parts]) for output in parts[0]}
