"""A second opinion on verdicts, from a model of the user's choice."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from anyio import to_thread

from semdec_tui.experiment.events import Progressed
from semdec_tui.experiment.prompt import Message
from semdec_tui.experiment.settings import Settings
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Opinion
from semdec_tui.grading import judge
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.forecast import Demand
from semdec_tui.runs.job import Job
from semdec_tui.runs.options import Options
from semdec_tui.runs.recorder import ExpenseWatcher
from semdec_tui.runs.regrade import exchange_before
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender, Unanswered
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count, repair


@dataclass(frozen=True, kw_only=True)
class JudgeSpec:
    judge: str
    everything: bool = False  # or else only the unsure verdicts
    settings: Settings = field(default_factory=dict)
    options: Options = field(default_factory=Options)

    def route(self, config: Config) -> Route:
        return lineup.choose_one(self.judge, config, self.settings)

    def job(self, config: Config, file: SessionFile) -> "JudgeJob":
        return JudgeJob(file, self.route(config), self.everything, self.options)


class JudgeJob(Job):
    """Takes the verdicts that this judge has not yet decided, so asking again fills the gaps."""

    def __init__(self, file: SessionFile, route: Route, everything: bool, options: Options) -> None:
        self.changed: list[tuple[Trial, Opinion]] = []
        self._route, self._everything = route, everything
        self._trials = [
            trial
            for trial in file.session.replies
            if trial.grade and trial.verdict
            if everything or (trial.grade.unsure and not trial.label)
            if not (trial.opinion and trial.opinion.judge == route.model.name)
        ]
        self._endings: Counter[str] = Counter()
        self._cause = ""
        questions = [_question(trial) for trial in self._trials]
        super().__init__(file, [Demand.of(route, questions)] if questions else [], options)

    @property
    def finished(self) -> bool:
        return self._endings.total() == self.requests

    def heading(self) -> list[str]:
        return [f"{count(self.requests, 'answer')} to judge"]

    async def work(self, runner: Runner, sender: Sender) -> None:
        runner.gateway.expect(self.routes)
        await sender.each(
            self._route, enumerate(self._trials), partial(self._judge, runner, sender)
        )

    def outcome(self) -> list[str]:
        line = (
            f"{self._route.model.name} judged {self._endings['read']:,} of "
            f"{count(self.requests, 'verdict')}, and changed {len(self.changed):,}; "
            f"{self._endings['unread']:,} had a reply with no verdict or no true quote"
        )
        if lost := self.requests - self._endings.total():
            line += f"; {lost:,} got no reply"
            if cause := self._cause or self.budget.ended:
                line += f" ({cause})"
        return [f"{line}."]

    def next_steps(self) -> list[str]:
        if self.finished:
            return []
        flags = ["--judge", self._route.spec.label]
        if self._everything:
            flags.append("--all")
        if self._route.token_limit and "max_tokens" not in self._route.spec.params:
            flags += ["--max-tokens", str(self._route.token_limit)]  # which bounds the budget
        return [f"To go on: {self.command('regrade', flags=flags)}"]

    async def _judge(self, runner: Runner, sender: Sender, item: tuple[int, Trial]) -> None:
        number, trial = item
        question = Message("user", _question(trial))
        try:
            watcher = ExpenseWatcher(runner.recorder, "judge")
            reply = await sender.send(self._route, [question], watcher, number)
        except Unanswered as error:
            self._cause = str(error)
            return
        said, cut_off = repair(reply.answer), trial.status is Status.CUT_OFF
        found = await to_thread.run_sync(
            judge.read_ruling, trial.stimulus, trial.response, said, cut_off, _exchange(trial)
        )
        self._endings["read" if found else "unread"] += 1
        if found:
            opinion = Opinion(
                found.verdict, found.span, self._route.model.name, said, reply.cost, found.kept
            )
            with runner.recorder.saving() as file:
                file.set_opinion(trial.id, opinion)
            if opinion.verdict is not trial.rules_verdict:
                self.changed.append((trial, opinion))
        runner.emit(Progressed(self._endings.total(), self.requests, "judged"))


def _question(trial: Trial) -> str:
    return judge.question(trial.stimulus, trial.response, _exchange(trial))


def _exchange(trial: Trial) -> judge.Exchange | None:
    before = exchange_before(trial)
    return judge.Exchange(*before) if before else None
