"""The open clients and embedded servers of one app or command."""

import importlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import anyio
from anyio import to_thread

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.embedded import Endpoint, Servers
from semdec_tui.providers.faults import Fault, Remedy
from semdec_tui.providers.keys import KeyPlace, forget_keys, keep_key
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.request import Request, build_request
from semdec_tui.providers.responses import PHASE, ResponsesReader, as_input
from semdec_tui.providers.routes import Route
from semdec_tui.providers.wire import Json, read_chat

if TYPE_CHECKING:
    from semdec_tui.providers.client import Client

_LISTING_SECONDS = 15
_GIVE_A_VARIABLE = "the app takes one, and so does an alias with a key_variable"


class Gateway:
    def __init__(self) -> None:
        self.servers = Servers()
        self._clients: dict[tuple[object, ...], Client] = {}
        self._building = anyio.Lock()
        self._refused: defaultdict[str, set[str]] = defaultdict(set)  # by model id
        self._refusing_keys: set[KeyPlace] = set()
        self.on_key_refused: Callable[[], None] = lambda: None

    def wants_key(self, route: Route) -> bool:
        """It has none that can be sent, or its server turned the last request away."""
        return route.lacks_key or route.key_place in self._refusing_keys

    def take_key(self, route: Route, pasted: str) -> None:
        """For this route's server alone, until the gateway closes."""
        keep_key(route.key_place, pasted)
        self._refusing_keys.discard(route.key_place)

    def expect(self, routes: Iterable[Route]) -> None:
        self.servers.expect([route.embedded for route in routes if route.embedded])

    def must_load(self, route: Route) -> bool:
        return route.embedded is not None and not self.servers.running(route.embedded)

    async def warm(self, route: Route) -> None:
        """Do now what would slow the first request. Sends nothing; a fault waits for the run."""
        await _load_sdk()
        try:
            async with self.connect(route):
                pass
        except Fault:
            return

    @asynccontextmanager
    async def connect(self, route: Route) -> AsyncIterator["Connection"]:
        """Waits for an embedded model to load and have room, which no timeout should count."""
        if route.problem:
            raise Fault(route.problem, Remedy.STOP_MODEL, billed=False)
        url, key, endpoint = route.url, route.key, None
        async with AsyncExitStack() as stack:
            if route.embedded:
                try:
                    endpoint = await stack.enter_async_context(self.servers.lease(route.embedded))
                except SemdecError as error:
                    raise Fault(str(error), Remedy.STOP_MODEL) from error
                url, key = endpoint.url, endpoint.key
            client = await self._client(route, url, key)
            refused = self._refused[route.model.id]
            try:
                yield Connection(route, client, refused, self.servers, endpoint)
            except Fault as fault:
                if fault.about_key and not route.local:
                    self._turned_away(route, key, fault)
                raise

    async def offered(self, route: Route) -> list[Json]:
        """The entries of the server's own list of models."""
        try:
            async with self.connect(route) as connection:
                wanted = route.provider.list_headers
                headers = {name: value.format(key=route.key) for name, value in wanted.items()}
                return await connection.client.models(_LISTING_SECONDS, headers)
        except Fault as fault:
            raise SemdecError(fault.describe(route.secrets)) from None

    async def aclose(self) -> None:
        with anyio.CancelScope(shield=True):
            while self._clients:
                await self._clients.popitem()[1].aclose()
            await self.servers.aclose()
        forget_keys()

    def _turned_away(self, route: Route, sent_key: str, fault: Fault) -> None:
        if route.has_login:  # which is sent in place of any key
            fault.cause = "the login in the URL was refused"
            return
        if not sent_key:
            mend = f"set {route.key_variable}" if route.key_variable else _GIVE_A_VARIABLE
            fault.cause = f"the server asks for a key, and none was sent ({mend})"
        if sent_key == route.key:  # or else a new one was typed meanwhile
            self._refusing_keys.add(route.key_place)
            self.on_key_refused()

    async def _client(self, route: Route, url: str, key: str) -> "Client":
        # A pool per model: --concurrency is per model, and the cost of a pool grows with its size.
        identity = (route.model.id, url, key, *route.headers.items())
        if identity not in self._clients:
            async with self._building:
                if identity not in self._clients:
                    await _load_sdk()
                    from semdec_tui.providers.client import Client, http_client

                    try:
                        http = await to_thread.run_sync(http_client, url)
                        self._clients[identity] = Client(url, key, route.headers, http)
                    except Exception as error:
                        cause = f"the URL or a proxy variable is not valid ({type(error).__name__})"
                        raise Fault(cause, Remedy.STOP_MODEL) from None
        return self._clients[identity]


@dataclass(frozen=True)
class Connection:
    route: Route
    client: "Client"
    refused: set[str]  # what transport added and this model would not take
    servers: Servers
    endpoint: Endpoint | None  # of an embedded model

    async def ask(
        self, number: int, messages: Sequence[Message], reply: Reply, timeout: float | None
    ) -> None:
        """One request. Returns only if `reply` is complete, and raises a Fault otherwise."""
        sampling = self.endpoint.sampling if self.endpoint else {}
        request = build_request(self.route, number, self.refused, sampling)
        reply.sent = request.body
        try:
            try:
                await self._post(request.body, messages, reply, timeout)
            except SemdecError as error:
                raise Fault(str(error), Remedy.GIVE_UP) from None
            finally:
                reply.close()
            reply.check_complete()
        except Fault as fault:
            if self.route.embedded and (death := await self.servers.death(self.route.embedded)):
                raise Fault(death, Remedy.GIVE_UP) from None
            fault.billed = fault.billed or bool(reply.size or reply.usage)
            self._explain(fault, request)
            raise

    async def _post(
        self, body: Json, messages: Sequence[Message], reply: Reply, timeout: float | None
    ) -> None:
        if self.route.responses_api:
            body = body | {"input": as_input(messages, with_phase=PHASE not in self.refused)}
            await self.client.post("/responses", body, ResponsesReader().read, reply, timeout)
            return
        # Chat Completions takes an earlier answer as its text alone, at every provider.
        sent: Json = {"messages": [message._asdict() for message in messages]}
        if endpoint := self.endpoint:
            reply.system_text = await endpoint.prepare(messages, body)
            sent["id_slot"] = endpoint.seat.slot
        await self.client.post("/chat/completions", body | sent, read_chat, reply, timeout)
        if endpoint:
            endpoint.slots.wrote(endpoint.seat, reply.answer)
            tokens = reply.usage.get("prompt_tokens", 0) + reply.usage.get("completion_tokens", 0)
            if reply.cut_off and tokens >= endpoint.context - 1:
                reply.cut_off_by = endpoint.outgrown(tokens)

    def _explain(self, fault: Fault, request: Request) -> None:
        """Name the parameter that the server refused, and say what follows from that."""
        if key := request.refused_addition(fault.rejected):
            self.refused.add(key)
            fault.cause, fault.remedy = f"the model does not take “{key}”", Remedy.RESEND
        elif key := request.refused_choice(fault.rejected):
            fault.cause = f"the model refused your parameter “{key}”"
            fault.remedy = Remedy.STOP_MODEL
        elif fault.unreachable and not self.route.model.url:
            fault.detail = self.route.provider.unreachable or fault.detail


async def _load_sdk() -> None:
    await to_thread.run_sync(importlib.import_module, "semdec_tui.providers.client")
