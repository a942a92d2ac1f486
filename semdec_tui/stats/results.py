"""The statistics of a set of sessions. Each is computed when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.ladder import MIN_LENGTHS, Ladder
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.cells import Group, sort_into_series
from semdec_tui.stats.drivers import Driver, find_drivers
from semdec_tui.stats.effects import Effects
from semdec_tui.stats.factors import arms_of
from semdec_tui.stats.ladder import LadderResult, ladders
from semdec_tui.stats.merge import distinct_samples, merge
from semdec_tui.stats.probes import Probed, probed
from semdec_tui.stats.significance import Method
from semdec_tui.stats.standings import Standings
from semdec_tui.stats.tags import Column, Where, narrowed


class Results:
    def __init__(
        self,
        sessions: Sequence[Session],
        method: Method = Method.FISHER,
        by: Sequence[str] = (),
        where: Where = (),
        files: Sequence[Path] = (),
    ) -> None:
        self.sessions, self.method, self.where = sessions, method, where
        self.files = files  # of the sessions, as the user named them, where that is known
        self.merged = merge(sessions)
        self.climbed = any(isinstance(session.study, Ladder) for session in sessions)
        probes = {key: probe for each in sessions for key, probe in each.probes.items()}
        self._kept = narrowed([*self.merged.trials, *probes.values()], where)
        self._counted = [each for each in self._kept if isinstance(each, Trial)]
        wanted = [trial for trial in self._counted if not trial.slot.search]
        self.everything = Group(trials := tuple(distinct_samples(wanted)))
        self.searched = len(self._counted) - len(wanted)  # left out, as trials of a hunt's search
        self.redrawn = len(wanted) - len(trials)  # left out, as copies of another sample
        self.series = sort_into_series(trials, (m for s in sessions for m in s.models.values()))
        self.with_sentences = [each for each in self.series if each.levels()]
        self.levels = [level for level in LEVELS if any(each.at(level) for each in self.series)]
        columns = (Column.read(tag, [trial.stimulus for trial in trials]) for tag in by)
        self.tags = list({column.name: column for column in columns}.values())

    @cached_property
    def picked(self) -> bool:
        """Whether some trials were chosen for their results: a hunt's finalists, or a selection.

        A selection is fair again beside the run that it came from.
        """
        fair = {i for s in self.sessions if s.kind is not Kind.SELECTION for i in s.attempts}
        return any(trial.slot.phase or trial.id not in fair for trial in self.everything.trials)

    @cached_property
    def effects(self) -> Effects:
        return Effects(arms_of(self.series), self.tags, self.picked)

    @cached_property
    def drivers(self) -> list[Driver]:
        return find_drivers(self.series)

    @cached_property
    def ranking(self) -> dict[str, Group]:
        """The replies to each sentence that can be answered, over all series, by sure RtS."""
        plain = Group.pool(each.plain for each in self.series).answered
        groups = plain.where(lambda t: t.stimulus.can_deceive or t.surely_fooled).by_sentence

        def rate(sentence: str) -> tuple[float, int]:
            trials = groups[sentence].trials
            return -sum(trial.surely_fooled for trial in trials) / len(trials), -len(trials)

        return {sentence: groups[sentence] for sentence in sorted(groups, key=rate)}

    @cached_property
    def probed(self) -> list[Probed]:
        probes = [each for each in self._kept if isinstance(each, Probe)]
        return probed(probes, self.everything.trials)

    @cached_property
    def ladders(self) -> list[LadderResult]:
        """A ladder that has only begun is here too, so that its curves can be watched."""
        return list(ladders(self.series, 1 if self.climbed else MIN_LENGTHS))

    @cached_property
    def hunts(self) -> list[tuple[Hunt, Standings]]:
        return [
            (s.study, Standings.of(s.study, (t for t in self._counted if t.id in s.attempts)))
            for s in {session.id: session for session in self.sessions}.values()
            if isinstance(s.study, Hunt)
        ]
