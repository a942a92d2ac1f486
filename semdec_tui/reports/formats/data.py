"""A report's numbers for programs: one JSON object, or its cells as CSV."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from semdec_tui.experiment.stimulus import Condition
from semdec_tui.reports.formats.spreadsheet import csv_lines
from semdec_tui.reports.report import Report
from semdec_tui.reports.rows import probe_row
from semdec_tui.reports.sections import hunt
from semdec_tui.reports.sections.review import without_judge
from semdec_tui.reports.sections.sentences import by_length
from semdec_tui.reports.sections.significance import TEST_NOTES
from semdec_tui.stats.agreement import Reviewers
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.comparisons import Comparison
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.paper_counts import CAVEAT, CITATION, PAPER_COUNTS
from semdec_tui.stats.probes import MEASURES, Probed, ProbeEffect, average
from semdec_tui.stats.reasoning import Reasoning
from semdec_tui.stats.results import Results
from semdec_tui.stats.share import Estimate, Share
from semdec_tui.stats.spending import Spending
from semdec_tui.stats.studies import Study

Record = dict[str, Any]

_COUNTS = ("n", "rtc", "crtc", "na", "rts", "no_verdict")
_FLAGS = ("failed", "cancelled", "cut_off", "unsure", "overruled")
_CSV_KEYS = ("model", "level", "condition", "wording", "parameters", "session_kind")
_KEYS = {  # by section
    "Findings": ("effects", "caveats"),
    "Effects": ("effects", "caveats", "tags"),
    "Counts": ("cells",),
    "Figures": ("cells",),
    "Tests": ("comparisons", "left_out"),
    "Sentences": ("sentences", "ranking", "lengths"),
    "Controls": ("controls",),
    "Wordings": ("wordings",),
    "Reasoning": ("thinking", "reasoning"),
    "Probe": ("probes",),
    "Hunt": ("hunts",),
    "Review": ("agreement", "reviewers", "cells_without_judge"),
}


def render_json(report: Report) -> str:
    return json.dumps(_document(report), indent=2, allow_nan=False) + "\n"


def _document(report: Report) -> Record:
    results = report.results
    comparisons = [*results.between_levels, *results.between_models]
    judged = any(trial.opinion for trial in results.everything.trials)
    document = {
        "title": report.title,
        "notices": report.notices,
        "sessions": [
            {"id": each.id, "kind": each.kind, "title": each.title, "source": each.source}
            for each in results.sessions
        ],
        "trials": len(results.everything.trials),
        "never_sent": results.merged.unsent,
        "test": results.method,
        "test_note": TEST_NOTES[results.method],
        "spent": Spending.of(results.sessions)._asdict(),
        "effects": [_effect(effect) for effect in results.effects.found],
        "caveats": list(results.effects.caveats),
        "cells": list(_cells(results)),
        "comparisons": [
            _pair(each) | {"p": each.p, "p_holm": each.p_holm}
            for each in comparisons
            if not each.left_out
        ],
        "left_out": [_pair(c) | {"reason": c.left_out} for c in comparisons if c.left_out],
        "sentences": list(_sentences(results)),
        "ranking": [
            {"sentence": (first := group.trials[0].stimulus).origin, "level": first.level}
            | _counts(group)
            for group in results.ranking
        ],
        "tags": [
            {"model": series.name, "tag": tag, "value": value} | _counts(group)
            for tag in results.tags
            for series in results.series
            for value, group in series.by_tag(tag).items()
        ],
        "lengths": [
            {"model": series.name, "length": length} | _counts(group)
            for series in results.series
            for length, group in by_length(series).items()
        ],
        "controls": list(_contrasts(results.controls)),
        "wordings": list(_contrasts(results.wordings)),
        "thinking": list(_contrasts(results.thinking)),
        "reasoning": [_reasoning(row) for row in results.reasoning],
        "probes": [_probed(each) for each in results.probed],
        "hunts": [
            {"model": each.model.name, "finalists": [*map(hunt.row, standings.finalists)]}
            for each, standings in results.hunts
        ],
        "agreement": results.agreement._asdict() if results.agreement.n else None,
        "reviewers": [_reviewers(each) for each in results.reviewers],
        "cells_without_judge": list(_cells(results, without_judge)) if judged else None,
    }
    if report.with_paper:
        document["paper"] = _paper()
    if report.only:
        wanted = {key for title in report.only for key in _KEYS.get(title, ())}
        unwanted = {key for keys in _KEYS.values() for key in keys} - wanted
        return {key: value for key, value in document.items() if key not in unwanted}
    return document


def _probed(probed: Probed) -> Record:
    cells = []
    for condition, level in probed.cells:
        cell: Record = {"level": level, "condition": condition.value}
        for measure in MEASURES:
            values = [*probed.values(measure, condition, level).values()]
            value, fit = average(values) if values else (None, None)
            cell |= _estimate(measure, fit.estimate if fit else None, "mean")
            cell |= {f"{measure}_mean": value, f"{measure}_sentences": len(values)}
        cells.append(cell)
    return {
        "model": probed.name,
        "at_chance": probed.at_chance,
        "cells": cells,
        "effects": [*map(_effect, probed.effects())],
        "foretold": [*map(_effect, probed.foretold())],
        "stimuli": [*map(probe_row, probed.probes)],
    }


def _effect(effect: Effect | ProbeEffect) -> Record:
    estimate, p, sentences = effect.fit
    named = {key: value for key, value in vars(effect).items() if key != "fit"}
    bounds = {"estimate": estimate.value, "low": estimate.low, "high": estimate.high}
    return named | bounds | {"p": p, "sentences": sentences}


def _reviewers(reviewers: Reviewers) -> Record:
    differences = [{"id": trial.id, "verdicts": both} for trial, *both in reviewers.differences]
    return {"names": reviewers.names, **reviewers.agreement._asdict(), "differences": differences}


def render_csv(report: Report) -> str:
    rows = _cells(report.results)
    return "".join(csv_lines([*_CSV_KEYS, *_counts(Group()), "draws"], rows))


def _cells(
    results: Results, view: Callable[[Group], Group] = lambda cell: cell
) -> Iterator[Record]:
    kinds = [(each.kind, each.attempts.keys()) for each in results.sessions]
    for series in results.series:
        for condition, level, cell in series.every_cell():
            ids = {trial.id for trial in cell.trials}
            sources = {kind for kind, held in kinds if not held.isdisjoint(ids)}
            yield {
                "model": series.name,
                "level": level,
                "condition": condition.value,
                "wording": series.wording,
                "parameters": _parameters(series),
                "session_kind": "+".join(sorted(sources)),
                "draws": series.draws,
            } | _counts(view(cell))


def _parameters(series: Series) -> Any:
    # TOML has dates and nan, and JSON has neither: they become strings.
    return json.loads(json.dumps(series.model.params, default=str), parse_constant=str)


def _counts(group: Group) -> Record:
    record = {name: getattr(group.tally, name) for name in _COUNTS + _FLAGS}
    for name in ("rtc", "crtc", "na", "rts"):
        record |= _estimate(name, Share(record[name], record["n"]).estimate, "share")
    return record | _estimate("accuracy", group.accuracy.estimate, "share")


def _estimate(name: str, estimate: Estimate | None, value: str) -> Record:
    keys = (f"{name}_{value}", f"{name}_low", f"{name}_high")
    return dict(zip(keys, estimate, strict=True)) if estimate else dict.fromkeys(keys)


def _pair(comparison: Comparison) -> Record:
    record: Record = {}
    for suffix, side in (("a", comparison.a), ("b", comparison.b)):
        record |= {
            f"model_{suffix}": side.series.name,
            f"level_{suffix}": side.level,
            f"crtc_{suffix}": side.cell.crtc.k,
            f"n_{suffix}": side.cell.crtc.n,
            f"parameters_{suffix}": _parameters(side.series),
        }
    return record | {"condition": Condition.SENTENCE, "wording": comparison.a.series.wording}


def _sentences(results: Results) -> Iterator[Record]:
    driving = results.driving
    for series in results.series:
        for level, cell in series.levels().items():
            for sentence, group in cell.by_sentence.items():
                record = {"model": series.name, "level": level, "sentence": sentence}
                yield record | {"drives": (series, level, sentence) in driving} | _counts(group)


def _contrasts(studies: Sequence[Study]) -> Iterator[Record]:
    for study in studies:
        for stratum in study.strata:
            for contrast in stratum.contrasts:
                yield {
                    "model": study.model,
                    "level": stratum.level,
                    "baseline": study.baseline,
                    "arm": contrast.arm,
                    "sentences": contrast.sentences,
                    **_estimate("crtc", contrast.crtc, "difference"),
                    **_estimate("rts", contrast.rts, "difference"),
                    "no_claim": contrast.no_claim or None,
                    "baseline_counts": _counts(stratum.baseline),
                    "arm_counts": _counts(contrast.trials),
                }


def _reasoning(row: Reasoning) -> Record:
    parts = {
        "n": row.shown,
        "decoded": row.decoded,
        "summed": row.summed,
        "summed_then_rts": row.telling,
        "with_lure": row.with_lure,
        "mentioned_lure": row.lured,
    }
    return {
        "model": row.series.name,
        "level": row.level,
        **{name: len(group.trials) for name, group in parts.items()},
        "median_characters": row.median_characters,
    }


def _paper() -> Record:
    cells = [
        {"model": model, "level": level, "n": crtc.n, "crtc": crtc.k, "derived": derived}
        for model, levels in PAPER_COUNTS.items()
        for level, (crtc, derived) in levels.items()
    ]
    return {"source": CITATION, "caveat": CAVEAT, "cells": cells}
