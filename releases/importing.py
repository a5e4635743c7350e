"""Turns a Hugging Face classifier into a release."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evenhand.corpus.staging import staged
from evenhand.models.checkpoint import Checkpoint, fetch
from evenhand.serving.engine import quiet
from evenhand.spec.errors import InputError
from evenhand.spec.manifest import FLAGGED, MODEL_CARD, TOO_LONG, Manifest

MAIN = "toxicity"
CARD = """\
# {name}

Imported from the Hugging Face checkpoint `{name}` (revision: {revision}), whose own card gives its
training data and licence. Its outputs are {outputs}.

Evenhand has not calibrated, audited or gated this model. `flagged` means a `toxicity` of 0.5 or more, and
text longer than {window} tokens scores the highest of its windows. Run `evenhand audit` on labelled
comments of your own before you rely on it.
"""


def import_classifier(
    name: str, folder: Path, window: int, label: str | None = None, language: str = "en"
) -> Manifest:
    """`label` is the checkpoint's name for toxicity, where that is not `toxic` or `toxicity`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Give -o a new folder.")
    checkpoint = fetch(name)
    if not checkpoint.pretrained:
        raise InputError(
            f'"{name}" has no weights. Use it as a recipe\'s `encoder`, or write ./{name} for a folder.'
        )
    checkpoint.check_length("--window", window)
    outputs, kernel, bias = _head(checkpoint, label)

    quiet()
    from evenhand.models.classifier import Classifier
    from evenhand.models.export import export
    from evenhand.models.pretrained import load_encoder
    from evenhand.models.tokenizer import load_tokenizer

    model = Classifier(load_encoder(checkpoint, "cls"), {MAIN: outputs})
    model.head(MAIN).set_weights([kernel.T, bias])
    manifest = Manifest(
        outputs=sorted(outputs, key=lambda output: output != MAIN),
        language=language,
        encoder=name,
        encoder_revision=checkpoint.revision,
        window=window,
    )
    with staged(folder) as staging:
        export(model, load_tokenizer(checkpoint), manifest, staging)
        card = CARD.format(name=name, revision=checkpoint.revision, outputs=", ".join(outputs), window=window)
        (staging / MODEL_CARD).write_text(card, encoding="utf-8")
    return manifest


def _head(
    checkpoint: Checkpoint, label: str | None
) -> tuple[list[str], NDArray[np.float32], NDArray[np.float32]]:
    """The outputs' names, and weights that give each one's probability through a sigmoid."""
    kernel, bias = (
        checkpoint.tensor(f"classifier.{p}", f"classifier.out_proj.{p}") for p in ("weight", "bias")
    )
    if kernel is None or bias is None:
        raise InputError(
            f'"{checkpoint.name}" has no classifier head. Use it as a recipe\'s `encoder` instead.'
        )
    if checkpoint.kind == "electra":
        raise InputError(
            f"\"{checkpoint.name}\" has ELECTRA's kind of head. Use it as a recipe's `encoder` instead."
        )
    config = checkpoint.config
    labels = [str(config.get("id2label", {}).get(str(i), f"LABEL_{i}")) for i in range(len(bias))]
    wanted = [label.lower()] if label else [MAIN, "toxic"]
    main = next((i for name in wanted for i, found in enumerate(labels) if found.lower() == name), None)
    if main is None:
        raise InputError(
            f'"{checkpoint.name}" has the labels {", ".join(labels)}. Name the toxic one with --label.'
        )
    if len(labels) > 1 and config.get("problem_type") != "multi_label_classification":
        if len(labels) > 2:
            raise InputError(
                f'"{checkpoint.name}" picks one of {len(labels)} classes, and only binary and multi-label '
                'classifiers can be imported. If its labels are independent, set "problem_type" in its '
                'config.json to "multi_label_classification".'
            )
        # A softmax over two classes is the sigmoid of their difference.
        return [MAIN], kernel[[main]] - kernel[[1 - main]], bias[[main]] - bias[[1 - main]]
    labels[main] = MAIN
    if len({*labels, FLAGGED, TOO_LONG}) < len(labels) + 2:
        raise InputError(
            f'"{checkpoint.name}" would have two outputs of one name. Rename one in its config.json.'
        )
    return labels, kernel, bias
