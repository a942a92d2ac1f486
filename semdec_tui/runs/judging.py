"""A second opinion on verdicts, from a model of the user's choice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from anyio import to_thread

from semdec_tui.experiment.prompt import Message, Prompt
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import Opinion
from semdec_tui.grading import judge
from semdec_tui.providers.routes import Route
from semdec_tui.runs.runner import Runner
from semdec_tui.text import count


def to_judge(trials: Iterable[Trial], route: Route, everything: bool) -> list[Trial]:
    """Those that this judge has not yet decided, so that asking again fills the gaps."""
    return [
        trial
        for trial in trials
        if trial.grade
        and trial.verdict
        and (everything or (trial.grade.unsure and not trial.label))
        if not (trial.opinion and trial.opinion.judge == route.model.name)
    ]


class Judging:
    def __init__(self, trials: Sequence[Trial], route: Route) -> None:
        self.route = route
        self.changed: list[tuple[Trial, Opinion]] = []
        self._trials = {f"{trial.id}-judged": trial for trial in trials}
        self._endings: Counter[str] = Counter()
        self._cause = ""

    @property
    def unanswered(self) -> int:
        return len(self._trials) - self._endings.total()

    @property
    def summary(self) -> str:
        lost = f"; {self.unanswered:,} got no reply" if self.unanswered else ""
        return (
            f"{self.route.model.name} judged {self._endings['read']:,} of "
            f"{count(len(self._trials), 'verdict')}, and changed {len(self.changed):,}; "
            f"{self._endings['unread']:,} had a reply with no verdict or no true quote{lost}"
            f"{f' ({self._cause})' if lost and self._cause else ''}."
        )

    async def run(self, runner: Runner) -> None:
        slots = [self._slot(slot_id, n) for n, slot_id in enumerate(self._trials, 1)]
        await runner.ask(slots, [self.route], partial(self._keep, runner))

    def _slot(self, slot_id: str, number: int) -> Slot:
        trial = self._trials[slot_id]
        message = Message("user", judge.question(trial.stimulus, trial.response))
        prompt = Prompt(trial.stimulus, "judge", "", (message,))
        return Slot(slot_id, slot_id, self.route.model, prompt, 1, number=number)

    async def _keep(self, runner: Runner, reply: Trial) -> None:
        if not reply.answered:
            self._cause = reply.error
            return
        trial = self._trials[reply.id]
        cut_off = trial.status is Status.CUT_OFF
        read = partial(judge.read_reply, trial.stimulus, trial.response, reply.response, cut_off)
        found = await to_thread.run_sync(read)
        self._endings["read" if found else "unread"] += 1
        if found:
            opinion = Opinion(*found, self.route.model.name, reply.response, reply.cost)
            await runner.save(partial(runner.file.set_opinion, trial.id, opinion))
            if opinion.verdict is not trial.rules_verdict:
                self.changed.append((trial, opinion))
