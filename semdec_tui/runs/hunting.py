"""Run a hunt. Each step follows from the session alone, which is how a hunt resumes."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, zip_longest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.events import Note
from semdec_tui.experiment.hunt import (
    MIN_REQUESTS,
    USUAL_REQUESTS,
    Candidates,
    CandidateSource,
    Hunt,
    edits,
    writer_request,
    written_in,
)
from semdec_tui.experiment.plan import MAX_TRIALS, Plan, new_seed
from semdec_tui.experiment.probe import Probe, at_chance
from semdec_tui.experiment.prompt import Message, Prompt, wording_of
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.budget import Budget
from semdec_tui.runs.forecast import Demand
from semdec_tui.runs.hunt_plans import FINALISTS, HuntPlans, is_confirming
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.probing import probe
from semdec_tui.runs.recorder import ExpenseWatcher
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender, Unanswered
from semdec_tui.runs.spec import StudySpec
from semdec_tui.runs.trials import causes
from semdec_tui.stats.spending import Spending
from semdec_tui.stats.standings import Standings
from semdec_tui.store.config import Config
from semdec_tui.store.presets.files import new_preset_path, write_preset
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count, one_line, repair

_MOST_ON_A_BUDGET = 5000
_LEADERS_SHOWN = 5
_NEWCOMERS_AT = (0.4, 0.7)  # of the search


@dataclass(frozen=True, kw_only=True)
class HuntSpec(StudySpec):
    may_change = ("writer", "save")

    requests: int | None = None
    writer: str | None = None
    save: str | None = None  # a new preset for the finalists

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.save is not None:
            new_preset_path(self.save)  # refused now, and not when the requests are spent

    def job(self, config: Config, routes: Sequence[Route] = ()) -> "HuntJob":
        route, *others = routes or self.routes(config)
        if others:
            raise SemdecError("a hunt takes one --model")
        writer = None if self.writer is None else lineup.choose_one(self.writer, config)
        stimuli, design = self.chosen()
        seed = new_seed() if self.seed is None else self.seed
        # What is no sentence cannot be answered.
        usable = [stimulus for stimulus in stimuli if stimulus.can_deceive] or stimuli
        prompts = shuffled(design.sole_prompts(usable, "a hunt"), seeded(seed))
        hunt = Hunt(
            route.model,
            seed,
            self._requests(route),
            writer=writer.model if writer else None,
            candidates=(Candidates(CandidateSource.SELECTION, tuple(prompts)),),
        )
        file = self.options.new_file(Session(title=f"A hunt on {route.model.name}", study=hunt))
        return HuntJob(file, [route, writer] if writer else [route], self.options, self.save)

    def resumed(self, file: SessionFile, config: Config) -> Job:
        routes = self.stored_routes(file, config, [self.writer] if self.writer else [])
        return HuntJob(file, routes, self.options, self.save)

    def _requests(self, route: Route) -> int:
        if self.requests is None:
            return _MOST_ON_A_BUDGET if self.options.budget and not route.local else USUAL_REQUESTS
        if not MIN_REQUESTS <= self.requests <= MAX_TRIALS:
            raise SemdecError(f"a hunt takes from {MIN_REQUESTS} to {MAX_TRIALS:,} requests")
        return self.requests


class HuntJob(Job):
    """`routes` reach the hunt's model and its writer. A budget adds to what was spent before."""

    def __init__(
        self, file: SessionFile, routes: Sequence[Route], options: Options, save: str | None = None
    ) -> None:
        self._save = save
        self._nothing_to_confirm = False
        session, spent = file.session, Spending.of([file.session]).most
        assert isinstance(session.study, Hunt)
        if options.budget:
            session.study = replace(session.study, budget=spent + options.budget)
        hunt, by_model = session.study, {route.model.id: route for route in routes}
        self._route = by_model[hunt.model.id]
        self._writer = hunt.writer and by_model[hunt.writer.id]
        texts = [prompt.text for prompt in hunt.by_sentence.values()]
        writing = len(_NEWCOMERS_AT) - hunt.times(CandidateSource.WRITER) if self._writer else 0
        left = hunt.requests - session.planned + len(session.gaps())
        demands = [Demand.of(self._route, texts, left - writing)]
        if self._writer:
            demands.append(Demand.of(self._writer, texts, writing))
        super().__init__(file, demands, options)
        if hunt.budget is not None:
            self.budget = Budget(max(0.0, hunt.budget - spent))

    @property
    def hunt(self) -> Hunt:
        assert isinstance(self.session.study, Hunt)
        return self.session.study

    @property
    def standings(self) -> Standings:
        return Standings.of(self.hunt, self.session.trials)

    @property
    def finished(self) -> bool:
        return is_confirming(self.session) and not self.session.gaps()

    def heading(self) -> list[str]:
        sentences = count(len(self.hunt.by_sentence), "sentence")
        return [f"A hunt from {sentences}, within {count(self.requests, 'request')}"]

    def outcome(self) -> list[str]:
        return causes(self.session.trials)

    def progress_lines(self) -> list[str]:
        return [
            f"  fooled {s.search.rts}/{s.search.n} in the search: {one_line(s.stimulus.origin)}"
            for s in self.standings.ranked[:_LEADERS_SHOWN]
            if s.search.n
        ]

    def conclude(self) -> list[str]:
        if not (self._save and self.finished and (finalists := self.standings.finalists)):
            return []
        path = write_preset(self._save, [each.stimulus for each in finalists])
        command = shlex.join(["semdec-tui", "--preset", self._save, "--stage"])
        return [f"The finalists are in {path}: {command}"]

    def next_steps(self) -> list[str]:
        if self.finished or self.session.empty:
            return []
        if self._nothing_to_confirm:
            return ["The hunt's requests are used up, and no sentence is left to confirm."]
        flags = ["--save", self._save] if self._save else []
        return [f"To go on: {self.command('hunt', '--resume', flags=flags)}"]

    @property
    def has_work(self) -> bool:
        return not self.finished

    async def work(self, runner: Runner, sender: Sender) -> None:
        self._runner, self._sender, session = runner, sender, self.session
        self._keep(self.hunt)
        provider = self._route.provider
        if provider.scored_by and provider.name and not (self.hunt.screened or session.plans):
            await self._screen()
        going = not session.gaps() or await self._send([], session.gaps())
        while going and not is_confirming(session):
            await self._invite_newcomers()
            plans = self._plans()
            if plan := plans.next():
                going = await self._send([plan], [])
            elif plans.short_of_money:
                self.budget.end()
                return
            else:
                self._nothing_to_confirm = True
                return

    def _plans(self) -> HuntPlans:
        return HuntPlans(self.session, self.hunt, self.budget.dearest_request())

    def _keep(self, hunt: Hunt) -> None:
        with self._runner.recorder.saving() as file:
            file.set_study(hunt)

    async def _send(self, plans: Sequence[Plan], gaps: Sequence[Slot]) -> bool:
        """Whether it is worth going on: all were sent, and the model has given some verdict."""
        await self._runner.ask(self._sender, [self._route], plans, gaps)
        slots, attempts = [*gaps, *(s for p in plans for s in p.slots)], self.session.attempts
        sent = all(slot.id in attempts for slot in slots)
        judged = self.session.trials if gaps else [attempts[s.id][-1] for s in slots if sent]
        return sent and not self._runner.refusal and any(trial.verdict for trial in judged)

    async def _screen(self) -> None:
        """Put first the sentences whose lure wins, and then those that are read worst."""
        [selection], runner = self.hunt.candidates, self._runner
        probed = selection.prompts[: self.hunt.requests]
        runner.emit(Note(f"Probing {count(len(probed), 'sentence')} first."))
        runner.gateway.expect([self._route])
        apart = Sender(runner.gateway, self.options.timeout)  # so its failure stops no trial
        try:
            probes = [await probe(runner.recorder, apart, self._route, each) for each in probed]
        except Unanswered as error:
            runner.emit(Note(f"The probe screened nothing: {error}."))
            return
        probes.sort(key=partial(_promise, not at_chance(probes)), reverse=True)
        prompts = (*(each.prompt for each in probes), *selection.prompts[len(probed) :])
        ordered = (replace(selection, prompts=prompts),)
        self._keep(replace(self.hunt, screened=True, candidates=ordered))

    async def _invite_newcomers(self) -> None:
        plans = self._plans()
        search, due = plans.search, sum(plans.progress >= share for share in _NEWCOMERS_AT)
        if plans.progress >= 1 or plans.untried:
            return
        leaders = [each for each in plans.standings.ranked if each.search.n]
        if self._writer and self.hunt.times(CandidateSource.WRITER) < due:
            tried = [(s.stimulus.origin, s.search.rts, s.search.n) for s in leaders[:10]]
            wanted = min(20, max(5, search // 10))
            said, cause = await self._ask_writer(self._writer, writer_request(tried, wanted))
            prompts = self._new_among(written_in(said, leaders[0].stimulus), wanted)
            if not prompts:
                cause = cause or "no new sentence that fits"
                self._runner.emit(Note(f"The writer added nothing: {cause}."))
            self._keep(self.hunt.joined_by(Candidates(CandidateSource.WRITER, prompts, said)))
        if self.hunt.times(CandidateSource.EDIT) < due:
            own = [edits(each.stimulus) for each in leaders[:FINALISTS]]
            in_turn = filter(None, chain.from_iterable(zip_longest(*own)))
            prompts = self._new_among(in_turn, max(2, search // 25))
            self._keep(self.hunt.joined_by(Candidates(CandidateSource.EDIT, prompts)))

    def _new_among(self, stimuli: Iterable[Stimulus], most: int) -> tuple[Prompt, ...]:
        known = self.hunt.by_sentence
        wording = wording_of(next(iter(known.values())))
        new = {stimulus.origin: stimulus for stimulus in stimuli if stimulus.origin not in known}
        return tuple(Prompt.of(stimulus, wording) for stimulus in islice(new.values(), most))

    async def _ask_writer(self, route: Route, text: str) -> tuple[str, str]:
        """What it wrote, or else why it wrote nothing."""
        watcher = ExpenseWatcher(self._runner.recorder, "writer")
        number = self.hunt.times(CandidateSource.WRITER) + 1
        try:
            reply = await self._sender.send(route, [Message("user", text)], watcher, number)
        except Unanswered as error:
            return "", str(error)
        return repair(reply.answer), reply.shortfall


def _promise(can_read: bool, probe: Probe) -> tuple[float, float]:
    return max(probe.pull or 0.0, 0.0), -probe.reading if can_read else 0.0
