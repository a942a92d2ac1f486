"""The probe in the app: whose it is, and keeping it up with the sentence in hand."""

import time
from typing import NamedTuple

import anyio

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import Probe, at_chance
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.providers.routes import Route
from semdec_tui.providers.scoring import cannot_score
from semdec_tui.runs.sending import Sender
from semdec_tui.state.live import LiveSession
from semdec_tui.state.panes import Source

_TYPING = 0.5  # seconds after an edit in which another is likely


class ProbeView(NamedTuple):
    probe: Probe | None = None
    note: str = ""  # why there is none
    at_chance: bool = False


class Probing:
    def __init__(self, live: LiveSession) -> None:
        self._live = live
        self.live_place: int | None = None  # of the model, among those that can be probed
        self.recorded_place: int | None = 0
        self._wanted: tuple[Route, Prompt] | None = None
        self._since = 0.0
        self._job: anyio.CancelScope | None = None
        self._problem = ""
        self._shown_before = False

    def switch(self, source: Source, focused: str = "") -> None:
        """On, to the next model, and after the last one off."""
        if not source.is_live:
            if not (probes := source.session.probes_of(source.stimulus)):
                raise SemdecError("This recording has no probe of this sentence: ctrl+g goes live.")
            self.recorded_place = _next(self.recorded_place, 0, len(probes))
            return
        if not (names := [route.model.name for route in self._routes]):
            raise SemdecError(cannot_score(self._live.routes[0]))
        first = names.index(focused) if focused in names else 0
        self.live_place = _next(self.live_place, first, len(names))
        self._shown_before, self._problem = False, ""

    def view(self, source: Source) -> ProbeView | None:
        """None while it is off, or has nothing to show."""
        session = source.session
        if not source.is_live:
            probes = session.probes_of(source.stimulus)
            if self.recorded_place is None or not probes:
                return None
            probe = probes[min(self.recorded_place, len(probes) - 1)]
        elif not (route := self._route):
            return None
        elif held := session.probes.get((route.model.key, self._live.prompt.id)):
            probe, self._shown_before = held, True
        else:
            doing = "the probe is out of date: probing again…" if self._shown_before else "probing…"
            invalid = self._live.draft.problem and "the probe is out of date: mend the table"
            return ProbeView(note=invalid or self._problem or doing)
        own = (each for each in list(session.probes.values()) if each.model == probe.model)
        return ProbeView(probe, at_chance=at_chance([probe]) and at_chance(own))

    def is_due(self) -> bool:
        """Whether to `make` a probe now. One that an edit has overtaken is stopped."""
        live, route = self._live, self._route
        wanted = (route, live.prompt) if route and not live.draft.problems else None
        if wanted != self._wanted:
            self._wanted, self._since, self._problem = wanted, time.monotonic(), ""
            if self._job:
                self._job.cancel()
        if not wanted or self._job or self._problem or time.monotonic() - self._since < _TYPING:
            return False
        if due := (wanted[0].model.key, wanted[1].id) not in live.file.session.probes:
            self._job = anyio.CancelScope()
        return due

    async def make(self) -> None:
        from semdec_tui.runs.probing import probe

        assert self._job
        live = self._live
        try:
            with self._job:
                if self._wanted:
                    sender = Sender(live.gateway, live.options.timeout)
                    await probe(live.runner.recorder, sender, *self._wanted)
        except SemdecError as error:
            self._problem = f"no probe: {error}"
        finally:
            self._job = None

    @property
    def _routes(self) -> list[Route]:
        return [route for route in self._live.routes if not cannot_score(route)]

    @property
    def _route(self) -> Route | None:
        routes = () if self.live_place is None else self._routes
        return routes[min(self.live_place or 0, len(routes) - 1)] if routes else None


def _next(place: int | None, first: int, models: int) -> int | None:
    return first if place is None else place + 1 if place + 1 < models else None
