"""Which split a comment belongs to.

Frozen: any change here moves rows between splits, so that the gate would test the serving model on its own
training rows. That is also why this normaliser shares nothing with the tokenizer's.
"""

import hashlib
import html
import re
import string
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from evenhand.spec.data import Fold

Hashes = NDArray[np.uint64]
TRAIN, VALIDATION, TEST = range(3)

_LINKS = re.compile(r"https?://\S+")
_HANDLES = re.compile(r"(?:\brt )?@\w+")
_SYMBOLS = re.compile(r"[^\x00-\x7f\w]")
_PUNCTUATION = bytes(code for code in range(128) if chr(code) not in string.ascii_lowercase + string.digits)


def normalise(text: str) -> bytes:
    """A comment's letters and digits, without case, accents, links or @handles."""
    plain = html.unescape(text)
    plain = plain.lower() if plain.isascii() else unicodedata.normalize("NFKD", plain).casefold()
    words = _LINKS.sub("", plain) if "://" in plain else plain
    words = _HANDLES.sub("", words) if "@" in words else words
    words = words if words.isascii() else _SYMBOLS.sub("", words)
    # Comments of nothing but emoji or links would otherwise all be one comment.
    return words.encode().translate(None, _PUNCTUATION) or "".join(plain.split()).encode()


def text_hashes(texts: Iterable[str]) -> Hashes:
    digests = [hashlib.blake2b(normalise(text), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), dtype=">u8").astype(np.uint64)


def hashed_splits(hashes: Hashes, validation_share: float, test_share: float) -> NDArray[np.int8]:
    """Indices into SPLITS. Test and validation grow from opposite ends, so neither moves the other."""
    place = hashes / 2.0**64
    chosen = np.select([place < test_share, place >= 1 - validation_share], [TEST, VALIDATION], TRAIN)
    return chosen.astype(np.int8)


def refolded(hashes: Hashes, chosen: NDArray[np.int8], fold: Fold) -> NDArray[np.int8]:
    """Train and validation drawn afresh. Without a salt, the draw would echo the one that chose test."""
    salt = (0 if fold.of else fold.number).to_bytes(8, "big")
    digests = [
        hashlib.blake2b(number.to_bytes(8, "big"), digest_size=8, salt=salt).digest()
        for number in hashes.tolist()
    ]
    salted = np.frombuffer(b"".join(digests), dtype=">u8")
    if fold.of:
        held_out = salted % np.uint64(fold.of) == fold.number - 1
    else:
        held_out = salted / 2.0**64 < fold.validation_share
    return np.select([chosen == TEST, held_out], [TEST, VALIDATION], TRAIN).astype(np.int8)


def among(hashes: Hashes, ordered: Hashes) -> NDArray[np.bool_]:
    """`np.isin` for a sorted second array, which is not sorted again for each batch."""
    return np.asarray(np.searchsorted(ordered, hashes, "right") > np.searchsorted(ordered, hashes, "left"))
