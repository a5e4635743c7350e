"""Small random checkpoints as transformers saves them, and what it computes with any checkpoint."""

from pathlib import Path

import torch
import transformers as hf
from peers.timing import answer

SMALL = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4, "num_hidden_layers": 2}
# The architecture, its settings and the order of its special tokens. All three have BERT's tokenizer.
LAYOUTS = {
    "KLUE-BERT": (hf.BertForPreTraining, {}, "[PAD] [UNK] [CLS] [SEP] [MASK]"),
    "KLUE-RoBERTa": (
        hf.RobertaForMaskedLM,
        {"max_position_embeddings": 514, "type_vocab_size": 1, "layer_norm_eps": 1e-5},
        "[CLS] [PAD] [SEP] [UNK] [MASK]",
    ),
    "KoELECTRA": (hf.ElectraForPreTraining, {"embedding_size": 32}, "[PAD] [UNK] [CLS] [SEP] [MASK]"),
}


def save_random(folder: str, texts: list[str]) -> dict[str, str]:
    letters, saved = sorted(set("".join(texts)) - {" "}), {}
    for name, (architecture, settings, special) in LAYOUTS.items():
        tokens = [*special.split(), *letters, *(f"##{letter}" for letter in letters)]
        saved[name] = str(Path(folder, name))
        config = architecture.config_class(vocab_size=len(tokens), initializer_range=0.3, **SMALL, **settings)
        architecture(config).save_pretrained(saved[name])
        ids = {token: place for place, token in enumerate(tokens)}
        hf.BertTokenizer(vocab=ids, do_lower_case=False).save_pretrained(saved[name])
    return saved


def reference(names: list[str], texts: list[str]) -> list[dict]:
    found = []
    for name in names:
        batch = hf.AutoTokenizer.from_pretrained(name)(texts, padding=True, return_tensors="pt")
        real = batch["attention_mask"]
        with torch.inference_mode():
            states = hf.AutoModel.from_pretrained(name).eval()(batch["input_ids"], real)[0]
        means = (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)
        ids = [row[mask.bool()].tolist() for row, mask in zip(batch["input_ids"], real, strict=True)]
        found.append({"ids": ids, "means": means.tolist()})
    return found


if __name__ == "__main__":
    answer(save_random, reference)
