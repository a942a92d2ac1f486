"""Run a hunt. Each step follows from the session alone, which is how a hunt resumes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment import writer
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.hunt import (
    MIN_REQUESTS,
    USUAL_REQUESTS,
    Candidates,
    Hunt,
    Source,
    edits,
)
from semdec_tui.experiment.plan import MAX_TRIALS, Plan, new_seed
from semdec_tui.experiment.probe import Probe, at_chance
from semdec_tui.experiment.prompt import Message, Prompt, wording_of
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.wording import Wording
from semdec_tui.providers.routes import Route
from semdec_tui.providers.scoring import SCORING
from semdec_tui.runs.budget import Budget
from semdec_tui.runs.hunt_plans import FINALISTS, HuntPlans
from semdec_tui.runs.probing import probe_one
from semdec_tui.runs.runner import Runner
from semdec_tui.stats.spending import Spending
from semdec_tui.text import count

_MOST_ON_A_BUDGET = 5000
_NEWCOMERS_AT = (0.4, 0.7)  # of the search


def new_hunt(
    stimuli: Sequence[Stimulus],
    wordings: Sequence[Wording],
    route: Route,
    *,
    requests: int | None = None,
    budget: float | None = None,
    writer: Route | None = None,
    seed: int | None = None,
) -> Hunt:
    free = route.local is not None
    if requests is None:
        requests = _MOST_ON_A_BUDGET if budget and not free else USUAL_REQUESTS
    if not MIN_REQUESTS <= requests <= MAX_TRIALS:
        raise SemdecError(f"a hunt takes from {MIN_REQUESTS} to {MAX_TRIALS:,} requests")
    if not stimuli:
        raise SemdecError("a hunt needs a sentence to start from")
    if len(wordings) > 1:
        raise SemdecError("a hunt takes one wording: name it with --wording")
    seed = new_seed() if seed is None else seed
    # What is no sentence cannot be answered.
    usable = [stimulus for stimulus in stimuli if stimulus.can_deceive] or stimuli
    distinct = shuffled(list({each.origin: each for each in usable}.values()), seeded(seed))
    selection = Candidates(Source.SELECTION, tuple(Prompt.of(s, wordings[0]) for s in distinct))
    author = writer.model if writer else None
    return Hunt(route.model, seed, requests, budget, author, candidates=(selection,))


class Hunting:
    def __init__(
        self,
        runner: Runner,
        route: Route,
        writer: Route | None,
        say: Callable[[str], object],
        concurrency: int | None = None,
    ) -> None:
        self._runner, self._route, self._writer = runner, route, writer
        self._file, self._session = runner.file, runner.file.session
        self._say, self._concurrency = say, concurrency

    @property
    def hunt(self) -> Hunt:
        assert self._session.hunt
        return self._session.hunt

    async def run(self) -> None:
        if self.hunt.budget is not None:
            left = self.hunt.budget - Spending.of([self._session]).dollars
            self._runner.budget = Budget(max(0.0, left))
        with self._runner.job():
            await self._keep(self.hunt)
            begun = self.hunt.screened or self._session.plans
            if self._route.provider.name in SCORING and not begun:
                await self._screen()
            going = not self._session.gaps() or await self._send([], self._session.gaps())
            while going and not self._session.hunt_is_confirming:
                await self._invite_newcomers()
                plan = HuntPlans(self._session, self.hunt).next()
                going = plan is not None and await self._send([plan], [])

    async def _keep(self, hunt: Hunt) -> None:
        await self._runner.save(partial(self._file.set_hunt, hunt))

    async def _send(self, plans: Sequence[Plan], gaps: Sequence[Slot]) -> bool:
        """Whether it is worth going on: all were sent, and the model has given some verdict."""
        await self._runner.start(plans, [self._route], self._concurrency, gaps)
        slots, attempts = [*gaps, *(s for p in plans for s in p.slots)], self._session.attempts
        sent = all(slot.id in attempts for slot in slots)
        judged = self._session.trials if gaps else [attempts[s.id][-1] for s in slots if sent]
        return sent and not self._runner.refusal and any(trial.verdict for trial in judged)

    async def _screen(self) -> None:
        """Put first the sentences whose lure wins, and then those that are read worst."""
        [selection], probes = self.hunt.candidates, []
        probed = selection.prompts[: self.hunt.requests]
        self._say(f"Probing {count(len(probed), 'sentence')} first.")
        try:
            self._runner.gateway.expect([self._route])
            for prompt in probed:
                probe = self._session.probes.get((self._route.model.key, prompt.id))
                if not probe:
                    runner = self._runner
                    probe = await probe_one(runner.gateway, self._route, prompt, runner.timeout)
                    await runner.save(partial(self._file.add_probe, probe))
                probes.append(probe)
        except SemdecError as error:
            self._say(f"The probe screened nothing: {error}.")
            return
        probes.sort(key=partial(_promise, not at_chance(probes)), reverse=True)
        prompts = (*(probe.prompt for probe in probes), *selection.prompts[len(probed) :])
        ordered = (replace(selection, prompts=prompts),)
        await self._keep(replace(self.hunt, screened=True, candidates=ordered))

    async def _invite_newcomers(self) -> None:
        plans = HuntPlans(self._session, self.hunt)
        search, due = plans.search, sum(plans.progress >= share for share in _NEWCOMERS_AT)
        if plans.progress >= 1 or plans.untried:
            return
        leaders = [each for each in plans.standings.ranked if each.search.n]
        if self._writer and self.hunt.times(Source.WRITER) < due:
            tried = [(s.stimulus.origin, s.search.rts, s.search.n) for s in leaders[:10]]
            wanted = min(20, max(5, search // 10))
            reply = await self._ask_writer(self._writer, writer.request(tried, wanted))
            written = writer.read_reply(
                reply.response if reply and reply.answered else "", leaders[0].stimulus
            )
            if not (prompts := self._new_among(written, wanted)):
                cause = reply.error if reply and reply.error else "no new sentence that fits"
                self._say(f"The writer added nothing: {cause}.")
            said = (reply.response, reply.cost) if reply else ()
            await self._keep(self.hunt.joined_by(Candidates(Source.WRITER, prompts, *said)))
        if self.hunt.times(Source.EDIT) < due:
            own = [edits(each.stimulus) for each in leaders[:FINALISTS]]
            in_turn = filter(None, chain.from_iterable(zip_longest(*own)))
            prompts = self._new_among(in_turn, max(2, search // 25))
            await self._keep(self.hunt.joined_by(Candidates(Source.EDIT, prompts)))

    def _new_among(self, stimuli: Iterable[Stimulus], most: int) -> tuple[Prompt, ...]:
        known = self.hunt.prompts
        wording = wording_of(next(iter(known.values())))
        new = {stimulus.origin: stimulus for stimulus in stimuli if stimulus.origin not in known}
        return tuple(Prompt.of(stimulus, wording) for stimulus in islice(new.values(), most))

    async def _ask_writer(self, route: Route, text: str) -> Trial | None:
        replies: list[Trial] = []

        async def keep(reply: Trial) -> None:
            replies.append(reply)

        stimulus = next(iter(self.hunt.prompts.values())).stimulus
        prompt, name = Prompt(stimulus, "writer", "", (Message("user", text),)), "writer"
        number = self.hunt.times(Source.WRITER) + 1
        # A runner of its own, so that no screen takes the reply for a trial.
        runner = self._runner
        quiet = Runner(self._file, timeout=runner.timeout, gateway=runner.gateway)
        quiet.budget = runner.budget
        slot = Slot(f"{name}-{number}", name, route.model, prompt, 1, number=number)
        await quiet.ask([slot], [route], keep)
        return replies[-1] if replies else None


def _promise(can_read: bool, probe: Probe) -> tuple[float, float]:
    return max(probe.pull or 0.0, 0.0), -probe.reading * can_read
