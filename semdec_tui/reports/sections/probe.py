"""What the probes show. None of it is a verdict."""

from collections.abc import Collection, Iterator
from statistics import fmean

from semdec_tui.experiment.probe import ABOUT, CANNOT_READ
from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.reports import entries, phrases
from semdec_tui.reports.report import (
    Block,
    Entry,
    Panel,
    Prose,
    Record,
    ReportTable,
    WordChart,
    file_name,
)
from semdec_tui.reports.rows import probe_row
from semdec_tui.reports.sections.effects import p_entry, records
from semdec_tui.stats.contrast import MIN_SENTENCES, mean_over_sentences
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.probes import MEASURES, Probed
from semdec_tui.stats.results import Results
from semdec_tui.stats.tally import Estimate
from semdec_tui.terminal.probe_words import signed
from semdec_tui.text import count, one_line

_MOST_DRAWN = 200
_MEANING = (
    "Reading is the mean log-probability of each word's own glyph: 0 is sure, and chance is −2.5. "
    "Pull is the log-probability of the lure less that of the result, for questions alone. The "
    f"sentence is the unit, and an interval takes {MIN_SENTENCES}."
)
_FORETOLD = (
    "A row such as “Right by reading” is the change in a sentence's share of that verdict "
    "for each unit of its probe, over all levels. It takes sampled trials whose verdicts differ."
)


def blocks(results: Results) -> list[Block]:
    if not results.probed:
        return []
    levels = [Panel(one_line(each.name), [*_cells(each)]) for each in results.probed]
    effects = [
        Panel(one_line(each.name), rows)
        for each in results.probed
        if (rows := [*map(_effect, (*each.effects, *each.foretold))])
    ]
    columns = ["question", "sentences", "change", "p", "Holm"]
    return [
        Prose("What the probe found", [*map(finding, results.probed), ABOUT], tight=True),
        ReportTable("Reading and pull", ["level", "sentences", *MEASURES], levels, [_MEANING]),
        ReportTable("Effects on the probe", columns, effects, [_FORETOLD]),
        *(_picture(each, len(results.probed) > 1) for each in results.probed),
    ]


def data(results: Results) -> Record:
    probes = [
        {
            "model": each.name,
            "at_chance": each.at_chance,
            "cells": [_cell(each, condition, level) for condition, level in each.cells],
            "effects": records(each.effects),
            "foretold": [record | {"contrast": "slope"} for record in records(each.foretold)],
            "stimuli": [*map(probe_row, each.probes)],
        }
        for each in results.probed
    ]
    return {"probes": probes}


def finding(probed: Probed) -> str:
    name = one_line(probed.name)
    if probed.at_chance:
        return f"{name} {CANNOT_READ}."
    levels = [e for e in probed.effects if (e.factor, e.outcome) == ("level", "reading")]
    if not levels:
        reading = signed(fmean(probe.reading for probe in probed.probes))
        probes = count(len(probed.probes), "probe")
        return f"{name} reads at {reading} over {probes}: too few for a claim on the levels."
    # The clearest that is claimed, or else the trend, which comes last.
    effect = min((e for e in levels if e.claimed), key=lambda e: e.fit.p, default=levels[-1])
    estimate, verb = effect.estimate, "shows no clear change"
    if effect.claimed:
        verb = "rises" if estimate.value > 0 else "falls"
    elif not estimate.low <= 0 <= estimate.high:
        verb += phrases.ONCE_ADJUSTED
    setting = phrases.capital(phrases.setting(effect.question))
    return f"{setting}, the reading of {name} {verb}, {signed(estimate.value)} {_bounds(estimate)}."


def _cells(probed: Probed) -> Iterator[list[Entry]]:
    for condition, level in probed.cells:
        values = [probed.values(measure, condition, level).values() for measure in MEASURES]
        label = Entry(entries.cell_label(condition, level))
        yield [label, Entry(str(len(values[0]))), *map(_average, values)]


def _cell(probed: Probed, condition: Condition, level: str) -> Record:
    cell: Record = {"level": level, "condition": condition.value}
    for measure in MEASURES:
        values = probed.values(measure, condition, level).values()
        cell |= entries.bounds(measure, mean_over_sentences(values), "mean")
        cell[f"{measure}_mean"] = fmean(values) if values else None
        cell[f"{measure}_sentences"] = len(values)
    return cell


def _average(values: Collection[float]) -> Entry:
    if not values:
        return entries.EMPTY
    estimate = mean_over_sentences(values)
    return Entry(signed(fmean(values)), interval=_bounds(estimate) if estimate else "")


def _bounds(estimate: Estimate) -> str:
    return f"[{signed(estimate.low)}, {signed(estimate.high)}]"


def _effect(effect: Effect) -> list[Entry]:
    fit, foretold = effect.fit, effect.factor in MEASURES
    label = f"by {effect.factor}" if foretold else f"by {effect.factor}, {effect.contrast}"
    return [
        Entry(f"{phrases.OUTCOMES.get(effect.outcome, effect.outcome)} {label}"),
        Entry(str(fit.sentences)),
        Entry(signed(fit.estimate.value), interval=_bounds(fit.estimate), strong=effect.claimed),
        p_entry(fit.p),
        p_entry(effect.p_holm),
    ]


def _picture(probed: Probed, among_others: bool) -> WordChart:
    places = {name: n for n, name in enumerate([*Condition, *LEVELS])}
    probes = sorted(
        probed.probes, key=lambda p: (places[p.stimulus.condition], places[p.stimulus.level])
    )
    return WordChart(
        f"probe-words-{file_name(probed.name)}" if among_others else "probe-words",
        one_line(f"How {probed.name} reads each word"),
        (),
        "",
        notes=[f"The first {_MOST_DRAWN} of {len(probes):,}."] if probes[_MOST_DRAWN:] else [],
        sentences=[
            (entries.cell_label(p.stimulus.condition, p.stimulus.level), p.words)
            for p in probes[:_MOST_DRAWN]
        ],
    )
