"""The openai SDK, held to one server and one key. Slow to import, so load it in a thread."""

import codecs
import json
import logging
import os
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import anyio
import httpx2
import openai

from semdec_tui.providers.faults import Fault, Remedy, server_fault
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import public_url
from semdec_tui.providers.wire import Json

SILENCE_SECONDS = 600.0
_MAX_EVENT_BYTES = 16 * 1024**2
_CONNECT_SECONDS = 15
_USAGE_SECONDS = 3  # how long the usage may lag behind the finish reason
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

# OPENAI_LOG would write over the app's screen.
logging.getLogger("openai").disabled = True


def http_client(url: str) -> httpx2.AsyncClient:
    parts = urlsplit(url)
    return openai.DefaultAsyncHttpxClient(
        auth=(unquote(parts.username), unquote(parts.password or "")) if parts.username else None,
        trust_env=parts.hostname not in _LOOPBACK,  # a proxy cannot reach this machine
        follow_redirects=False,
        event_hooks={"response": [_meter]},
    )


class Client:
    def __init__(
        self, url: str, key: str, headers: Mapping[str, str], http: httpx2.AsyncClient
    ) -> None:
        self.url = public_url(url)
        with _without_openai_variables():
            self._sdk = openai.AsyncOpenAI(
                base_url=self.url,
                api_key=key or "none",
                default_headers={"Accept-Encoding": "identity", **headers},
                default_query=dict(parse_qsl(urlsplit(url).query)),
                http_client=http,
                max_retries=0,  # the run retries, where the user can see it
                timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            )

    async def post(
        self,
        path: str,
        body: Json,
        read: Callable[[Json, Reply], None],
        reply: Reply,
        timeout: float | None,
    ) -> None:
        """Feed the server's answer to `read`. Cancelling closes the connection.

        `timeout` bounds the whole request. Without one, only silence ends it.
        """
        heard, size, limit = time.monotonic(), 0, timeout or SILENCE_SECONDS
        try:
            with self._as_faults(), anyio.fail_after(limit) as deadline:
                stream = await self._sdk.post(
                    path,
                    body=body,
                    cast_to=object,
                    stream=True,
                    stream_cls=openai.AsyncStream[object],
                )
                response = stream.response
                try:
                    if _is_whole(response):
                        _read_whole(await response.aread(), read, reply)
                        return
                    response.headers["content-type"] = "text/event-stream"  # some servers omit it
                    async for event in httpx2.EventSource(response, max_event_size=None):
                        response.extensions["meter"].unparsed = 0
                        if (data := event.data.strip()).startswith("[DONE]"):
                            return
                        if data and isinstance(chunk := json.loads(data), dict):
                            read(chunk, reply)
                        if reply.finish_reason:
                            soon = anyio.current_time() + _USAGE_SECONDS
                            deadline.deadline = min(deadline.deadline, soon)
                        # Once a second at most, since moving a deadline costs more than a chunk.
                        elif reply.size > size and time.monotonic() - heard > min(1, limit / 100):
                            heard, size = time.monotonic(), reply.size
                            if timeout is None:
                                deadline.deadline = anyio.current_time() + limit
                finally:
                    with anyio.CancelScope(shield=True):
                        await stream.close()
        except TimeoutError:
            if reply.finish_reason:
                return
            if time.monotonic() - heard >= min(limit / 2, 30):
                raise Fault(f"timed out: the server was silent for {limit:g} s") from None
            # A model that is still writing would only be billed for as much again.
            cause = f"timed out: the reply was still going after {limit:g} s (see --timeout)"
            raise Fault(cause, Remedy.GIVE_UP) from None
        except _Disconnected:
            if not reply.finish_reason:
                raise

    async def call(self, url: str, body: Json, timeout: float | None) -> Json:
        """For an endpoint of this server that answers with one JSON object."""
        try:
            with self._as_faults(), anyio.fail_after(limit := timeout or SILENCE_SECONDS):
                document = await self._sdk.post(url, body=body, cast_to=object)
        except TimeoutError:
            raise Fault(f"timed out: the server was silent for {limit:g} s") from None
        return document if isinstance(document, dict) else {}

    async def models(self, timeout: float, headers: Mapping[str, str]) -> list[Json]:
        found: dict[str, Json] = {}
        options: Any = {"headers": headers}
        try:
            with self._as_faults(), anyio.fail_after(timeout):
                while True:
                    page: Any = await self._sdk.get("/models", cast_to=object, options=options)
                    entries = page.get("data") or [] if isinstance(page, dict) else page
                    if not isinstance(entries, list):
                        raise Fault(f"{self.url} sent no list of models")
                    before = len(found)
                    found |= {str(e["id"]): e for e in entries if isinstance(e, dict) and "id" in e}
                    if len(found) == before or not (
                        isinstance(page, dict) and page.get("has_more")
                    ):
                        return list(found.values())
                    options["params"] = {"after_id": page.get("last_id") or list(found)[-1]}
        except TimeoutError:
            raise Fault(f"no answer from {self.url} in {timeout:g} s") from None

    async def aclose(self) -> None:
        await self._sdk.close()

    @contextmanager
    def _as_faults(self) -> Iterator[None]:
        try:
            yield
        except (Fault, TimeoutError):
            raise
        except openai.APIStatusError as error:
            raise server_fault(error.body, error.status_code, error.response.headers) from None
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIError) else error
            if isinstance(cause, Fault):
                raise cause from None
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                words = f"cannot connect to {self.url}"
                raise _Disconnected(words, detail=str(cause), unreachable=True) from None
            raise _Disconnected("the connection was lost") from None
        except UnicodeDecodeError:
            raise Fault("the server sent text that is not valid UTF-8") from None
        except (json.JSONDecodeError, RecursionError):
            raise Fault("the server sent bad JSON") from None
        except Exception as error:
            # Its text is left out: an exception from deep in the stack may quote the key.
            cause_name = type(error).__name__
            raise Fault(f"the request failed with {cause_name}", Remedy.GIVE_UP) from None


class _Disconnected(Fault):
    """Harmless once the finish reason is in."""


class _Meter(httpx2.AsyncByteStream):
    """Bounds what the SDK may buffer: it would read an endless line or error page for ever."""

    def __init__(self, stream: httpx2.AsyncByteStream, is_text: bool) -> None:
        self.unparsed = 0
        self._stream, self._is_text = stream, is_text

    async def __aiter__(self) -> AsyncIterator[bytes]:
        strict = codecs.getincrementaldecoder("utf-8")()  # the reader would hide damaged text
        async for data in self._stream:
            self.unparsed += len(data)
            if self._is_text:
                strict.decode(data)
            if self.unparsed > _MAX_EVENT_BYTES:
                raise Fault("the server sent over 16 MB in one piece", Remedy.GIVE_UP)
            yield data
        if self._is_text:
            yield b"\n\n"  # a last event may lack its blank line

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _meter(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    plain = response.is_success and "content-encoding" not in response.headers
    response.stream = response.extensions["meter"] = _Meter(response.stream, plain)


def _is_whole(response: httpx2.Response) -> bool:
    kind = response.headers.get("content-type", "")
    return "application/json" in kind or "html" in kind


def _read_whole(data: bytes, read: Callable[[Json, Reply], None], reply: Reply) -> None:
    text = data.decode().strip()
    if text.startswith("<"):
        raise Fault(
            "the server sent a web page, not a reply: check the URL, or log in to the wifi",
            billed=False,
        )
    document = json.loads(text or "{}")
    if not isinstance(document, dict) or document.get("object") == "error":
        raise server_fault(document)
    read(document, reply)


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The SDK would send what they hold to any host."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
