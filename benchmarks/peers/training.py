"""Tuned PyTorch training, on the batches and learning rates that our side used."""

import json
from pathlib import Path

import torch
from peers.timing import CORES, answer, passes, seconds
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel


class Classifier(torch.nn.Module):
    def __init__(self, checkpoint: str, dropout: float, precision: str) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            checkpoint,
            add_pooling_layer=False,
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=dropout,
        )
        self.dropout, self.head = (
            torch.nn.Dropout(dropout),
            torch.nn.Linear(self.encoder.config.hidden_size, 1),
        )
        torch.nn.init.trunc_normal_(self.head.weight, std=0.02, a=-0.04, b=0.04)
        torch.nn.init.zeros_(self.head.bias)
        self.bfloat16_products = precision == "bfloat16"

    def forward(self, rows: list[torch.Tensor]) -> torch.Tensor:
        ids, lengths = pad_sequence(rows, batch_first=True), torch.tensor([len(row) for row in rows])
        real = torch.arange(ids.shape[1]) < lengths[:, None]
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16_products):
            states = self.encoder(input_ids=ids, attention_mask=real.long()).last_hidden_state
        return self.head(self.dropout((states * real[..., None]).sum(1) / lengths[:, None]))[:, 0]


def choose_attention(model: Classifier, rows: list[torch.Tensor]) -> str:
    """Dropout sends `sdpa` down a slow path on a CPU, so the default is not always the faster."""

    def cost(kind: str) -> float:
        model.encoder.set_attn_implementation(kind)
        return min(seconds(lambda: model(rows).sum().backward()) for _ in range(2))

    model.encoder.set_attn_implementation(kind := min(("sdpa", "eager"), key=cost))
    model.zero_grad()
    return kind


def train(checkpoint: str, settings: dict, plan: str, repeats: int, seed: int) -> dict:
    torch.manual_seed(seed)
    torch.set_num_threads(CORES)
    plan = json.loads(Path(plan).read_bytes())
    tokens, labels = [torch.tensor(row) for row in plan["train"]], torch.tensor(plan["labels"])
    model = Classifier(checkpoint, settings["dropout"], plan["precision"]).train()
    widths = sorted((rows for rows, _ in plan["steps"]), key=lambda rows: len(tokens[rows[-1]]))
    attention = choose_attention(model, [tokens[row] for row in widths[len(widths) // 2]])
    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": settings["weight_decay"]},
        {"params": [p for p in model.parameters() if p.ndim == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, eps=settings["epsilon"], fused=True)

    def step(rows: list[int], rate: float) -> None:
        for group in optimizer.param_groups:
            group["lr"] = rate
        binary_cross_entropy_with_logits(model([tokens[row] for row in rows]), labels[rows]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()

    spent = passes(step, plan["steps"], repeats)
    model.eval()
    with torch.inference_mode():
        logits = [model([torch.tensor(row) for row in batch]).tolist() for batch in plan["validation"]]
    return {
        "seconds": spent,
        "logits": [value for batch in logits for value in batch],
        "attention": attention,
    }


if __name__ == "__main__":
    answer(train)
