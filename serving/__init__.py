"""Scores text with a release: in the process, over a file, or as a server."""

from evenhand.serving.scorer import Scorer

__all__ = ["Scorer"]
