import json
from pathlib import Path

import numpy as np
import pytest
import tokenizers
from huggingface_hub import hf_hub_download
from safetensors.numpy import save_file
from scipy.special import erf, expit, softmax

from evenhand.releases.importing import import_classifier
from evenhand.serving import Scorer
from evenhand.spec.errors import InputError

WIDTH, HEADS = 16, 2
SOURCES = {
    "bert": ("google-bert/bert-base-uncased", ["vocab.txt"], "bert.pooler.dense", "classifier"),
    "roberta": (
        "FacebookAI/roberta-base",
        ["vocab.json", "merges.txt"],
        "classifier.dense",
        "classifier.out_proj",
    ),
}


def random_classifier(folder, kind, labels, **extra):
    """Saves a one-layer checkpoint as transformers lays it out, and returns its logits in NumPy."""
    source, files, pooler, head = SOURCES[kind]
    for file in files:
        (folder / file).symlink_to(hf_hub_download(source, file))
    config = json.loads(Path(hf_hub_download(source, "config.json")).read_text())
    config |= {
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_hidden_layers": 1,
    }
    (folder / "config.json").write_text(json.dumps(config | {"id2label": dict(enumerate(labels)), **extra}))
    layer, embeddings = f"{kind}.encoder.layer.0", f"{kind}.embeddings"
    parts = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    shapes = {f"{layer}.{part}": (WIDTH, WIDTH) for part in [*parts, "intermediate.dense", "output.dense"]}
    shapes |= {
        f"{p}.LayerNorm": (WIDTH,) for p in (embeddings, f"{layer}.attention.output", f"{layer}.output")
    }
    shapes |= {pooler: (WIDTH, WIDTH), head: (len(labels), WIDTH)}
    sizes = {"word": "vocab_size", "position": "max_position_embeddings", "token_type": "type_vocab_size"}
    shapes |= {f"{embeddings}.{name}_embeddings": (config[size], WIDTH) for name, size in sizes.items()}
    random = np.random.default_rng(0)
    w = {f"{name}.weight": random.normal(0, 0.5, shape).astype("f") for name, shape in shapes.items()}
    w |= {f"{n}.bias": random.normal(0, 0.1, s[0]).astype("f") for n, s in shapes.items() if "_emb" not in n}
    save_file(w, folder / "model.safetensors")
    tokenizer = tokenizers.Tokenizer.from_file(hf_hub_download(source, "tokenizer.json")).compile()

    def dense(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + config["layer_norm_eps"])
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    def logits(text):
        ids = list(tokenizer.encode_batch([text])[0].ids)
        rows = {"word": ids, "position": np.arange(len(ids)) + 2 * (kind == "roberta"), "token_type": [0]}
        x = norm(
            sum(w[f"{embeddings}.{name}_embeddings.weight"][row] for name, row in rows.items()), embeddings
        )
        q, k, v = (dense(x, f"{layer}.{part}").reshape(len(ids), HEADS, -1) for part in parts[:3])
        weights = softmax(np.einsum("qhd,khd->hqk", q, k) / np.sqrt(WIDTH / HEADS), -1)
        attended = np.einsum("hqk,khd->qhd", weights, v).reshape(x.shape)
        x = norm(x + dense(attended, f"{layer}.{parts[3]}"), f"{layer}.attention.output")
        inner = dense(x, f"{layer}.intermediate.dense")
        x = norm(x + dense(inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
        return dense(np.tanh(dense(x[0], pooler)), head)

    return logits


TEXTS = ["I am a gay man.", "What a Stupid  thing to say!", ""]


def test_a_multi_label_bert_keeps_its_scores_and_toxic_becomes_toxicity(tmp_path):
    logits = random_classifier(
        tmp_path, "bert", ["insult", "toxic"], problem_type="multi_label_classification"
    )
    assert import_classifier(str(tmp_path), tmp_path / "out", 128).outputs == ["toxicity", "insult"]
    scored = Scorer(tmp_path / "out", "float32").score(TEXTS)
    np.testing.assert_allclose(scored[["insult", "toxicity"]], expit(list(map(logits, TEXTS))), atol=1e-5)
    with pytest.raises(InputError, match="not empty"):
        import_classifier(str(tmp_path), tmp_path / "out", 128)


def test_a_two_class_roberta_gives_its_softmax(tmp_path):
    logits = random_classifier(tmp_path, "roberta", ["fine", "Offensive"])
    with pytest.raises(InputError, match="fine, Offensive. Name the toxic one with --label"):  # noqa: RUF043
        import_classifier(str(tmp_path), tmp_path / "out", 128)
    import_classifier(str(tmp_path), tmp_path / "out", 128, label="offensive")
    scored = Scorer(tmp_path / "out", "float32").score(TEXTS)
    np.testing.assert_allclose(scored["toxicity"], softmax(list(map(logits, TEXTS)), 1)[:, 1], atol=1e-5)


def test_a_checkpoint_without_a_head_is_refused(tiny_bert, tmp_path):
    with pytest.raises(InputError, match="no classifier head"):
        import_classifier(tiny_bert.name, tmp_path / "out", 128)
    assert not list(tmp_path.iterdir())
