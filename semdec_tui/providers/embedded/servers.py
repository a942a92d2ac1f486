"""The app's embedded servers: one for each set of weights, started when a request needs it."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from weakref import WeakKeyDictionary

import anyio

from semdec_tui.errors import SemdecError
from semdec_tui.providers.embedded.catalog import EmbeddedModel
from semdec_tui.providers.embedded.server import Capacity, Endpoint, Server

SLOTS = 8  # more add little: see docs/speed.md
_PROMPT_TOKENS = 1024  # a longer prompt borrows, since the slots share their context
# Context is allocated up front, so a higher token cap gets fewer slots rather than more memory.
_SHARED_CONTEXT = 4 * (4096 + _PROMPT_TOKENS)
_MAX_TOKEN_CAP = 32_768
_EXIT_SECONDS = 0.5


class Servers:
    def __init__(self) -> None:
        self.announce: Callable[[str], None] = lambda _: None
        self._caps: dict[str, int] = {}  # by weights, for the coming run
        self._current: dict[str, Server] = {}
        self._live: set[Server] = set()  # also those that were replaced and still have users
        self._leased: WeakKeyDictionary[object, dict[str, Server]] = WeakKeyDictionary()

    def expect(self, models: Iterable[EmbeddedModel]) -> None:
        """Fit the servers to the coming run. One that does not fit stops once it is idle."""
        self._caps = {}
        for model in models:
            self._caps[model.weights] = max(model.token_cap, self._caps.get(model.weights, 0))
        self._current = {
            weights: server
            for weights, server in self._current.items()
            if weights in self._caps and server.capacity == self._capacity(weights)
        }
        self._stop_unwanted()

    def running(self, model: EmbeddedModel) -> bool:
        server = self._current.get(model.weights)
        return server is not None and server.running

    async def warm(self, model: EmbeddedModel) -> None:
        server = self._server(model)
        try:
            await server.started()
        except SemdecError:
            # It is no failure that the run changed while the server was loading.
            if server in self._current.values():
                raise

    @asynccontextmanager
    async def lease(self, model: EmbeddedModel) -> AsyncIterator[Endpoint]:
        """A running server with a slot free, so that a request never queues on its own time."""
        while True:
            server = self._server(model)
            server.users += 1
            try:
                endpoint = await server.started()
                async with endpoint.slots.take() as seat:
                    if server.running:
                        self._leased.setdefault(asyncio.current_task(), {})[model.weights] = server
                        yield replace(endpoint, seat=seat)
                        return
                    if server.life.cancelling():
                        raise SemdecError("the embedded server was stopped")
            finally:
                server.users -= 1
                self._stop_unwanted()

    async def death(self, model: EmbeddedModel) -> str | None:
        """Why the server died, if it did.

        A task hears of the server that it last leased, though another may have replaced it since.
        """
        leased = self._leased.get(asyncio.current_task(), {})
        server = leased.get(model.weights) or self._current.get(model.weights)
        return await server.death(_EXIT_SECONDS) if server else None

    async def aclose(self) -> None:
        self._current = {}
        for server in self._live:
            server.stop()
        if self._live:
            with anyio.CancelScope(shield=True):
                await asyncio.wait([server.life for server in self._live])

    def _server(self, model: EmbeddedModel) -> Server:
        weights = model.weights
        self._caps[weights] = max(model.token_cap, self._caps.get(weights, 0))
        capacity = self._capacity(weights)
        server = self._current.get(weights)
        if server and not server.ended and server.capacity.context >= capacity.context:
            return server
        if not model.ready:
            cause = "is missing" if model.download_bytes == 0 else "is not downloaded yet"
            raise SemdecError(f"{model.name} {cause}")

        def loaded(how: str) -> None:
            self.announce(f"{model.name} is loaded {how}")

        fresh = self._current[weights] = Server(model.path, capacity, loaded)
        self._live.add(fresh)
        fresh.life.add_done_callback(lambda _: self._live.discard(fresh))
        self._stop_unwanted()
        return fresh

    def _capacity(self, weights: str) -> Capacity:
        context = min(self._caps[weights], _MAX_TOKEN_CAP) + _PROMPT_TOKENS
        return Capacity(
            threads=cores(),  # all of them, since an idle server takes none
            slots=max(1, min(SLOTS, _SHARED_CONTEXT // context)),
            context=context,
        )

    def _stop_unwanted(self) -> None:
        for server in self._live.difference(self._current.values()):
            if not server.users:
                server.stop()


def cores() -> int:
    """More threads than real cores slow llama.cpp badly, so assume two CPUs a core past four."""
    cpus = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(min(cpus, 4), cpus // 2)
