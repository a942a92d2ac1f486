"""Every effect, model by model."""

from collections.abc import Iterable, Sequence

from semdec_tui.reports import entries, phrases
from semdec_tui.reports.opening import Openings
from semdec_tui.reports.phrases import COLUMN_NAMES
from semdec_tui.reports.report import (
    Block,
    Chart,
    Entry,
    Mark,
    Panel,
    Plot,
    Prose,
    Record,
    ReportTable,
)
from semdec_tui.reports.sections import counts
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.factors import OPERATION
from semdec_tui.stats.outcomes import RIGHT, SHARES
from semdec_tui.stats.results import Results
from semdec_tui.stats.switches import ignored_switches
from semdec_tui.terminal.lines import Link
from semdec_tui.text import count, one_line

INTERVALS = (
    "Each 95% interval takes the sentence as its unit, and covers every way of counting the open "
    "trials, those with no sure verdict."
)
_CHANGE = "A change is in percentage points or, for tokens, a ratio."
_COLUMNS = ["question", "outcome", "sentences", "open", "change", "p", "Holm"]


def blocks(results: Results) -> list[Block]:
    found = [each for each in results.effects.found if each.fit.varies]
    models = sorted(dict.fromkeys(each.model for each in found), key=bool)
    panels = [
        Panel(model or "All models", [_row(each) for each in found if each.model == model])
        for model in models
    ]
    claims = (
        "A marked effect is claimed: it stands after Holm's adjustment for the "
        f"{count(len(results.effects.family), 'comparison')} that this report made."
    )
    notes = [
        f"{_CHANGE} A trend is the change for each step. “Open” counts the trials that are open "
        "for that outcome, and an outcome that never varied is left out.",
        f"{INTERVALS} {claims}",
    ]
    return [
        *_chart([each for each in found if each.is_whole], f"{INTERVALS} {claims}"),
        ReportTable("Effects by model", _COLUMNS, panels, notes, labels=2),
        Prose("What was not compared", _caveats(results), tight=True),
    ]


def asked_table(results: Results) -> ReportTable:
    """The answers to --compare."""
    asked = (each for each in results.effects.found if each.asked)
    found = [each for each in asked if each.fit.varies or each.outcome == RIGHT]
    panels = [
        Panel(question.name, [_asked_row(each) for each in found if each.question == question])
        for question in dict.fromkeys(each.question for each in found)
    ]
    columns = ["outcome", "within", "first", "second", "change", "Holm"]
    note = f"{_CHANGE} A marked one is claimed. The counts are of the trials that it was made from."
    return ReportTable("The comparisons that you asked for", columns, panels, [note], labels=2)


def data(results: Results, studies: Openings) -> Record:
    return found(results, studies) | {"tags": counts.tags(results)}


def found(results: Results, studies: Openings) -> Record:
    chosen = [record for study in studies for record in study(results).effects]
    return {"effects": records(results.effects.found) + chosen, "caveats": _caveats(results)}


def records(effects: Iterable[Effect]) -> list[Record]:
    return [
        {
            "outcome": each.outcome,
            "factor": each.factor,
            "contrast": each.contrast,
            "model": each.model,
            **dict(zip(("estimate", "low", "high"), each.estimate, strict=True)),
            "p": each.fit.p,
            "sentences": each.fit.sentences,
            "open": len(each.fit.open.trials),
            "operation": each.part[1] if each.part and each.split_by == OPERATION else None,
            "within": each.within or None,
            "p_holm": each.p_holm,
            "claimed": each.claimed,
            "asked": each.asked,
        }
        for each in effects
    ]


def switches_not_taken(results: Results) -> list[str]:
    names = {each.model.key: each.model_name for each in results.series}
    ignored = ignored_switches(results.everything.trials)
    return [switch.sentence(names[key]) for key, switch in ignored.items()]


def _caveats(results: Results) -> list[str]:
    return [*switches_not_taken(results), *results.effects.caveats]


def _row(effect: Effect) -> list[Entry]:
    fit, label = effect.fit, phrases.label(effect)
    names = map(Entry, (label, COLUMN_NAMES[effect.outcome], str(fit.sentences)))
    unknown = entries.amount(fit.open, f"{label} · open")
    return [*names, unknown, phrases.entry(effect), p_entry(fit.p), p_entry(effect.p_holm)]


def p_entry(p: float) -> Entry:
    """Never strong: here it is the change that is marked."""
    return Entry(entries.p_value(p).text)


def _asked_row(effect: Effect) -> list[Entry]:
    label, sides = phrases.label(effect), []
    for value in (effect.question.first, effect.question.last):
        if verdict := SHARES.get(effect.outcome):
            group = effect.fit.side(value)
            link = Link(f"{label} · {value} · {verdict.named}", group.given(verdict))
            sides.append(Entry(f"{len(link.group.trials)}/{group.tally.n}", link=link))
        else:
            sides.append(entries.EMPTY)
    names = Entry(COLUMN_NAMES[effect.outcome]), Entry(one_line(effect.within, 80) or "all")
    return [*names, *sides, phrases.entry(effect), p_entry(effect.p_holm)]


def _chart(wholes: Sequence[Effect], note: str) -> list[Chart]:
    plots = [
        Plot(phrases.OUTCOMES[outcome], marks)
        for outcome in SHARES
        if (marks := [_mark(each) for each in wholes if each.outcome == outcome])
    ]
    widest = max((abs(b) for p in plots for m in p.marks for b in m.estimate or ()), default=0)
    scale = (-50, 50) if widest <= 0.5 else (-100, 100)
    return (
        [Chart("effects", "The effects", plots, "change in points", scale, [note])] if plots else []
    )


def _mark(effect: Effect) -> Mark:
    label = phrases.label(effect)
    return Mark(label, Link(label, effect.fit.trials), phrases.entry(effect), phrases.shown(effect))
