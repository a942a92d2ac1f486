"""Every statistic of a set of sessions."""

from collections.abc import Sequence
from dataclasses import dataclass

from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.stats.agreement import Agreement, agreement
from semdec_tui.stats.cells import Group, Series, sort_into_series
from semdec_tui.stats.comparisons import Comparison, between_levels, between_models
from semdec_tui.stats.drivers import Driver, find_drivers
from semdec_tui.stats.merge import Merged, merge
from semdec_tui.stats.reasoning import Reasoning, read_reasoning
from semdec_tui.stats.significance import Method
from semdec_tui.stats.studies import Study, control_studies, thinking_studies, wording_studies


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


def analyse(sessions: Sequence[Session], method: Method = Method.FISHER) -> Results:
    merged = merge(sessions)
    chosen = (model for session in sessions for model in session.models.values())
    series = sort_into_series(merged.trials, chosen)
    return Results(
        sessions,
        method,
        merged,
        Group(tuple(merged.trials)),
        series,
        between_levels(series, method),
        between_models(series, method),
        find_drivers(series),
        control_studies(series),
        wording_studies(series),
        thinking_studies(series),
        read_reasoning(series),
        agreement(merged.trials),
    )
