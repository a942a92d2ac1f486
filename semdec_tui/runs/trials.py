"""The job that runs plans: new ones, or what a session still lacks."""

import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from semdec_tui.errors import SemdecError
from semdec_tui.experiment import replan
from semdec_tui.experiment.follow_up import FollowUp, checked_text
from semdec_tui.experiment.plan import Plan, within_limit
from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.settings import read_variations
from semdec_tui.experiment.side_by_side import wordings_side_by_side
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.paths import locate
from semdec_tui.providers.routes import Route
from semdec_tui.runs.forecast import Demand, smallest_effects
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender
from semdec_tui.runs.spec import SELECTING, Count, StudySpec
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count, one_line

_USUAL_ANSWER = 1500  # characters, which a follow-up sends back
_CAUSES_SHOWN = 5
_UNKNOWN_LIMIT = 8192  # where the provider's own cut a reply off


@dataclass(frozen=True, kw_only=True)
class RunSpec(StudySpec):
    may_change = ("repeats", "max_tokens", "follow_up", "after")

    repeats: Count | None = None
    vary: tuple[str, ...] = ()  # each as KEY=A,B
    like: Path | None = None
    follow_up: tuple[str, ...] = ()
    after: tuple[str, ...] = ()  # the verdicts that get the follow-ups; by default, all
    side_by_side: bool = False  # as the app shows wordings: each round is one model under all

    def job(
        self, config: Config, routes: Sequence[Route] = (), file: SessionFile | None = None
    ) -> "TrialsJob":
        """`file` is a session that is open, to add to."""
        routes = routes or self.routes(config, read_variations(self.vary, self.settings))
        file = file or self.options.new_file()
        if self.like:
            self.refuse((*SELECTING, "repeats"), "--like takes its prompts from the session")
            models = [route.model for route in routes]
            plans = replan.like(read_session(locate(self.like)), models)
        else:
            stimuli, design = self.chosen()
            plan = design.plan(stimuli, routes, self.repeats or 1, file.session)
            if self.side_by_side:
                plan = wordings_side_by_side(plan, len(design.wordings))
            plans = [plan]
        return TrialsJob(file, routes, plans, self.options, follow_ups=self._follow_ups)

    def resumed(self, file: SessionFile, config: Config) -> Job:
        session, again = file.session, self.to_ask_again(file)
        if self.follow_up and session.kind is not Kind.RUN:
            raise SemdecError(
                f"{file.path} holds imported or chosen trials, so no follow-up can be added to it"
            )
        plans = replan.top_up(session, self.repeats) if self.repeats else []
        gaps = [slot for slot in session.gaps() if not slot.follows]
        follow_ups = session.planned_follow_ups | {each.text: each for each in self._follow_ups}
        routes = self.stored_routes(file, config)
        return TrialsJob(file, routes, plans, self.options, gaps + again, [*follow_ups.values()])

    @property
    def _follow_ups(self) -> list[FollowUp]:
        if self.after and not self.follow_up:
            raise SemdecError("--after says which replies get a --follow-up, so it needs one")
        after = tuple(dict.fromkeys(map(Verdict.parse, self.after)))
        return [FollowUp(text, after) for text in dict.fromkeys(map(checked_text, self.follow_up))]


class TrialsJob(Job):
    def __init__(
        self,
        file: SessionFile,
        routes: Sequence[Route],
        plans: Sequence[Plan],
        options: Options,
        gaps: Sequence[Slot] = (),
        follow_ups: Sequence[FollowUp] = (),
    ) -> None:
        """`gaps` are trials of no new plan. `follow_ups` go to old first replies and new."""
        self._follow_ups, session = follow_ups, file.session
        asked_again = {slot.id for slot in gaps}
        settled = (trial for trial in session.trials if trial.id not in asked_again)
        self.gaps = [*gaps, *session.lacking(follow_ups, settled)]
        self.plans = [replace(plan, budget=options.budget) for plan in plans]
        self.slots = [*self.gaps, *(slot for plan in self.plans for slot in plan.slots)]
        sizes: defaultdict[str, list[int]] = defaultdict(list)  # of each prompt, by model
        for slot in self.slots:
            size = sum(len(message.content) for message in session.messages_for(slot))
            sizes[slot.model.id].append(size)
            if not slot.follows:
                sizes[slot.model.id] += [size + _USUAL_ANSWER + len(f.text) for f in follow_ups]
        demands = [
            Demand(route, len(own), fmean(own))
            for route in routes
            if (own := sizes.get(route.model.id))
        ]
        super().__init__(file, demands, options)
        within_limit(self.requests)

    @property
    def has_work(self) -> bool:
        return bool(self.requests)

    @property
    def finished(self) -> bool:
        ungraded = any(trial.ungraded for trial in self.session.replies)
        return not (self.session.gaps() or ungraded)

    def heading(self) -> list[str]:
        slots = [slot for slot in self.slots if not slot.follows]
        if not slots:
            return [count(self.requests, "follow-up"), *map(_described, self._follow_ups)]
        stimuli = [slot.prompt.stimulus for slot in slots]
        levels = sorted(Counter(stimulus.level for stimulus in stimuli).items())
        sentences, repeats = {each.origin for each in stimuli}, {slot.repeat for slot in slots}
        effects = "; ".join(smallest_effects(slots)) or "none, with so few sentences"
        lines = [
            f"{count(self.requests, 'request')}: {count(len(sentences), 'sentence')}, "
            f"{count(len(self.routes), 'model')}, {count(len(repeats), 'repeat')}",
            "by level: " + ", ".join(f"{level}: {n:,}" for level, n in levels),
            "conditions: " + _listed(each.condition for each in stimuli),
            "operations: " + _listed(each.calculation.operation for each in stimuli),
            "wordings: " + _listed(slot.prompt.wording for slot in slots),
            f"smallest effect that it can detect: {effects}",
        ]
        if later := self.requests - len(slots):
            lines.append(f"of the requests, up to {later:,} are follow-ups")
        return [*lines, *map(_described, self._follow_ups)]

    async def work(self, runner: Runner, sender: Sender) -> None:
        for follow_up in self._follow_ups:
            if self.session.planned_follow_ups.get(follow_up.text) != follow_up:
                with runner.recorder.saving() as file:
                    file.plan_follow_up(follow_up)
        await runner.ask(sender, self.routes, self.plans, self.gaps, self._follow_ups)

    def outcome(self) -> list[str]:
        places = list(self.session.models)
        replies = sorted(self.session.replies, key=lambda trial: places.index(trial.model.id))
        names = series_names(trial.slot for trial in replies)
        lines: list[str] = []
        for name in dict.fromkeys(names.values()):
            own = [trial for trial in replies if names[trial.slot.series] == name]
            lines += _counts(name, [trial for trial in own if not trial.slot.follows])
            lines += _changes(name, [trial for trial in own if trial.slot.follows])
        return lines + causes(replies)

    def next_steps(self) -> list[str]:
        trials, steps = self.session.replies, []
        if not os.path.exists(self.file.path):
            return []
        if ungraded := sum(trial.ungraded for trial in trials):
            again = shlex.join(["semdec-tui", "regrade", str(self.file.path)])
            steps.append(f"{count(ungraded, 'answer')} saved but not graded: {again}")
        flags, among = [], ""
        if cut_off := self.session.short_of_tokens():
            limit = 4 * max(trial.token_limit or _UNKNOWN_LIMIT for trial in cut_off)
            flags, among = ["--max-tokens", str(limit)], f"{len(cut_off):,} cut off; "
        if left := len(self.session.gaps()) + len(cut_off):
            hopeless = "once that is mended, " if trials and all(t.failed for t in trials) else ""
            command = self.command("run", "--resume", flags=flags)
            steps.append(f"{among}{count(left, 'trial')} still to answer: {hopeless}{command}")
        return steps


def causes(trials: Iterable[Trial]) -> list[str]:
    """Why trials came to nothing, the commonest first."""
    found = Counter(f"{trial.model.name}: {trial.error}" for trial in trials if trial.error)
    return [f"{n} × {cause}" for cause, n in found.most_common(_CAUSES_SHOWN)]


def _counts(name: str, trials: Sequence[Trial]) -> Iterator[str]:
    conditions = [c for c in Condition if any(t.stimulus.condition is c for t in trials)]
    for condition in conditions:
        tally = Tally.of(trial for trial in trials if trial.stimulus.condition is condition)
        label = f"{name}, {condition}" if len(conditions) > 1 else name
        yield (
            f"{label}: n {tally.n}, {tally.summary}; {tally.unsure} unsure, "
            f"{tally.no_verdict} with no verdict, {tally.cut_off} cut off"
        )


def _changes(name: str, follow_ups: Sequence[Trial]) -> Iterator[str]:
    for text in dict.fromkeys(trial.slot.follow_up for trial in follow_ups):
        own = (trial for trial in follow_ups if trial.slot.follow_up == text)
        changes = Counter(trial.change or "with no verdict" for trial in own).most_common()
        listing = ", ".join(f"{n} {change}" for change, n in changes)
        yield f"{name}, after “{one_line(text, 60)}”: {listing}"


def _described(follow_up: FollowUp) -> str:
    verdicts = " or ".join(verdict.plain for verdict in follow_up.after)
    which = f"is {verdicts}" if verdicts else "has a verdict"
    return f"follow-up: “{one_line(follow_up.text, 60)}”, after each first reply that {which}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
