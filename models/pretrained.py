"""Fills an encoder from a checkpoint, which KerasHub reads."""

from typing import Any

import numpy as np
from safetensors import SafetensorError

from evenhand.models.checkpoint import WAY_OUT, Checkpoint
from evenhand.models.encoder import Affine, Encoder, Pooling, Shape
from evenhand.spec.errors import InputError


def load_encoder(checkpoint: Checkpoint, pooling: Pooling, dropout: float = 0.0, seed: int = 0) -> Encoder:
    import keras_hub  # Seconds to import, and only needed here.

    try:
        backbone = keras_hub.models.Backbone.from_preset(str(checkpoint.folder), dtype="float32")
    except (SafetensorError, ValueError) as error:
        raise InputError(
            f'KerasHub cannot read the encoder "{checkpoint.name}": {error}. {WAY_OUT}'
        ) from error
    shape = Shape(
        vocabulary=backbone.vocabulary_size,
        positions=backbone.max_sequence_length,
        layers=backbone.num_layers,
        heads=backbone.num_heads,
        width=backbone.hidden_dim,
        inner_width=backbone.intermediate_dim,
        epsilon=checkpoint.config.get("layer_norm_eps", 1e-12),
    )
    encoder = Encoder(shape, pooling, dropout, seed)
    encoder.tokens.assign(backbone.token_embedding.embeddings)
    embeddings = backbone.embeddings if checkpoint.kind == "roberta" else backbone
    encoder.positions.assign(embeddings.position_embedding.position_embeddings)
    # KerasHub's RoBERTa leaves out the segment embedding, which fine-tuning moves off zero, and the pooler.
    segments = checkpoint.tensor("embeddings.token_type_embeddings.weight")
    encoder.segments.assign(np.resize(np.asarray(segments), encoder.segments.shape))
    _copy(backbone.embeddings_layer_norm, encoder.embedding_norm)
    for layer, block in zip(backbone.transformer_layers, encoder.blocks, strict=True):
        attention = layer._self_attention_layer
        _copy(attention.query_dense, block.query)
        _copy(attention.key_dense, block.key)
        _copy(attention.value_dense, block.value)
        _copy(attention.output_dense, block.attended)
        _copy(layer._self_attention_layer_norm, block.attention_norm)
        _copy(layer._feedforward_intermediate_dense, block.widen)
        _copy(layer._feedforward_output_dense, block.narrow)
        _copy(layer._feedforward_layer_norm, block.output_norm)
    if encoder.pooler is not None:
        kernel, bias = (
            checkpoint.tensor(f"classifier.dense.{p}", f"pooler.dense.{p}") for p in ("weight", "bias")
        )
        encoder.pooler.scale.assign(np.eye(shape.width) if kernel is None else kernel.T)
        encoder.pooler.shift.assign(np.zeros(shape.width) if bias is None else bias)
    return encoder


def _copy(source: Any, target: Affine) -> None:
    """KerasHub keeps an axis for the heads, which a plain matrix product does without."""
    for value, weight in zip(source.get_weights(), (target.scale, target.shift), strict=True):
        weight.assign(np.reshape(value, weight.shape))
