"""Tokenizers, encoders, the multi-task model, its training loop and its export."""
