"""An encoder for the comments' language and this machine, and how long it will train."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.spec.training import Training


@dataclass(frozen=True)
class Encoder:
    name: str
    learning_rate: float
    rate: float
    """Training examples a second on RATE_CORES cores with bfloat16, for comments of RATE_TOKENS tokens."""
    examples: int
    """How many examples it should see. A smaller file gets more epochs."""


RATE_CORES, RATE_TOKENS = 2, 87
SMALL = Encoder("sentence-transformers/all-MiniLM-L6-v2", 1e-4, rate=50, examples=20_000)
TINY = Encoder("google/bert_uncased_L-2_H-128_A-2", 3e-4, rate=700, examples=60_000)
MULTILINGUAL = Encoder("google-bert/bert-base-multilingual-cased", 3e-5, rate=9, examples=20_000)
KOREAN = Encoder("cnn", 1e-3, rate=1000, examples=90_000)
# Chosen only with a GPU, for which there is no measured rate.
BASE = Encoder("google-bert/bert-base-uncased", 2e-5, rate=0, examples=60_000)

MOST_EPOCHS = 5
PATIENCE_SECONDS = 2 * 3600
USEFUL_CORES = 8
BYTES_A_TOKEN = 4.4

UNDETERMINED = "und"
SCRIPTS = {"ko": "[가-힣ㄱ-ㅣ\u1100-\u11ff]", "ja": "[ぁ-ヿ]", "zh": "[一-鿿]"}
COMMON_WORDS = {
    "en": "the and you is are of to that this it for with not have i a",
    "es": "que el los las por una es y con para pero muy eres",
    "fr": "le les et est une des pas vous je pour dans tu",
    "de": "und der das ist nicht ich ein eine du sie mit zu",
    "pt": "que não uma os em você para com muito é",
    "it": "che il di non è sono una per sei questo",
    "nl": "het een van niet ik dat en je zijn",
    "id": "yang dan itu ini tidak dengan kamu ada",
}


def language_of(texts: Sequence[str]) -> str:
    """An ISO 639 code, or `und`. All that hangs on it is English or not, and the term list."""
    texts = [re.sub(r"https?://\S+|@\w+", "", text[:300]).lower() for text in texts]

    def share(letter: str) -> float:
        return sum(bool(re.search(letter, text)) for text in texts) / len(texts)

    for language, script in SCRIPTS.items():
        if share(script) > 0.3:
            return language
    words = Counter(re.findall(r"\w+", " ".join(texts)))
    best = max(COMMON_WORDS, key=lambda language: sum(words[word] for word in COMMON_WORDS[language].split()))
    foreign = share(r"[^\W\x00-\x7f]") if best == "en" else share(r"[^\W\x00-\u024f]")
    return UNDETERMINED if foreign > 0.3 else best


def has_gpu() -> bool:
    # TensorFlow takes seconds to import, so it is asked only where there is a driver.
    if not any(Path(device).exists() for device in ("/dev/nvidiactl", "/dev/dxg")):
        return False
    import tensorflow as tf

    return bool(tf.config.list_physical_devices("GPU"))


@dataclass(frozen=True)
class Plan:
    encoder: Encoder
    epochs: int
    seconds: float | None
    """Of training alone. None with a GPU."""


def plan(language: str, rows: int, texts: Sequence[str], *, gpu: bool, cores: int) -> Plan:
    """For `rows` training rows, of which `texts` are a sample."""
    lengths = [min(2 + len(text.encode()) / BYTES_A_TOKEN, Training().max_length) for text in texts]
    work = rows * sum(lengths) / len(lengths) / RATE_TOKENS * RATE_CORES / min(cores, USEFUL_CORES)

    def with_encoder(encoder: Encoder) -> Plan:
        epochs = min(max(round(encoder.examples / rows), 1), MOST_EPOCHS)
        return Plan(encoder, epochs, None if gpu else epochs * work / encoder.rate)

    if language == "ko" and not gpu and cores < USEFUL_CORES:
        return with_encoder(KOREAN)
    if language != "en":
        return with_encoder(MULTILINGUAL)
    if gpu:
        return with_encoder(BASE)
    return with_encoder(SMALL if work / SMALL.rate <= PATIENCE_SECONDS else TINY)
