"""Finds a Hugging Face checkpoint, on the hub or on disk, and reads its description."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from evenhand.spec.errors import InputError

CONFIG, WEIGHTS = "config.json", "model.safetensors"
VOCABULARY_FILES = ["vocab.txt", "vocab.json", "merges.txt", "tokenizer.json"]
# The architectures, and how many of the first positions each leaves unused.
UNUSED_POSITIONS = {"bert": 0, "electra": 0, "roberta": 2, "xlm-roberta": 2, "mpnet": 2}
# The encoders that have no checkpoint, described as if they had.
UNTRAINED: dict[str, dict[str, Any]] = {
    "cnn": {"embedding_size": 128, "filters": 128, "spans": [1, 2, 3, 4]},
    "bilstm": {"embedding_size": 128, "units": 96, "layers": 2},
}
UNTRAINED_POSITIONS = 2048
WAY_OUT = (
    "Give the name of a BERT, RoBERTa, XLM-R, MPNet or ELECTRA checkpoint on the Hugging Face hub, "
    "or a folder that transformers' save_pretrained wrote."
)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str | None
    """The hub's commit; None for a folder."""
    morphemes: tuple[tuple[str, int], ...] = ()
    """An untrained encoder's vocabulary, once the Trainer has counted it."""

    @property
    def pretrained(self) -> bool:
        return self.name not in UNTRAINED

    @cached_property
    def config(self) -> dict[str, Any]:
        return self._json(CONFIG) if self.pretrained else UNTRAINED[self.name] | {"model_type": self.name}

    @property
    def kind(self) -> str:
        return str(self.config.get("model_type"))

    @property
    def prefix(self) -> str:
        """Of the encoder's tensors, where the checkpoint has heads too."""
        return f"{self.kind.removeprefix('xlm-')}."

    @property
    def positions(self) -> int:
        if not self.pretrained:
            return UNTRAINED_POSITIONS
        return int(self.config["max_position_embeddings"]) - UNUSED_POSITIONS[self.kind]

    @cached_property
    def tokenizer(self) -> dict[str, Any]:
        """As tokenizer.json describes it. Older checkpoints have only the files from which that is made."""
        if (self.folder / "vocab.txt").is_file():
            return {"model": {"vocab": self._lines("vocab.txt")}}
        if (self.folder / "merges.txt").is_file():
            merges = [line for line in self._lines("merges.txt") if not line.startswith("#version")]
            return {"model": {"vocab": self._json("vocab.json"), "merges": merges}}
        return self._json("tokenizer.json")

    @property
    def vocabulary(self) -> list[str]:
        """The tokens, in the order of their ids."""
        tokens = self.tokenizer["model"]["vocab"]
        if isinstance(tokens, dict):
            return sorted(tokens, key=tokens.__getitem__)
        return [token if isinstance(token, str) else token[0] for token in tokens]

    @property
    def lowercase(self) -> bool:
        settings = "tokenizer_config.json"
        return not (self.folder / settings).exists() or bool(self._json(settings).get("do_lower_case", True))

    def tensor(self, *names: str) -> NDArray[np.float32] | None:
        """The first that is there, with or without the architecture's prefix. KerasHub reads the rest."""
        with safe_open(self.folder / WEIGHTS, "np") as weights:
            stored = set(weights.keys())
            found = [key for name in names for key in (name, self.prefix + name) if key in stored]
            return np.asarray(weights.get_tensor(found[0]), np.float32) if found else None

    def check_length(self, setting: str, tokens: int) -> None:
        if tokens > self.positions:
            raise InputError(
                f'{setting} is {tokens}, and "{self.name}" reads at most {self.positions} tokens. Lower it.'
            )

    def _json(self, file: str) -> dict[str, Any]:
        return dict(json.loads((self.folder / file).read_bytes()))

    def _lines(self, file: str) -> list[str]:
        # Not splitlines(): some tokens are themselves Unicode line separators.
        return (self.folder / file).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def fetch(name: str, revision: str | None = None) -> Checkpoint:
    """Downloads what the hub cache lacks, and checks that the checkpoint is one that we can run."""
    if name in UNTRAINED:
        return Checkpoint(name, Path(), "untrained")
    described = _having(name, revision, [CONFIG])
    try:
        kind, activation = described.kind, described.config.get("hidden_act", "gelu")
        if kind not in UNUSED_POSITIONS or activation != "gelu":
            raise InputError(
                f'encoder "{name}" is of the type {kind}, with {activation} activations. {WAY_OUT}'
            )
        if described.config.get("embedding_size") not in (None, described.config.get("hidden_size")):
            raise InputError(f'encoder "{name}" has narrower embeddings than layers. Use its base size.')
        checkpoint = _having(name, described.revision, [WEIGHTS], VOCABULARY_FILES)
        if not any((checkpoint.folder / file).is_file() for file in VOCABULARY_FILES):
            raise InputError(f'encoder "{name}" lacks tokenizer.json or vocab.txt. {WAY_OUT}')
        checkpoint.tensor()
    except (json.JSONDecodeError, SafetensorError) as error:
        raise InputError(f'encoder "{name}" is damaged: {error}. Download it again.') from error
    return checkpoint


def _having(name: str, revision: str | None, files: list[str], optional: Sequence[str] = ()) -> Checkpoint:
    folder = Path(name).expanduser()
    if folder.is_dir():
        checkpoint = Checkpoint(name, folder.absolute(), None)
    else:
        # Only the weights take long enough to be worth a progress bar.
        (enable_progress_bars if sys.stderr.isatty() and WEIGHTS in files else disable_progress_bars)()
        try:
            wanted = [*files, *optional, "tokenizer_config.json"]
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
        except Exception as error:  # The hub's client raises its own, httpx's and the standard library's.
            cause = str(error).strip().splitlines()[0]
            raise InputError(f'encoder "{name}" could not be fetched: {cause}\n{WAY_OUT}') from error
        checkpoint = Checkpoint(name, folder, folder.name)
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise InputError(f'encoder "{name}" lacks {" and ".join(missing)}. {WAY_OUT}')
    return checkpoint
