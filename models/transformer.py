"""BERT's one forward pass, for training and for export. Its dense layers see only the real tokens."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import keras
import tensorflow as tf

from evenhand.models import kernels
from evenhand.models.encoder import Affine, Encoder
from evenhand.models.packing import NARROW_TRAINING, SCORING, TRAINING, Heads, Packing
from evenhand.spec.runtime import Precision

Pooling = Literal["cls", "mean"]


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    layers: int
    heads: int
    width: int
    inner_width: int
    epsilon: float = 1e-12


@dataclass(frozen=True)
class Arithmetic:
    dtype: tf.DType = field(default_factory=lambda: tf.float32)
    copies: Mapping[int, Any] = field(default_factory=dict)
    """What to read in place of a weight, by its id."""


class Block(keras.layers.Layer):  # type: ignore[misc]
    """The weights of one transformer layer."""

    def __init__(self, width: int, inner_width: int, name: str) -> None:
        super().__init__(name=name)
        self.query, self.key, self.value, self.attended = (
            Affine(width, width, name=part) for part in ("query", "key", "value", "attended")
        )
        self.attention_norm = Affine(width, name="attention_norm")
        self.widen = Affine(width, inner_width, name="widen")
        self.narrow = Affine(inner_width, width, name="narrow")
        self.output_norm = Affine(width, name="output_norm")
        self.built = True


class Transformer(Encoder):
    def __init__(
        self, shape: Shape, pooling: Pooling, dropout: float = 0.0, seed: int = 0, distance_biases: Any = None
    ) -> None:
        """`distance_biases`, [heads, distances centred on 0], are added to attention and are not trained."""
        super().__init__(shape.vocabulary, shape.width, shape.width, dropout, seed)
        self.distance_biases = distance_biases
        self.shape = shape
        self.arithmetic = Arithmetic()
        self.positions = self.add_weight(
            shape=(shape.positions, shape.width), initializer="zeros", name="positions"
        )
        self.segments = self.add_weight(shape=(2, shape.width), initializer="zeros", name="segments")
        self.embedding_norm = Affine(shape.width, name="embedding_norm")
        self.blocks = [Block(shape.width, shape.inner_width, f"block_{i}") for i in range(shape.layers)]
        self.pooler = Affine(shape.width, shape.width, name="pooler") if pooling == "cls" else None

    @contextmanager
    def computing(self, precision: Precision, final: bool = False) -> Iterator[list[tf.Variable]]:
        """`final` weights are read from copies that need no cast, and their vectors become constants."""
        dtype = tf.as_dtype(precision)
        copies: dict[int, Any] = {}
        layers: list[keras.layers.Layer] = [self.embedding_norm, *self.blocks] if final else []
        for weight in (weight for layer in layers for weight in layer.weights):
            if weight.ndim == 1:
                copies[id(weight)] = weight.numpy().astype(dtype.as_numpy_dtype)
            elif dtype != tf.float32:
                copies[id(weight)] = tf.Variable(tf.cast(weight.value, dtype), trainable=False)
        self.arithmetic = Arithmetic(dtype, copies)
        try:
            yield [copy for copy in copies.values() if isinstance(copy, tf.Variable)]
        finally:
            self.arithmetic = Arithmetic()

    def heights(self) -> dict[int, float]:
        embeddings = [self.tokens, self.positions, self.segments, *self.embedding_norm.weights]
        levels = [embeddings, *(block.weights for block in self.blocks)]
        return {id(weight): i / len(self.blocks) for i, level in enumerate(levels) for weight in level}

    def call(self, token_ids: tf.Tensor, lengths: tf.Tensor, training: bool = False) -> tf.Tensor:
        run = Pass(self, lengths, training)
        x = run.embed(token_ids)
        if self.pooler is None:
            for block in self.blocks:
                x = run.block(block, x)
            sequence = tf.where(run.packing.live, run.packing.sequence, -1)
            sums = tf.math.unsorted_segment_sum(tf.cast(x, tf.float32), sequence, tf.size(lengths))
            return sums / tf.cast(lengths, tf.float32)[:, None]
        for block in self.blocks:
            x = run.block(block, x, first_only=block is self.blocks[-1])
        return tf.tanh(self.pooler.dense(tf.cast(x, tf.float32)))


class Pass:
    """One batch on its way through an encoder."""

    def __init__(self, encoder: Transformer, lengths: tf.Tensor, training: bool) -> None:
        self.encoder, self.training = encoder, training
        self.dtype = encoder.arithmetic.dtype
        rounding = NARROW_TRAINING if encoder.shape.width <= 256 else TRAINING
        self.packing = Packing.of(lengths, rounding if training else SCORING)
        self.head_size = encoder.shape.width // encoder.shape.heads
        self.heads = Heads(self.packing, encoder.shape.heads, self.head_size, training)
        self.mask = tf.where(self.packing.real, 0.0, -1e9)[:, None, None, :]
        if encoder.distance_biases is not None:
            place, farthest = tf.range(tf.shape(self.mask)[-1]), encoder.distance_biases.shape[1] // 2
            after = tf.clip_by_value(place - place[:, None], -farthest, farthest)
            self.mask += tf.gather(encoder.distance_biases, after + farthest, axis=1)
        self.seeds: list[tf.Tensor] = []
        if training:
            drawn = keras.random.randint([3 * len(encoder.blocks) + 1], 0, 2**31 - 1, seed=encoder.seeds)
            self.seeds = tf.unstack(tf.cast(drawn, tf.uint32))

    def embed(self, token_ids: tf.Tensor, second_from: tf.Tensor | None = None) -> tf.Tensor:
        """`second_from` is the position at which each sequence's second segment starts."""
        encoder, packing = self.encoder, self.packing
        position = tf.where(packing.live, packing.position, 0)
        ids = tf.gather_nd(token_ids, tf.stack([packing.sequence, position], 1))
        x = tf.gather(encoder.tokens.value, ids) + tf.gather(encoder.positions.value, position)
        segment = (
            0
            if second_from is None
            else tf.cast(position >= tf.gather(second_from, packing.sequence), tf.int32)
        )
        x = tf.cast(x + tf.gather(encoder.segments.value, segment), self.dtype)
        return self._apply(
            kernels.embedding_norm, x, *self._norm(encoder.embedding_norm), **self._norm_settings()
        )

    def block(self, block: Block, x: tf.Tensor, first_only: bool = False) -> tf.Tensor:
        """With `first_only`, only [CLS] asks a question, and only its row comes back."""
        keys, values = (self.heads.split(self._dense(x, part)) for part in (block.key, block.value))
        if first_only:
            x = tf.gather(x, self.packing.row[:, 0])
            queries = tf.reshape(
                self._dense(x, block.query), [-1, self.encoder.shape.heads, 1, self.head_size]
            )
        else:
            queries = self.heads.split(self._dense(x, block.query))
        scores = tf.matmul(queries, keys, transpose_b=True)
        mask = self.mask[:, :, :1] if first_only else self.mask
        weights = self._apply(
            kernels.attention_weights, scores, scale=self.head_size**-0.5, mask=mask, **self._dropout()
        )
        context = tf.matmul(weights, values)
        context = tf.reshape(context, [-1, x.shape[1]]) if first_only else self.heads.merge(context)
        x = self._residual(context, block.attended, x, block.attention_norm)
        widened = tf.matmul(x, self._read(block.widen.scale))
        inner = self._apply(kernels.biased_gelu, widened, self._read(block.widen.shift))
        return self._residual(inner, block.narrow, x, block.output_norm)

    def _dense(self, x: tf.Tensor, dense: Affine) -> tf.Tensor:
        return tf.nn.bias_add(
            tf.matmul(x, self._read(dense.scale)), tf.cast(self._read(dense.shift), self.dtype)
        )

    def _residual(self, x: tf.Tensor, dense: Affine, residual: tf.Tensor, norm: Affine) -> tf.Tensor:
        product, bias = tf.matmul(x, self._read(dense.scale)), self._read(dense.shift)
        return self._apply(
            kernels.residual_norm, product, bias, residual, *self._norm(norm), **self._norm_settings()
        )

    def _norm(self, norm: Affine) -> tuple[tf.Tensor, tf.Tensor]:
        return self._read(norm.scale), self._read(norm.shift)

    def _norm_settings(self) -> dict[str, Any]:
        return {"epsilon": self.encoder.shape.epsilon, **self._dropout()}

    def _dropout(self) -> dict[str, Any]:
        return {"seed": self.seeds.pop() if self.training else None, "rate": self.encoder.dropout}

    def _apply(self, kernel: kernels.Kernel, *inputs: tf.Tensor, **settings: Any) -> tf.Tensor:
        return (kernels.compiled(kernel) if self.training else kernel)(*inputs, **settings)

    def _read(self, weight: keras.Variable) -> tf.Tensor:
        value = self.encoder.arithmetic.copies.get(id(weight), weight.value)
        # Training's kernels work in float32 inside, so they take vectors unrounded.
        exact = self.training and weight.ndim == 1
        return tf.cast(tf.convert_to_tensor(value), tf.float32 if exact else self.dtype)
