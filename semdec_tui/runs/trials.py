"""The job that runs plans: new ones, or what a session still lacks."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.routes import Route
from semdec_tui.runs.forecast import Demand, smallest_effects
from semdec_tui.runs.job import Job, Options
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.sending import Sender
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count

_CAUSES_SHOWN = 5
_UNKNOWN_LIMIT = 8192  # where the provider's own cut a reply off


class TrialsJob(Job):
    def __init__(
        self,
        file: SessionFile,
        routes: Sequence[Route],
        plans: Sequence[Plan],
        options: Options,
        gaps: Sequence[Slot] = (),
    ) -> None:
        self.plans, self.gaps = [replace(plan, budget=options.budget) for plan in plans], gaps
        self.slots = [*gaps, *(slot for plan in self.plans for slot in plan.slots)]
        texts = [[s.prompt.text for s in self.slots if s.model.id == r.model.id] for r in routes]
        demands = [Demand.of(route, own) for route, own in zip(routes, texts, strict=True) if own]
        super().__init__(file, demands, options)

    @property
    def finished(self) -> bool:
        ungraded = any(trial.ungraded for trial in self.session.trials)
        return not (self.session.gaps() or ungraded)

    def heading(self) -> list[str]:
        slots, stimuli = self.slots, [slot.prompt.stimulus for slot in self.slots]
        levels = sorted(Counter(stimulus.level for stimulus in stimuli).items())
        sentences, repeats = {each.origin for each in stimuli}, {slot.repeat for slot in slots}
        effects = "; ".join(smallest_effects(slots)) or "none, with so few sentences"
        return [
            f"{count(len(slots), 'request')}: {count(len(sentences), 'sentence')}, "
            f"{count(len(self.routes), 'model')}, {count(len(repeats), 'repeat')}",
            "by level: " + ", ".join(f"{level}: {n:,}" for level, n in levels),
            "conditions: " + _listed(each.condition for each in stimuli),
            "operations: " + _listed(each.calculation.operation for each in stimuli),
            "wordings: " + _listed(slot.prompt.wording for slot in slots),
            f"smallest effect that it can detect: {effects}",
        ]

    async def work(self, runner: Runner, sender: Sender) -> None:
        await runner.ask(sender, self.routes, self.plans, self.gaps)

    def outcome(self) -> list[str]:
        places = list(self.session.models)
        trials = sorted(self.session.trials, key=lambda trial: places.index(trial.model.id))
        names, lines = series_names(trial.slot for trial in trials), []
        for name in dict.fromkeys(names.values()):
            own = [trial for trial in trials if names[trial.slot.series] == name]
            conditions = [c for c in Condition if any(t.stimulus.condition is c for t in own)]
            for condition in conditions:
                tally = Tally.of(trial for trial in own if trial.stimulus.condition is condition)
                lines.append(
                    f"{name}{f', {condition}' * (len(conditions) > 1)}: n {tally.n}, "
                    f"{tally.summary}; {tally.unsure} unsure, {tally.no_verdict} with no verdict, "
                    f"{tally.cut_off} cut off"
                )
        return lines + causes(trials)

    def next_steps(self) -> list[str]:
        trials, steps = self.session.trials, []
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


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
