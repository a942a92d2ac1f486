"""A piece of work that sends requests. A command, the app and the Python API run the same one."""

import math
import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from semdec_tui import paths
from semdec_tui.experiment.plan import LARGE_RUN
from semdec_tui.experiment.settings import flat
from semdec_tui.providers.request import thinking_budget
from semdec_tui.runs.budget import Budget
from semdec_tui.runs.forecast import Demand, Forecast, estimate, likely_cost
from semdec_tui.runs.lineup import download_size, whereabouts
from semdec_tui.runs.options import Options
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count, dollars, one_line

_AMOUNT = "DOLLARS"  # which no command takes, so that pasting it spends nothing


class Job(ABC):
    def __init__(self, file: SessionFile, demands: Sequence[Demand], options: Options) -> None:
        self.file, self.session = file, file.session
        self.demands, self.options = demands, options
        self.routes = [demand.route for demand in demands]
        self.requests = sum(demand.requests for demand in demands)
        self.asks = self.requests > LARGE_RUN  # the user, before anything is sent
        self.budget = Budget(options.budget)

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def heading(self) -> list[str]:
        """The first lines of its description."""

    @abstractmethod
    async def work(self, runner: Runner, sender: Sender) -> None: ...

    def outcome(self) -> list[str]:
        """What came of it, in lines for the user."""
        return []

    def progress_lines(self) -> list[str]:
        """What to show under the bars while it runs."""
        return []

    def conclude(self) -> list[str]:
        """Do what follows from its results, and say so."""
        return []

    def next_steps(self) -> list[str]:
        """What would finish it."""
        return []

    @property
    def has_work(self) -> bool:
        return bool(self.requests) and not self.finished

    def advice(self) -> list[str]:
        """The next steps, after a word on the budget where they need a new one."""
        steps = self.next_steps()
        if steps and self.budget.left == 0:
            return [f"The budget is spent. To spend more, put an amount for {_AMOUNT}.", *steps]
        return steps

    def describe(self) -> str:
        lines = [*self.heading(), *map(_described, self.demands)]
        lines.append(f"likely cost: {likely_cost(self._estimates)}")
        if self.budget.limit is not None:
            lines.append(f"budget: {dollars(self.budget.limit)}")
        return "\n  ".join(map(one_line, lines))

    async def run(self, runner: Runner) -> None:
        """Its events go to the runner's listener, and `runner.stop` ends it."""
        if self.budget.limit is not None:
            self.budget.forecast = {d.route.model.id: e.dollars for d, e in self._estimates if e}
        sender = runner.sender(self.options.timeout, self.budget, self.options.concurrency)
        with runner.stoppable():
            await self.work(runner, sender)

    def command(self, *words: str, flags: Sequence[str] = ()) -> str:
        """One that goes on with this session, and spends no more than is left of the budget."""
        limits = []
        if self.options.timeout:
            limits += ["--timeout", f"{self.options.timeout:g}"]
        if (left := self.budget.left) is not None:
            rounded_down = f"{math.floor(left * 1e8 + 1e-3) / 1e8:.8f}".rstrip("0").rstrip(".")
            limits += ["--budget", rounded_down if left else _AMOUNT]
        return shlex.join(["semdec-tui", *words, os.fspath(self.file.path), *flags, *limits])

    @cached_property
    def _estimates(self) -> list[tuple[Demand, Forecast | None]]:
        folder = paths.sessions_dir(self.options.sessions_dir)
        return [(demand, estimate(demand, self.session, folder)) for demand in self.demands]


def _described(demand: Demand) -> str:
    route = demand.route
    notes = [f"{count(demand.requests, 'request')} {whereabouts(route)}"]
    notes += [f"{name}={value}" for name, value in flat(route.model.params).items()]
    if tokens := thinking_budget(route).get("reasoning_budget_tokens"):
        notes.append(f"reasoning_budget_tokens={tokens}")
    if route.local and not route.local.ready:
        notes.append(f"to download: {download_size(route.local)}")
    return f"{route.model.name}: {'; '.join(filter(None, dict.fromkeys([*notes, route.problem])))}"
