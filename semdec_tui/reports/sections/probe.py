"""What the probes show. None of it is a verdict."""

from collections.abc import Iterator
from statistics import fmean

from semdec_tui.experiment.probe import ABOUT, CANNOT_READ
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, Record, ReportTable, WordChart
from semdec_tui.reports.rows import probe_row
from semdec_tui.reports.sections.effects import OUTCOMES, VERBS, records
from semdec_tui.stats.contrast import MIN_SENTENCES, Fit, Values, contrast
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.probes import MEASURES, Probed
from semdec_tui.stats.results import Results
from semdec_tui.terminal.probe_words import signed
from semdec_tui.text import count, one_line

_MOST_DRAWN = 200
_MEANING = (
    "Reading is the mean log-probability of each word's own glyph: 0 is sure, and chance is −2.5. "
    "Pull is the log-probability of the lure less that of the result, for questions alone. The "
    f"sentence is the unit, and an interval takes {MIN_SENTENCES}."
)
_FORETOLD = (
    "A row such as “Right (CRtC) by reading” is the change in a sentence's share of that verdict "
    "for each unit of its probe, over all levels. It takes sampled trials whose verdicts differ."
)


def blocks(results: Results) -> list[Block]:
    if not results.probed:
        return []
    levels = [Panel(one_line(each.name), [*_cells(each)]) for each in results.probed]
    effects = [
        Panel(one_line(each.name), rows)
        for each in results.probed
        if (rows := [*map(_effect, (*each.effects(), *each.foretold()))])
    ]
    columns = ["question", "sentences", "change", "p"]
    return [
        Prose("What the probe found", [*map(finding, results.probed), ABOUT], tight=True),
        ReportTable("Reading and pull", ["level", "sentences", *MEASURES], levels, [_MEANING]),
        ReportTable("Effects on the probe", columns, effects, [_FORETOLD]),
        *(_picture(each, n) for n, each in enumerate(results.probed, 1)),
    ]


def data(results: Results) -> Record:
    probes = [
        {
            "model": each.name,
            "at_chance": each.at_chance,
            "cells": [_cell(each, condition, level) for condition, level in each.cells],
            "effects": records(each.effects()),
            "foretold": [record | {"contrast": "slope"} for record in records(each.foretold())],
            "stimuli": [*map(probe_row, each.probes)],
        }
        for each in results.probed
    ]
    return {"probes": probes}


def finding(probed: Probed) -> str:
    name = one_line(probed.name)
    if probed.at_chance:
        return f"{name} {CANNOT_READ}."
    trend = next((each.fit for each in probed.effects() if each.question.trend), None)
    if not trend:
        reading = signed(fmean(probe.reading for probe in probed.probes))
        probes = count(len(probed.probes), "probe")
        return f"{name} reads at {reading} over {probes}: too few for a claim on the levels."
    verb = VERBS[trend.direction]
    change = f"{signed(trend.estimate.value)} {_bounds(trend)}"
    return f"With each step up in level, the reading of {name} {verb}, {change}."


def _cells(probed: Probed) -> Iterator[list[Entry]]:
    for condition, level in probed.cells:
        values = [probed.values(measure, condition, level) for measure in MEASURES]
        label = Entry(entries.cell_label(condition, level))
        yield [label, Entry(str(len(values[0]))), *map(_average, values)]


def _cell(probed: Probed, condition: Condition, level: str) -> Record:
    cell: Record = {"level": level, "condition": condition.value}
    for measure in MEASURES:
        fit = contrast([[(1, values := probed.values(measure, condition, level))]])
        cell |= entries.bounds(measure, fit.estimate if fit else None, "mean")
        mean = fmean(value.now for value in values.values()) if values else None
        cell |= {f"{measure}_mean": mean, f"{measure}_sentences": len(values)}
    return cell


def _average(values: Values) -> Entry:
    if not values:
        return entries.EMPTY
    mean, fit = fmean(value.now for value in values.values()), contrast([[(1, values)]])
    return Entry(signed(mean), interval=_bounds(fit) if fit else "")


def _bounds(fit: Fit) -> str:
    return f"[{signed(fit.estimate.low)}, {signed(fit.estimate.high)}]"


def _effect(effect: Effect) -> list[Entry]:
    fit, foretold = effect.fit, effect.factor in MEASURES
    label = f"by {effect.factor}" if foretold else f"by {effect.factor}, {effect.contrast}"
    change = Entry(signed(fit.estimate.value), interval=_bounds(fit), strong=bool(fit.direction))
    return [
        Entry(f"{OUTCOMES.get(effect.outcome, effect.outcome)} {label}"),
        Entry(str(fit.sentences)),
        change,
        entries.p_value(fit.p),
    ]


def _picture(probed: Probed, number: int) -> WordChart:
    places = {name: n for n, name in enumerate([*Condition, *LEVELS])}
    probes = sorted(
        probed.probes, key=lambda p: (places[p.stimulus.condition], places[p.stimulus.level])
    )
    return WordChart(
        "probe-words" + f"-{number}" * (number > 1),
        one_line(f"How {probed.name} reads each word"),
        (),
        "",
        notes=[f"The first {_MOST_DRAWN} of {len(probes):,}."] * (len(probes) > _MOST_DRAWN),
        sentences=[
            (entries.cell_label(p.stimulus.condition, p.stimulus.level), p.words)
            for p in probes[:_MOST_DRAWN]
        ],
    )
