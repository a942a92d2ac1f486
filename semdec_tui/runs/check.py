"""Try a model with one short request."""

import time
from dataclasses import dataclass

from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.routes import Route
from semdec_tui.runs.sending import Sender, Unanswered, Watcher

_GREETING = (Message("user", "Say hello."),)


@dataclass(frozen=True)
class CheckResult:
    works: bool
    text: str


class _Timer(Watcher):
    began = 0.0

    def started(self) -> None:
        self.began = time.monotonic()


async def check(gateway: Gateway, route: Route, timeout: float) -> CheckResult:
    gateway.expect([route])
    timer = _Timer()
    try:
        reply = await Sender(gateway, timeout, patient=False).send(route, _GREETING, timer)
    except Unanswered as error:
        return CheckResult(False, str(error))
    named = f", as {reply.served_model}" if reply.served_model and not route.local else ""
    answered = f"answered in {time.monotonic() - timer.began:.1f} s{named}"
    return CheckResult(not reply.shortfall, reply.shortfall or answered)
