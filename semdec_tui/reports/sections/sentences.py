"""Results for each sentence, beside its controls, and for each length."""

from collections.abc import Iterator

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.entries import FOOLED, RIGHT, VERDICTS, counts
from semdec_tui.reports.report import Block, Entry, Panel, Prose, Record, ReportTable
from semdec_tui.stats.cells import Group, Series, condition_of
from semdec_tui.stats.drivers import Driver
from semdec_tui.stats.results import Results
from semdec_tui.terminal.lines import Link
from semdec_tui.text import count, one_line

_MOST_RANKED = 10
_LEAST_FOOLED = 2  # times, for a sentence to be ranked
_RANKING = (
    "A sentence is here if it has two or more sure verdicts of Fooled. Each row pools all models, "
    "settings, wordings and operations, and the top of a ranking is flattered by chance."
)
_REPEATS = "Under each sentence are its controls and variants, if it has any."


def blocks(results: Results) -> list[Block]:
    series = results.with_sentences
    several = len(series) > 1 or any(each.chosen_by for each in series)
    ranked = [
        _ranked(sentence, group)
        for sentence, group in results.ranking.items()
        if len(group.surely(Verdict.RTS).trials) >= _LEAST_FOOLED
    ]
    top = f"The {_MOST_RANKED} sentences" if ranked[_MOST_RANKED:] else "The sentences"
    panels = [Panel("", ranked[:_MOST_RANKED])] if ranked else []
    columns = ["level", "sentence", RIGHT, FOOLED]
    each = [Panel(own.name, [*_rows(own)]) for own in series]
    lengths = [entries.outcomes_by(own.name, _by_length(own), "length") for own in series]
    by_length = ["tokens", "n", *VERDICTS]
    return [
        Prose("Sentences that drive a level", [*map(_driver_note, results.drivers)], tight=True),
        ReportTable(f"{top} that fooled most often", columns, panels, [_RANKING], 2, not several),
        ReportTable("Results by sentence", columns, each, [_REPEATS], 2, extra=several),
        ReportTable("Results by length", by_length, lengths, ["Over all levels."], extra=True),
    ]


def data(results: Results) -> Record:
    driving = {(driver.series, driver.level, driver.sentence) for driver in results.drivers}
    return {
        "sentences": [
            {"model": series.name, "level": level, "sentence": sentence}
            | {"drives": (series, level, sentence) in driving}
            | counts(group)
            for series in results.series
            for level, cell in series.levels().items()
            for sentence, group in cell.by_sentence.items()
        ],
        "pairs": [
            {"model": series.name, "level": level, "origin": origin, "condition": condition}
            | counts(group)
            for series in results.series
            for (level, origin), arms in _families(series).items()
            for condition, group in arms.items()
            if len(arms) > 1
        ],
        "ranking": [
            {"sentence": sentence, "level": group.trials[0].stimulus.level} | counts(group)
            for sentence, group in results.ranking.items()
        ],
        "lengths": [
            {"model": series.name, "length": int(length)} | counts(group)
            for series in results.series
            for length, group in _by_length(series).items()
        ],
    }


def _by_length(series: Series) -> dict[str, Group]:
    groups = series.plain.split(lambda trial: trial.stimulus.length)
    return {str(length): groups[length] for length in sorted(groups)}


def _families(series: Series) -> dict[tuple[str, str], dict[str, Group]]:
    """Each sentence, by its level and text, with its own trials and then those paired with it."""
    paired = series.trials.where(lambda trial: condition_of(trial) != Condition.SENTENCE)
    by_origin = paired.split(lambda trial: trial.stimulus.origin)
    return {
        (level, sentence): {Condition.SENTENCE.value: own}
        | dict(sorted(by_origin.get(sentence, Group()).split(condition_of).items(), reverse=True))
        for level, cell in series.levels().items()
        for sentence, own in cell.by_sentence.items()
        if condition_of(own.trials[0]) == Condition.SENTENCE
    }


def _rows(series: Series) -> Iterator[list[Entry]]:
    for (level, origin), arms in _families(series).items():
        for condition, group in arms.items():
            text, title = (
                one_line(group.trials[0].stimulus.sentence),
                f"{series.name} · {one_line(origin)}",
            )
            is_control = condition != Condition.SENTENCE
            if is_control:
                text, title = f"{condition}: {text}", f"{title} · {condition}"
            shares = (entries.outcome(v, group, title) for v in (Verdict.CRTC, Verdict.RTS))
            yield [
                Entry("" if is_control else level),
                Entry(text, link=Link(title, group)),
                *shares,
            ]


def _ranked(sentence: str, group: Group) -> list[Entry]:
    text = one_line(sentence)
    right = entries.part(group.given(Verdict.CRTC), group, f"{text} · {RIGHT}")
    fooled = entries.part(group.surely(Verdict.RTS), group, f"{text} · surely fooled")
    level = group.trials[0].stimulus.level
    return [Entry(level), Entry(text, link=Link(text, group)), right, fooled]


def _driver_note(driver: Driver) -> str:
    own, rest = driver.own, driver.rest
    return (
        f"One sentence drives {entries.level_name(driver.level)} for {driver.series.name}: "
        f"“{one_line(driver.sentence)}” has {own.k} {driver.outcome} in {count(own.n, 'trial')}, "
        f"and the others at most {rest.k} in {rest.n}."
    )
