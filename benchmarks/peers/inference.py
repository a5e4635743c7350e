"""A Hugging Face classifier under PyTorch and OpenVINO, from raw text to scores."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import openvino as ov
import torch
from peers.timing import CORES, answer, latency, rates, seconds
from transformers import AutoModelForSequenceClassification, AutoTokenizer

DETOXIFY_BATCH = 32
POSITIONS = 512
# A batch's tokens, padding included. With 1, each comment goes alone.
BUDGETS = (1, 256, 512, 1024)
# A comment shorter than this share of its batch's longest starts a new batch.
LEAST_FILL = 0.9
INPUTS = ("input_ids", "attention_mask")
OPENVINO_TYPES = {"float32": "f32", "bfloat16": "bf16"}


def load_tokenizer(checkpoint: str):
    return AutoTokenizer.from_pretrained(checkpoint, model_max_length=POSITIONS)


class Probabilities(torch.nn.Module):
    def __init__(self, checkpoint: str, precision: str = "float32") -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(checkpoint, dtype=precision)
        self.eval()

    def forward(self, input_ids, attention_mask):
        return self.model(input_ids=input_ids, attention_mask=attention_mask).logits.float().sigmoid()


def score_sorted(tokenizer, engine, budget: int, texts: list[str]) -> np.ndarray:
    """Longest first, in batches with little padding. `engine` maps a list of batches to their scores."""
    ids = tokenizer(texts, truncation=True)["input_ids"]
    order = np.argsort([-len(row) for row in ids], kind="stable")
    batches = []
    for row in (ids[index] for index in order):
        width = len(batches[-1][0]) if batches else np.inf
        if len(row) < LEAST_FILL * width or (len(batches[-1]) + 1) * width > budget:
            batches.append([])
        batches[-1].append(row)
    padded = (tokenizer.pad({"input_ids": batch}, return_tensors="np") for batch in batches)
    return np.concatenate(engine([[batch[name] for name in INPUTS] for batch in padded]))[np.argsort(order)]


def torch_engine(model: Probabilities, streams: int):
    pool = ThreadPoolExecutor(streams)

    @torch.inference_mode()
    def run(batch):
        torch.set_num_threads(CORES // streams)
        return model(*map(torch.from_numpy, batch)).numpy()

    return lambda batches: list((pool.map if streams > 1 else map)(run, batches))


def openvino_engine(model: str, precision: str, streams: int):
    settings = {
        "PERFORMANCE_HINT": "THROUGHPUT" if streams > 1 else "LATENCY",
        "NUM_STREAMS": str(streams),
        "INFERENCE_PRECISION_HINT": OPENVINO_TYPES[precision],
    }
    queue = ov.AsyncInferQueue(ov.Core().compile_model(model, "CPU", settings))
    results = {}
    queue.set_callback(lambda request, at: results.update({at: request.get_output_tensor().data.copy()}))

    def run(batches):
        for at, batch in enumerate(batches):
            queue.start_async(batch, at)
        queue.wait_all()
        return [results.pop(at) for at in range(len(batches))]

    return run


def tuned(checkpoint: str, make_engine, tuning: list[str], sets: dict, singles: list[str]) -> dict:
    """Finds the fastest streams and batch size on other comments, and times that."""
    tokenizer = load_tokenizer(checkpoint)
    engines = {streams: make_engine(streams) for streams in {1, CORES}}
    layouts = {
        (streams, budget): partial(score_sorted, tokenizer, engine, budget)
        for streams, engine in engines.items()
        for budget in BUDGETS
    }
    best = min(layouts, key=lambda layout: min(seconds(layouts[layout], tuning) for _ in range(2)))
    layouts[best](tuning)
    return rates(layouts[best], sets) | {
        "latency": latency(layouts[1, 1], singles),
        "layout": f"{best[0]} x {CORES // best[0]} threads, "
        + (f"{best[1]} tokens a batch" if best[1] > 1 else "no batching"),
    }


def pytorch(checkpoint: str, precision: str, **comments) -> dict:
    return tuned(checkpoint, partial(torch_engine, Probabilities(checkpoint, precision)), **comments)


def openvino(checkpoint: str, model: str, precision: str, **comments) -> dict:
    return tuned(checkpoint, partial(openvino_engine, model, precision), **comments)


def detoxify(checkpoint: str, tuning: list[str], sets: dict, singles: list[str]) -> dict:
    """`Detoxify.predict` pads whatever list it gets into one batch, so its users call it on slices."""
    tokenizer, model = load_tokenizer(checkpoint), Probabilities(checkpoint)
    torch.set_num_threads(CORES)

    @torch.no_grad()
    def score(texts):
        slices = (texts[at : at + DETOXIFY_BATCH] for at in range(0, len(texts), DETOXIFY_BATCH))
        batches = (tokenizer(part, return_tensors="pt", truncation=True, padding=True) for part in slices)
        return torch.cat([model(*(batch[name] for name in INPUTS)) for batch in batches]).numpy()

    score(tuning[:8])
    layout = f"1 x {CORES} threads, {DETOXIFY_BATCH} comments a batch"
    return rates(score, sets) | {"latency": latency(score, singles), "layout": layout}


def reference(checkpoint: str, texts: list[str]) -> list:
    engine = torch_engine(Probabilities(checkpoint), CORES)
    return score_sorted(load_tokenizer(checkpoint), engine, BUDGETS[-1], texts).tolist()


def convert(checkpoint: str, folder: str, calibration: list[str]) -> None:
    """Writes float.xml and int8.xml, the latter by NNCF's static quantisation for transformers."""
    import nncf

    tokenizer = load_tokenizer(checkpoint)
    example = tokenizer(
        ["Short.", "Longer, so that the trace sees padding."], padding=True, return_tensors="pt"
    )
    model = ov.convert_model(Probabilities(checkpoint), example_input=tuple(example[name] for name in INPUTS))
    ov.save_model(model, Path(folder, "float.xml"), compress_to_fp16=False)
    encoded = (tokenizer(text, truncation=True, return_tensors="np") for text in calibration)
    rows = nncf.Dataset([{name: row[name] for name in INPUTS} for row in encoded])
    quantised = nncf.quantize(
        model, rows, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(calibration)
    )
    ov.save_model(quantised, Path(folder, "int8.xml"), compress_to_fp16=False)


if __name__ == "__main__":
    answer(detoxify, pytorch, openvino, reference, convert)
