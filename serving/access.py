"""Who may call the server."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import unquote_to_bytes, urlsplit

from evenhand.serving.refusal import Refusal, brief
from evenhand.serving.settings import KEY_VARIABLE, Settings
from evenhand.spec.errors import InputError

HOST = re.compile(rb"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.IGNORECASE)
KEY_HEADERS = (b"x-goog-api-key", b"x-api-key", b"authorization")


def resolve(host: str) -> str:
    """One address for both ports, so that what is checked is what is bound."""
    try:
        found = socket.getaddrinfo(host.strip("[]") or "0.0.0.0", None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise InputError(f"--host {host}: {error}. Give an address of this machine.") from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


@lru_cache(maxsize=64)
def names_this_machine(host: bytes) -> bool:
    """Whether a Host header is one that no outside domain can be made to stand for."""
    match = HOST.fullmatch(host)
    name = (match[1] or match[2]).decode().lower().rstrip(".") if match else ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


class Access:
    def __init__(self, settings: Settings) -> None:
        self.address = resolve(settings.host)
        self._loopback = ipaddress.ip_address(self.address).is_loopback
        self._key = (settings.api_key or "").strip().encode("utf-8", "surrogateescape")
        if not (self._loopback or self._key or settings.no_auth):
            raise InputError(
                f"--host {settings.host} lets other machines in, so it needs an API key. "
                f"Set {KEY_VARIABLE}, or pass --no-auth if the network itself is trusted."
            )
        if not re.fullmatch(rb"[!-~]*", self._key):
            raise InputError("The API key travels in headers: use ASCII letters, digits and punctuation.")
        self._public_url = settings.public_url and settings.public_url.rstrip("/") + "/"
        self._public_host = None
        if self._public_url:
            if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?/[^\s?#]*", self._public_url):
                raise InputError(
                    f"--public-url {settings.public_url}: expected an address such as https://example.org/."
                )
            self._public_host = urlsplit(self._public_url).netloc.lower().encode()

    def check_http(self, headers: Mapping[bytes, bytes], query: bytes) -> None:
        if self._key:
            in_query = [unquote_to_bytes(part[4:]) for part in query.split(b"&") if part.startswith(b"key=")]
            self.check_key(headers, in_query)
            return
        # Without a key, any web page open on this machine could call: directly, or by rebinding its domain.
        host = headers.get(b"host", b"localhost")
        if self._loopback and not names_this_machine(host) and host.lower() != self._public_host:
            raise Refusal(
                f"This server does not answer to {brief(host.decode('latin-1'))}. "
                "Call it as localhost, or start it with --public-url or an API key.",
                "PERMISSION_DENIED",
            )
        origin = headers.get(b"origin")
        if origin is not None and origin.partition(b"://")[2] not in (host, self._public_host):
            raise Refusal("Pages from other sites may not call this server.", "PERMISSION_DENIED")

    def check_key(self, headers: Mapping[bytes, bytes], others: Iterable[bytes] = ()) -> None:
        if not self._key:
            return
        offered = [headers[name].rpartition(b" ")[2] for name in KEY_HEADERS if name in headers]
        if not any(hmac.compare_digest(key, self._key) for key in (*offered, *others)):
            raise Refusal(
                "API key not valid. Pass it as ?key=KEY, x-api-key: KEY or authorization: Bearer KEY.",
                "UNAUTHENTICATED",
            )

    def root_url(self, headers: Mapping[bytes, bytes]) -> str:
        """Where Google's clients send their comments and key: back to the address that they called."""
        if self._public_url:
            return self._public_url
        if not HOST.fullmatch(host := headers.get(b"host", b"")):
            raise Refusal("The Host header is missing or malformed.")
        return f"http://{host.decode()}/"
