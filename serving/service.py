"""What every protocol works with."""

from dataclasses import dataclass

from evenhand.serving.access import Access
from evenhand.serving.batcher import Batcher
from evenhand.serving.feedback import Feedback
from evenhand.serving.live import Live
from evenhand.serving.metrics import Metrics
from evenhand.serving.settings import Settings


@dataclass(frozen=True)
class Service:
    settings: Settings
    access: Access
    live: Live
    batcher: Batcher
    metrics: Metrics
    feedback: Feedback | None
