"""Run a ladder. Each wave of trials follows from the session alone, which is how it resumes."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import seeded, shuffled
from semdec_tui.experiment.ladder import MIN_LENGTHS, MIN_REQUESTS, USUAL_REQUESTS, Ladder
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import Plan, Step, drawn_for, new_seed, step_prompts, within_limit
from semdec_tui.experiment.prompt import wording_of
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.routes import Route
from semdec_tui.runs.design import Design
from semdec_tui.runs.forecast import Demand
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender
from semdec_tui.runs.spec import StudySpec
from semdec_tui.runs.trials import causes
from semdec_tui.stats.climb import Answer, right_by_length, surely_most
from semdec_tui.stats.ladder import SPELLINGS
from semdec_tui.stats.logistic import Logistic
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count

_FIRST_PAIRS = 3  # on each rung of the climb; a pair is a question and its nonsense twin
_WAVE = 8  # pairs
_ENOUGH_AT_AN_END = 16  # pairs, to say that both breaking points lie beyond it


@dataclass(frozen=True, kw_only=True)
class LadderSpec(StudySpec):
    may_change = ("requests", "max_tokens")

    requests: int | None = None  # for each model

    def job(self, config: Config, routes: Sequence[Route] = ()) -> Job:
        routes = routes or self.routes(config)
        preset, wordings = self.selection.long_enough(usual_preset="ladder")
        requests = _checked(USUAL_REQUESTS if self.requests is None else self.requests, routes)
        seed = new_seed() if self.seed is None else self.seed
        prompts = Design(wordings).sole_prompts(_questions(preset.stimuli), "a ladder")
        models = tuple(route.model for route in routes)
        ladder = Ladder(models, tuple(shuffled(prompts, seeded(seed))), seed, requests)
        title = f"A ladder for {', '.join(model.name for model in models)}"
        file = self.options.new_file(Session(title=title, study=ladder))
        return LadderJob(file, routes, self.options)

    def resumed(self, file: SessionFile, config: Config) -> Job:
        again, routes = self.to_ask_again(file), self.stored_routes(file, config)
        return LadderJob(file, routes, self.options, again, self.requests)


class LadderJob(Job):
    def __init__(
        self,
        file: SessionFile,
        routes: Sequence[Route],
        options: Options,
        again: Sequence[Slot] = (),
        requests: int | None = None,
    ) -> None:
        """`requests` is a new limit. `again` are trials to ask once more, beyond the limit."""
        assert isinstance(file.session.study, Ladder)
        self.ladder, self.session, self._again = file.session.study, file.session, again
        if requests is not None:
            self.ladder = replace(self.ladder, requests=_checked(requests, routes))
        texts, gaps = [prompt.text for prompt in self.ladder.prompts], self._gaps
        left = [self._left(r.model) + sum(s.model == r.model for s in gaps) for r in routes]
        demands = [Demand.of(route, texts, n) for route, n in zip(routes, left, strict=True)]
        super().__init__(file, demands, options)

    @property
    def finished(self) -> bool:
        return not (self._gaps or any(self._wave(route.model) for route in self.routes))

    def heading(self) -> list[str]:
        prompts = self.ladder.prompts
        lengths = sorted(prompt.stimulus.length for prompt in prompts)
        return [
            f"A ladder of {count(len(prompts), 'question')}, from {lengths[0]} to {lengths[-1]} "
            f"tokens, within {count(self.requests, 'request')}",
            f"operation: {prompts[0].stimulus.calculation.operation}",
            f"wording: {prompts[0].wording}",
        ]

    def outcome(self) -> list[str]:
        return causes(self.session.trials)

    def next_steps(self) -> list[str]:
        done = self.finished or self.session.empty
        return [] if done else [f"To go on: {self.command('ladder', '--resume')}"]

    async def work(self, runner: Runner, sender: Sender) -> None:
        if not self.session.plans or self.ladder != self.session.study:
            with runner.recorder.saving() as file:
                file.set_study(self.ladder)
        if gaps := self._gaps:
            self._again = ()
            await runner.ask(sender, self.routes, [], gaps)
        while not (sender.budget.ended or runner.refusal):
            plans: list[Plan] = []
            for route in self.routes:
                if not sender.stopped(route) and (lengths := self._wave(route.model)):
                    after = self.session.planned + sum(len(plan.slots) for plan in plans)
                    plans.append(self._plan(route.model, lengths, after))
            if not plans:
                return
            await runner.ask(sender, self.routes, plans)

    @property
    def _gaps(self) -> list[Slot]:
        return [*self.session.gaps(), *self._again]

    def _asked(self, model: Model) -> list[Stimulus]:
        own = (plan for plan in self.session.plans if plan.study and model in plan.models)
        return [step.prompts[0].stimulus for plan in own for step in plan.steps]

    def _trials(self, model: Model) -> list[Trial]:
        """The app can add others to a ladder's session, which are no part of the climb."""
        return [each for each in self.session.trials if each.slot.chosen and each.model == model]

    def _left(self, model: Model) -> int:
        """A retry is a request too."""
        attempts = (self.session.attempts[trial.id] for trial in self._trials(model))
        used = len(SPELLINGS) * len(self._asked(model)) + sum(len(own) - 1 for own in attempts)
        return max(0, self.ladder.requests - used)

    def _wave(self, model: Model) -> list[int]:
        asked = dict.fromkeys(sorted({each.stimulus.length for each in self.ladder.prompts}), 0)
        asked |= Counter(stimulus.length for stimulus in self._asked(model))
        own = [trial for trial in self._trials(model) if trial.answered]
        answers = [[Answer.of(t) for t in own if t.stimulus.condition is c] for c in SPELLINGS]
        return next_wave(asked, answers)[: self._left(model) // len(SPELLINGS)]

    def _plan(self, model: Model, lengths: Sequence[int], after: int) -> Plan:
        """A rung's questions take turns. Every model meets the same draws of each."""
        ladder, steps = self.ladder, []
        repeats = Counter(stimulus.origin for stimulus in self._asked(model))
        for length in lengths:
            rung = (
                prompt.stimulus for prompt in ladder.prompts if prompt.stimulus.length == length
            )
            question = min(rung, key=lambda stimulus: repeats[stimulus.origin])
            repeats[question.origin] += 1
            drawn = drawn_for((question,), ladder.seed, repeats[question.origin])
            prompts = step_prompts(drawn, wording_of(ladder.prompts[0]), [Condition.NONSENSE])
            steps.append(Step(repeats[question.origin], prompts))
        return Plan(
            secrets.token_hex(6),
            (model,),
            tuple(steps),
            ladder.seed,
            fresh=True,
            after=after,
            study=ladder.name,
            budget=self.options.budget,
        )


def _questions(stimuli: Sequence[Stimulus]) -> list[Stimulus]:
    """Those with the usual number of terms, since another number would be another task."""
    questions = [each for each in stimuli if each.can_deceive]
    terms = Counter(len(each.calculation.terms) for each in questions)
    most = max(terms.values(), default=0)
    usual = [each for each in questions if terms[len(each.calculation.terms)] == most]
    if len({each.length for each in usual}) < MIN_LENGTHS:
        raise SemdecError(f"a ladder needs questions of at least {MIN_LENGTHS} lengths")
    return usual


def _checked(requests: int, routes: Sequence[Route]) -> int:
    if requests < MIN_REQUESTS:
        raise SemdecError(f"a ladder takes at least {MIN_REQUESTS} requests for each model")
    within_limit(requests * len(routes))
    return requests


def next_wave(asked: Mapping[int, int], answers: Sequence[Sequence[Answer]]) -> list[int]:
    """A length for each pair to ask next, from the pairs so far on each rung, shortest first."""
    spellings = [right_by_length(own) for own in answers]
    if untried := [length for length, pairs in asked.items() if not pairs]:
        latest = [length for length in asked if length < untried[0]][-2:]
        counts = [own.get(length, (0, 0)) for own in spellings for length in latest]
        failed = len(latest) == 2 and all(3 * k <= n for k, n in counts)
        # One look at each rung above would show a model that recovers.
        return untried if failed else untried[:1] * _FIRST_PAIRS
    shortest, *_, longest = asked
    right = [own.get(longest, (0, 0)) for own in spellings]
    wrong = [(n - k, n) for k, n in (own.get(shortest, (0, 0)) for own in spellings)]
    for end, counts in ((longest, right), (shortest, wrong)):
        if all(n >= _ENOUGH_AT_AN_END and surely_most(k, n) for k, n in counts):
            return []
        # Where only one curve breaks, the other's end must be sure to bound the ratio.
        leans_off = any(2 * k > n and not surely_most(k, n) for k, n in counts)
        both_off = all(2 * k > n for k, n in counts)
        if (leans_off or both_off) and asked[end] < _ENOUGH_AT_AN_END:
            return [end] * _WAVE
    # A rung is worth asking where a curve is near a half, or where its answers are a surprise.
    worth = dict.fromkeys(asked, 0.0)
    for own in spellings:
        curve = Logistic().fitted(own)
        for length, (k, n) in own.items():
            p = curve.at(length)
            worth[length] += p * (1 - p) + (k / n - p) ** 2
    wave: list[int] = []
    for _ in range(_WAVE):
        wave.append(max(asked, key=lambda at: worth[at] / (asked[at] + wave.count(at))))
    return wave
