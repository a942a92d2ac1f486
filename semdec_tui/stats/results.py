"""Every statistic of a set of sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.session import Kind, Session
from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.agreement import Agreement, Reviewers, agreement, between_reviewers
from semdec_tui.stats.cells import Group, Series, sort_into_series
from semdec_tui.stats.comparisons import Comparison, between_levels, between_models
from semdec_tui.stats.drivers import Driver, find_drivers
from semdec_tui.stats.effects import Effects
from semdec_tui.stats.factors import factors_of
from semdec_tui.stats.merge import Merged, distinct_samples, merge
from semdec_tui.stats.probes import Probed, probed
from semdec_tui.stats.reasoning import Reasoning, read_reasoning
from semdec_tui.stats.significance import Method
from semdec_tui.stats.standings import Standings
from semdec_tui.stats.studies import (
    Study,
    can_deceive,
    control_studies,
    thinking_studies,
    wording_studies,
)
from semdec_tui.stats.where import Where, find_tag, narrowed


@dataclass(frozen=True)
class Results:
    sessions: Sequence[Session]
    method: Method
    merged: Merged
    everything: Group
    series: list[Series]
    between_levels: list[Comparison]
    between_models: list[Comparison]
    drivers: list[Driver]
    controls: list[Study]
    wordings: list[Study]
    thinking: list[Study]
    reasoning: list[Reasoning]
    agreement: Agreement
    reviewers: list[Reviewers]
    effects: Effects
    tags: list[str]  # those that the user asked about
    where: Where
    redrawn: int  # trials that were left out as copies of another sample
    searched: int  # trials of a hunt's search, which are left out too
    probed: list[Probed]
    hunts: list[tuple[Hunt, Standings]]

    @cached_property
    def ranking(self) -> list[Group]:
        """The trials of each sentence that can be answered, over all series, by their RtS."""
        plain = Group.pool(cell for each in self.series for cell in each.levels().values())
        groups = filter(can_deceive, plain.graded.by_sentence.values())
        return sorted(groups, key=lambda group: (-group.rts.k / group.rts.n, -group.rts.n))

    @property
    def with_sentences(self) -> list[Series]:
        """The series that met the paper's own condition."""
        return [each for each in self.series if each.levels()]

    @property
    def levels(self) -> list[str]:
        """The levels that any model met in the paper's own condition."""
        return [level for level in LEVELS if any(each.at(level) for each in self.series)]

    @property
    def driving(self) -> set[tuple[Series, str, str]]:
        """The series, level and sentence of each driver."""
        return {(driver.series, driver.level, driver.sentence) for driver in self.drivers}


def analyse(
    sessions: Sequence[Session],
    method: Method = Method.FISHER,
    by: Sequence[str] = (),
    where: Where = (),
) -> Results:
    merged = merge(sessions)
    probes = list({key: p for each in sessions for key, p in each.probes.items()}.values())
    kept = narrowed([*merged.trials, *probes], where)
    counted = [each for each in kept if isinstance(each, Trial)]
    wanted = [trial for trial in counted if not trial.slot.search]
    hunts = {session.id: (session.hunt, session.attempts) for session in sessions if session.hunt}
    trials = list(distinct_samples(wanted))
    chosen = (model for session in sessions for model in session.models.values())
    series = sort_into_series(trials, chosen)
    factors, tags = factors_of(series), list(dict.fromkeys(find_tag(trials, tag) for tag in by))
    # Trials that someone picked support no claim, unless the run that they came from is here too.
    # Nor do a hunt's finalists, which were picked for their results.
    fair = {
        i for session in sessions if session.kind is not Kind.SELECTION for i in session.attempts
    }
    return Results(
        sessions,
        method,
        merged,
        Group(tuple(trials)),
        series,
        between_levels(series, method),
        between_models(series, method),
        find_drivers(series),
        control_studies(series),
        wording_studies(series),
        thinking_studies(factors),
        read_reasoning(series),
        agreement(trials),
        between_reviewers(trials),
        Effects(factors if all(t.id in fair and not t.slot.phase for t in trials) else {}, tags),
        tags,
        where,
        redrawn=len(wanted) - len(trials),
        searched=len(counted) - len(wanted),
        probed=probed([each for each in kept if isinstance(each, Probe)], trials),
        hunts=[
            (hunt, Standings.of(hunt, (trial for trial in counted if trial.id in own)))
            for hunt, own in hunts.values()
        ],
    )
