"""Fills an encoder from a checkpoint, which KerasHub reads."""

from typing import Any

import numpy as np
from safetensors import SafetensorError

from evenhand.models.as_bert import as_bert, distance_biases
from evenhand.models.checkpoint import WAY_OUT, Checkpoint
from evenhand.models.encoder import Affine, Encoder
from evenhand.models.shallow import BidirectionalLSTM, Convolutions
from evenhand.models.tokenizer import load_tokenizer
from evenhand.models.transformer import Pooling, Shape, Transformer
from evenhand.spec.errors import InputError


def load_encoder(checkpoint: Checkpoint, pooling: Pooling, dropout: float = 0.0, seed: int = 0) -> Encoder:
    if checkpoint.pretrained:
        return load_transformer(checkpoint, pooling, dropout, seed)
    architecture = Convolutions if checkpoint.kind == "cnn" else BidirectionalLSTM
    return architecture(checkpoint.config, len(load_tokenizer(checkpoint).vocabulary), dropout, seed)


def load_transformer(
    checkpoint: Checkpoint, pooling: Pooling, dropout: float = 0.0, seed: int = 0
) -> Transformer:
    import keras_hub  # Seconds to import, and only needed here.

    try:
        with as_bert(checkpoint) as folder:
            backbone = keras_hub.models.BertBackbone.from_preset(str(folder), dtype="float32")
    except (KeyError, SafetensorError, ValueError) as error:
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
    encoder = Transformer(shape, pooling, dropout, seed, distance_biases(checkpoint))
    encoder.tokens.assign(backbone.token_embedding.embeddings)
    encoder.positions.assign(backbone.position_embedding.position_embeddings)
    encoder.segments.assign(backbone.segment_embedding.embeddings)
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
        _copy(backbone.pooled_dense, encoder.pooler)
    return encoder


def _copy(source: Any, target: Affine) -> None:
    """KerasHub keeps an axis for the heads, which a plain matrix product does without."""
    for value, weight in zip(source.get_weights(), (target.scale, target.shift), strict=True):
        weight.assign(np.reshape(value, weight.shape))
