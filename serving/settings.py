"""What the server is told at start, and the limits that it states."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

MAX_BODY_BYTES = 4 * 1024 * 1024
MAX_COMMENTS = 1_000
MAX_QUEUE_BYTES = 32 * 1024 * 1024
MAX_WAIT_SECONDS = 30.0
DRAIN_SECONDS = 30
KEY_VARIABLE = "EVENHAND_API_KEY"


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8501
    grpc_port: int = 8500
    name: str = "evenhand"
    api_key: str | None = field(default=None, repr=False)
    no_auth: bool = False
    """Whether an address beyond loopback may be served without a key."""
    public_url: str | None = None
    """Where clients reach the server, if that is through a proxy."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Perspective's attributes, each with the output that answers for it."""
    feedback: Path | None = None
    max_queue: int = 4_096
    """Comments that may be waiting or in the model."""
    poll_seconds: float = 1.0
