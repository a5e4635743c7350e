"""Adapts an encoder to a team's comments, and keeps the result for later runs."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import tensorflow as tf

from evenhand.corpus.splits import Hashes, among, text_hashes
from evenhand.corpus.staging import staged
from evenhand.models.checkpoint import Checkpoint
from evenhand.models.dataset import Dataset, Targets, spool_tokens
from evenhand.models.encoder import Encoder
from evenhand.models.pretrained import load_transformer
from evenhand.models.pretraining import Pretraining, PretrainingStep
from evenhand.models.schedule import Schedule
from evenhand.models.sentence_pairs import SentencePairs
from evenhand.models.tokenizer import load_tokenizer
from evenhand.models.training import train
from evenhand.releases.digests import digest
from evenhand.releases.root import SPOOL
from evenhand.spec.training import Training

log = logging.getLogger("evenhand")

WEIGHTS, SEEN, NOTES, USED = "encoder.npz", "seen.npy", "notes.txt", "used"


def adapt(
    checkpoint: Checkpoint,
    settings: Training,
    refresh: float,
    texts: Iterable[list[str]],
    held_out: Hashes,
    validation: list[str],
    store: Path,
) -> Path:
    """A folder under `store` with the adapted weights. No text in `held_out` has been, or is, trained on."""
    tokenizer, hashes = load_tokenizer(checkpoint), []

    def tokenised() -> Iterator[tf.RaggedTensor]:
        for batch in texts:
            found = text_hashes(batch)
            allowed = ~among(found, held_out)
            hashes.append(found[allowed])
            yield tokenizer(tf.boolean_mask(tf.constant(batch, tf.string), allowed))

    store.mkdir(parents=True, exist_ok=True)
    tokens, bounds = spool_tokens(tokenised(), store / SPOOL)
    wanted = np.concatenate(hashes)
    for file in sorted(store.glob(f"adapted-*/{SEEN}"), key=lambda file: file.stat().st_mtime, reverse=True):
        folder, seen = file.parent, np.load(file)
        if not among(held_out, seen).any() and (new := np.mean(~among(wanted, seen))) <= refresh:
            log.info(
                "Reusing the encoder that an earlier run adapted: %.0f%% of the texts are new to it.",
                100 * new,
            )
            (folder / USED).write_text(datetime.now(UTC).isoformat())  # So that pruning spares it.
            return folder

    every_row = Targets(np.zeros((len(wanted), 1), np.float32), np.ones(len(wanted), np.float32))
    dataset = Dataset(tokens, bounds, tokenizer.first, tokenizer.last, {"text": every_row})
    model = Pretraining(load_transformer(checkpoint, "cls", settings.dropout), checkpoint)
    notes = [
        f'"{checkpoint.name}" has no {head} head, so adaptation starts a fresh one.'
        for head in model.fresh_heads
    ]
    for note in notes:
        log.warning(note)
    step = PretrainingStep(model, SentencePairs(tokenizer, settings.max_length), settings)
    unseen = list(tokenizer(tf.constant(validation, tf.string)).numpy())
    before = step.masked_word_loss(unseen) if unseen else None
    key = digest(dataset.digest())
    train(step, dataset, Schedule(dataset, (), settings, seed=0), store / f"checkpoints-{key}")
    if unseen:
        after = step.masked_word_loss(unseen)
        notes.append(
            f"Adaptation took the masked-word loss on validation text from {before:.3f} to {after:.3f}."
        )
        log.info(notes[-1])
    shutil.rmtree(store / f"adapted-{key}", ignore_errors=True)  # Half of one, from a bucket.
    with staged(store / f"adapted-{key}") as folder:
        folder.mkdir()
        np.savez(folder / WEIGHTS, *model.encoder.get_weights())
        np.save(folder / SEEN, np.unique(wanted))
        (folder / NOTES).write_text("\n".join(notes), encoding="utf-8")
    shutil.rmtree(store / f"checkpoints-{key}")
    return store / f"adapted-{key}"


def restore(encoder: Encoder, adapted: Path) -> list[str]:
    """Gives an encoder the adapted weights, and returns what adaptation has to tell the report."""
    with np.load(adapted / WEIGHTS) as stored:
        # The pooler comes last, and an encoder that pools by the mean has none.
        for weight, name in zip(encoder.weights, stored.files, strict=False):
            weight.assign(stored[name])
    return (adapted / NOTES).read_text(encoding="utf-8").splitlines()
