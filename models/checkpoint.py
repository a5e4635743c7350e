"""Finds a Hugging Face checkpoint, on the hub or on disk, and reads its description."""

import json
import sys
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
VOCABULARY_FILES = {"bert": ["vocab.txt"], "roberta": ["vocab.json", "merges.txt"]}
WAY_OUT = "Give the name of a BERT or RoBERTa checkpoint on the Hugging Face hub, or a folder that holds one."


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str | None
    """The hub's commit; None for a folder."""

    @cached_property
    def config(self) -> dict[str, Any]:
        return self._json(CONFIG)

    @property
    def kind(self) -> str:
        return str(self.config.get("model_type"))

    @property
    def vocabulary(self) -> list[str]:
        """The tokens, in the order of their ids."""
        if self.kind == "bert":
            return self._lines("vocab.txt")
        ids = self._json("vocab.json")
        return sorted(ids, key=ids.__getitem__)

    @property
    def merges(self) -> list[tuple[str, str]]:
        pairs = (line.partition(" ") for line in self._lines("merges.txt") if not line.startswith("#version"))
        return [(left, right) for left, _, right in pairs]

    @property
    def lowercase(self) -> bool:
        settings = "tokenizer_config.json"
        return not (self.folder / settings).exists() or bool(self._json(settings).get("do_lower_case", True))

    def tensor(self, *names: str) -> NDArray[np.float32] | None:
        """The first that is there, with or without the architecture's prefix. KerasHub reads the rest."""
        with safe_open(self.folder / WEIGHTS, "np") as weights:
            stored = set(weights.keys())
            found = [key for name in names for key in (name, f"{self.kind}.{name}") if key in stored]
            return np.asarray(weights.get_tensor(found[0]), np.float32) if found else None

    def check_length(self, setting: str, tokens: int) -> None:
        # RoBERTa's first two positions are reserved.
        if tokens > (limit := self.config["max_position_embeddings"] - 2 * (self.kind == "roberta")):
            raise InputError(
                f'{setting} is {tokens}, and "{self.name}" reads at most {limit} tokens. Lower it.'
            )

    def _json(self, file: str) -> dict[str, Any]:
        return dict(json.loads((self.folder / file).read_bytes()))

    def _lines(self, file: str) -> list[str]:
        # Not splitlines(): some tokens are themselves Unicode line separators.
        return (self.folder / file).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def fetch(name: str, revision: str | None = None) -> Checkpoint:
    """Downloads what the hub cache lacks, and checks that the checkpoint is one that we can run."""
    described = _having(name, revision, [CONFIG])
    try:
        kind, activation = described.kind, described.config.get("hidden_act", "gelu")
        if kind not in VOCABULARY_FILES or activation != "gelu":
            raise InputError(
                f'encoder "{name}" is of the type {kind}, with {activation} activations. {WAY_OUT}'
            )
        checkpoint = _having(name, described.revision, [WEIGHTS, *VOCABULARY_FILES[kind]])
        checkpoint.tensor()
    except (json.JSONDecodeError, SafetensorError) as error:
        raise InputError(f'encoder "{name}" is damaged: {error}. Download it again.') from error
    return checkpoint


def _having(name: str, revision: str | None, files: list[str]) -> Checkpoint:
    folder = Path(name).expanduser()
    if folder.is_dir():
        checkpoint = Checkpoint(name, folder.absolute(), None)
    else:
        # Only the weights take long enough to be worth a progress bar.
        (enable_progress_bars if sys.stderr.isatty() and WEIGHTS in files else disable_progress_bars)()
        try:
            wanted = [*files, "tokenizer_config.json"]
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
        except Exception as error:  # The hub's client raises its own, httpx's and the standard library's.
            cause = str(error).strip().splitlines()[0]
            raise InputError(f'encoder "{name}" could not be fetched: {cause}\n{WAY_OUT}') from error
        checkpoint = Checkpoint(name, folder, folder.name)
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise InputError(f'encoder "{name}" lacks {" and ".join(missing)}. {WAY_OUT}')
    return checkpoint
