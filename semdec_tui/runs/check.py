"""Try a model with one short request, and list what a server offers."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias
from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route, find_provider, route_for
from semdec_tui.runs.sending import Sender, Unanswered, Watcher

_GREETING = (Message("user", "Say hello."),)


@dataclass(frozen=True)
class Finding:
    works: bool
    text: str


class _Timer(Watcher):
    began = 0.0

    def started(self) -> None:
        self.began = time.monotonic()


async def check(gateway: Gateway, route: Route, timeout: float) -> Finding:
    gateway.expect([route])
    timer = _Timer()
    try:
        reply = await Sender(gateway, timeout, patient=False).send(route, _GREETING, timer)
    except Unanswered as error:
        return Finding(False, str(error))
    named = f", as {reply.served_model}" if reply.served_model and not route.local else ""
    answered = f"answered in {time.monotonic() - timer.began:.1f} s{named}"
    return Finding(not reply.shortfall, reply.shortfall or answered)


async def offered(gateway: Gateway, where: str, aliases: Mapping[str, Alias]) -> dict[str, str]:
    """The models of a provider or a URL, by the name to type, each with a note if it has one."""
    if "://" in where:
        route = route_for("any", Alias("any", url=where))
        pattern = "{0}@" + route.public_url.replace("{", "{{").replace("}", "}}")
    elif where in aliases:
        route, pattern = route_for(where, replace(aliases[where], params={})), "{0}"
    else:
        provider = find_provider(where).name
        route, pattern = route_for(provider, Alias("any", provider)), provider + "/{0}"
    if route.local:
        raise SemdecError("an embedded model has no list to ask for")
    entries = sorted(await gateway.offered(route), key=lambda entry: str(entry["id"]))
    # A list can hold models that no longer answer.
    return {
        pattern.format(entry["id"]): f"shutdown date {date}"
        if (date := entry.get("shutdown_date"))
        else ""
        for entry in entries
    }
