"""The HTTP routes, as a bare ASGI application.

A small model scores a comment in about the time that a web framework takes to route one.
"""

import json
import time
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any

import orjson
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from evenhand.serving import discovery, perspective, rest
from evenhand.serving.explain import explain
from evenhand.serving.live import Release
from evenhand.serving.refusal import Refusal, brief, internal
from evenhand.serving.service import Service
from evenhand.serving.settings import MAX_BODY_BYTES

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Headers = list[tuple[bytes, bytes]]
Handler = Callable[[Service, Release, dict[str, Any]], Awaitable[dict[str, Any]]]

JSON: Headers = [(b"content-type", b"application/json")]
PAGE_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
PAGE = {"/": ("page.html", "html"), "/page.css": ("page.css", "css"), "/page.js": ("page.js", "javascript")}
POSTS: dict[str, tuple[str, Handler]] = {
    "/v1alpha1/comments:analyze": ("analyze", perspective.analyze),
    "/v1alpha1/comments:suggestscore": ("suggestscore", perspective.suggest),
    "/explain": ("explain", explain),
}
GETS = {
    **dict.fromkeys(PAGE, "page"),
    **dict.fromkeys(("/healthz", "/readyz", "/health"), "health"),
    **dict.fromkeys(("/metrics", "/monitoring/prometheus/metrics"), "metrics"),
    **dict.fromkeys(("/$discovery/rest", "/discovery/v1/apis/commentanalyzer/v1alpha1/rest"), "discovery"),
}
# These hold nothing of the model or its users, and their callers cannot send a key.
OPEN = ("page", "health", "discovery")


def dumps(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:  # A lone surrogate, echoed.
        return json.dumps(value).encode()


async def read_json(headers: dict[bytes, bytes], receive: Receive) -> dict[str, Any]:
    body, more = bytearray(), True
    declared = int(headers.get(b"content-length", 0))
    while more and max(declared, len(body)) <= MAX_BODY_BYTES:
        event = await receive()
        if event["type"] == "http.disconnect":
            raise Refusal("The client left.", status=499)
        body += event["body"]
        more = event["more_body"]
    if max(declared, len(body)) > MAX_BODY_BYTES:
        raise Refusal(f"The request is over the limit of {MAX_BODY_BYTES:,} bytes. Split it.", status=413)
    try:
        # Not orjson, which refuses half an emoji: some clients read any error as "harmless".
        value = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The request is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise Refusal("The request must be a JSON object.")
    return value


class Web:
    def __init__(self, service: Service) -> None:
        self._service = service
        folder = files("evenhand.serving") / "templates"
        self._page = {path: (folder / name).read_bytes() for path, (name, _) in PAGE.items()}

    async def __call__(
        self, scope: Event, receive: Receive, send: Callable[[Event], Awaitable[None]]
    ) -> None:
        began = time.perf_counter()
        service, path, headers = self._service, scope["path"], dict(scope["headers"])
        api, handler = POSTS.get(path) or (GETS.get(path, "unknown"), None)
        if asked := rest.target(path):
            api, handler = asked.action, rest.predict if asked.action == "predict" else None
        status, release = 200, None
        try:
            if api not in OPEN:
                service.access.check_http(headers, scope["query_string"])
            if api == "unknown":
                raise Refusal(f"There is nothing at {brief(path)}.", "NOT_FOUND")
            if scope["method"] not in (("POST",) if handler else ("GET", "HEAD")):
                raise Refusal(f"Call {brief(path)} with {'POST' if handler else 'GET'}.", status=405)
            if handler:
                request = await read_json(headers, receive)
                live = service.live
                release = live.find(asked.name, asked.version, asked.label) if asked else live.current
                extra, body = JSON, dumps(await handler(service, release, request))
            elif asked:
                extra, body = JSON, dumps(rest.describe(service, asked))
            else:
                extra, body = self._get(api, path, headers)
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else internal(error)
            google = path.startswith(("/v1alpha1/", "/$discovery/"))
            status = refusal.status
            body = dumps(perspective.error_body(refusal) if google else {"error": refusal.message})
            extra = JSON + {
                401: [(b"www-authenticate", b"Bearer")],
                405: [(b"allow", b"POST" if handler else b"GET, HEAD")],
                429: [(b"retry-after", b"1")],
            }.get(status, [])
        version = b"%d" % (release or service.live.current).version
        reply_headers = [*extra, (b"content-length", b"%d" % len(body)), (b"x-model-version", version)]
        await send({"type": "http.response.start", "status": status, "headers": reply_headers})
        await send({"type": "http.response.body", "body": body})
        service.metrics.answered(api, status, time.perf_counter() - began)

    def _get(self, api: str, path: str, headers: dict[bytes, bytes]) -> tuple[Headers, bytes]:
        if api == "page":
            return [
                (b"content-type", f"text/{PAGE[path][1]}; charset=utf-8".encode()),
                (b"content-security-policy", PAGE_POLICY),
                (b"x-content-type-options", b"nosniff"),
            ], self._page[path]
        if api == "metrics":
            return [(b"content-type", CONTENT_TYPE_LATEST.encode())], generate_latest(
                self._service.metrics.registry
            )
        if api == "discovery":
            # Its rootUrl may come from the request, so no cache may hand it to another client.
            document = discovery.document(self._service.access.root_url(headers))
            return [*JSON, (b"cache-control", b"no-store")], dumps(document)
        return JSON, dumps({"status": "ok"})
