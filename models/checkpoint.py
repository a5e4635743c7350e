"""Finds a Hugging Face checkpoint, on the hub or on disk, and reads its description."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.utils.tqdm import disable_progress_bars

from evenhand.spec.errors import InputError

WEIGHTS = "model.safetensors"
REQUIRED = ["config.json", "vocab.txt", WEIGHTS]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str | None
    """The hub's commit; None for a folder."""

    @property
    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_bytes()))

    @property
    def vocabulary(self) -> list[str]:
        # Not splitlines(): some tokens are themselves Unicode line separators.
        return (self.folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")

    @property
    def lowercase(self) -> bool:
        settings = self.folder / "tokenizer_config.json"
        return not settings.exists() or bool(json.loads(settings.read_bytes()).get("do_lower_case", True))

    def check_length(self, setting: str, tokens: int) -> None:
        if tokens > (limit := self.config["max_position_embeddings"]):
            raise InputError(
                f'{setting} is {tokens}, and "{self.name}" reads at most {limit} tokens. Lower it.'
            )


def fetch(name: str, revision: str | None = None) -> Checkpoint:
    """Downloads what the hub cache lacks, and checks that the checkpoint is one that we can run."""
    way_out = "Give a BERT checkpoint's name on the Hugging Face hub, or a folder that holds one."
    folder = Path(name).expanduser()
    if folder.is_dir():
        checkpoint = Checkpoint(name, folder.absolute(), None)
    else:
        if not sys.stderr.isatty():
            disable_progress_bars()
        try:
            files = [*REQUIRED, "tokenizer_config.json"]
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=files))
        except Exception as error:  # The hub's client raises its own, httpx's and the standard library's.
            cause = str(error).strip().splitlines()[0]
            raise InputError(f'encoder "{name}" could not be fetched: {cause}\n{way_out}') from error
        checkpoint = Checkpoint(name, folder, folder.name)
    if (folder / "config.json").is_file():
        kind = checkpoint.config.get("model_type"), checkpoint.config.get("hidden_act", "gelu")
        if kind != ("bert", "gelu"):
            raise InputError(f'encoder "{name}" is a {kind[0]} model with {kind[1]} activations. {way_out}')
    if missing := [file for file in REQUIRED if not (folder / file).is_file()]:
        raise InputError(f'encoder "{name}" lacks {" and ".join(missing)}. {way_out}')
    return checkpoint
