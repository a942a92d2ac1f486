"""The models that servers say they have."""

import importlib
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from anyio import to_thread

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route, find_provider, route_for
from semdec_tui.providers.wire import Json

_ANSWERS_NO_TEXT = re.compile(
    r"embed|rerank|moderation|whisper|transcribe|\btts\b|realtime|dall-e|gpt-image|imagen"
    r"|\b(sora|veo)\b",
    re.IGNORECASE,
)
# Such a name would be read as settings, or as another server.
_NOT_A_PLAIN_NAME = re.compile(r"://|\(.*=")


def server_route(where: str, aliases: Mapping[str, Alias]) -> Route:
    """The way to a provider, a URL or an alias's server, for no model in particular."""
    if "://" in where:
        return route_for("any", Alias("any", url=where))
    if where in aliases:
        return route_for(where, replace(aliases[where], params={}))
    provider = find_provider(where).name
    return route_for(provider, Alias("any", provider))


async def offered(gateway: Gateway, where: str, aliases: Mapping[str, Alias]) -> dict[str, Json]:
    """The entries of a server's list, by the name to type."""
    route = server_route(where, aliases)
    if route.local:
        raise SemdecError("an embedded model has no list to ask for")

    def to_type(model: object) -> str:
        if "://" in where:
            return f"{model}@{route.public_url}"
        return str(model) if where in aliases else f"{route.provider.name}/{model}"

    return {to_type(entry["id"]): entry for entry in await gateway.offered(route)}


def shutdown_note(entry: Json) -> str:
    """A list can hold models that no longer answer."""
    return f"shutdown date {day}" if (day := entry.get("shutdown_date")) else ""


class Offers:
    """What the app has heard from each provider or URL. Nothing is asked until `ask`."""

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.models: dict[str, dict[str, str]] = {}  # by server: names, newest first, with notes
        self.problems: dict[str, str] = {}  # by server: why it gave no list
        self.asking: set[str] = set()

    @staticmethod
    def with_keys() -> list[str]:
        """The hosted providers that can be reached as things stand."""
        hosted = (name for name, provider in PROVIDERS.items() if provider.hosted)
        return [name for name in hosted if not provider_problem(name)]

    @staticmethod
    def looked_for() -> list[str]:
        """The user's own servers that are worth asking for, in case they are running."""
        return [name for name, provider in PROVIDERS.items() if provider.looked_for]

    async def ask(self, where: str) -> None:
        self.asking.add(where)
        try:
            entries = await offered(self.gateway, where, {})
            if server_route(where, {}).provider.hosted:  # now, so that no key waits for a price
                await to_thread.run_sync(importlib.import_module, "genai_prices")
        except SemdecError as error:
            self.models.pop(where, None)
            self.problems[where] = str(error)
            return
        finally:
            self.asking.discard(where)
        names = sorted(entries, key=lambda name: _age(entries[name]))
        if usable := {n: shutdown_note(entries[n]) for n in names if _can_answer(entries[n])}:
            self.models[where] = usable
            self.problems.pop(where, None)
        else:
            self.problems[where] = "the server lists no model that writes text"


def provider_problem(name: str) -> str:
    try:
        return server_route(name, {}).problem
    except SemdecError as error:  # its URL's variable is malformed
        return str(error)


def _age(entry: Json) -> float:
    created = entry.get("created")
    return -created if isinstance(created, int | float) else 0


def _can_answer(entry: Json) -> bool:
    name, shutdown = str(entry["id"]), str(entry.get("shutdown_date") or "9999")
    is_shut_down = shutdown < date.today().isoformat()
    return not (is_shut_down or _ANSWERS_NO_TEXT.search(name) or _NOT_A_PLAIN_NAME.search(name))
