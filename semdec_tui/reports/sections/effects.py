"""Every effect, model by model."""

import math
from collections.abc import Iterable

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Entry, Panel, Prose, Record, ReportTable
from semdec_tui.reports.sections import counts
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.results import Results
from semdec_tui.stats.tally import Estimate
from semdec_tui.text import one_line

OUTCOMES = {"crtc": entries.RIGHT, "rts": entries.FOOLED, "tokens": "Tokens"}
VERBS = {1: "rises", -1: "falls", 0: "shows no clear change"}
METHOD = (
    "Each 95% interval takes the sentence as its unit and covers every way of counting the open "
    "trials, those with no sure verdict. One that leaves out “no change” is marked; none is "
    "adjusted for the others. A trend is the change for each step. Fooled is compared only among "
    "sentences that can be answered, from level 3 up."
)


def blocks(results: Results) -> list[Block]:
    effects = results.effects
    panels = [
        Panel(model or "All models", rows)
        for model in (None, *effects.models)
        if (rows := [*map(_row, (each for each in effects.found if each.model == model))])
    ]
    columns = ["question", "outcome", "sentences", "open", "change", "p"]
    note = f"A change is in percentage points or, for tokens, a ratio. {METHOD}"
    return [
        ReportTable("Effects by model", columns, panels, [note], labels=2),
        Prose("What was not compared", list(effects.caveats), tight=True),
    ]


def data(results: Results) -> Record:
    effects = results.effects
    found = {"effects": records(effects.found), "caveats": list(effects.caveats)}
    return found | {"tags": counts.tags(results)}


def records(effects: Iterable[Effect]) -> list[Record]:
    return [
        {
            **{key: getattr(each, key) for key in ("outcome", "factor", "contrast", "model")},
            **dict(zip(("estimate", "low", "high"), each.estimate, strict=True)),
            "p": each.fit.p,
            "sentences": each.fit.sentences,
            "open": len(each.fit.open.trials),
            "operation": each.within or None,
        }
        for each in effects
    ]


def label(effect: Effect) -> str:
    unit = f" per {effect.question.unit:g}" * (effect.question.unit != 1)
    within = f" ({effect.within})" * bool(effect.within)
    return one_line(f"{effect.factor} {effect.contrast}{unit}{within}", 120)


def shown(effect: Effect) -> Estimate:
    """For each unit of its question, where JSON has it for each 1."""
    unit, ratio = effect.question.unit, effect.outcome == "tokens"
    return Estimate(*(math.exp(unit * v) if ratio else unit * v for v in effect.fit.estimate))


def change(effect: Effect) -> Entry:
    return entries.difference(effect.fit, label(effect), shown(effect), effect.outcome == "tokens")


def _row(effect: Effect) -> list[Entry]:
    fit = effect.fit
    names = map(Entry, (label(effect), OUTCOMES[effect.outcome], str(fit.sentences)))
    unknown = entries.amount(fit.open, f"{label(effect)} · open")
    return [*names, unknown, change(effect), entries.p_value(fit.p)]
