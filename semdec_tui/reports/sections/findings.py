"""The answers of a study: in plain sentences, as a figure, and model by model."""

from collections.abc import Iterable, Sequence

from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Chart, Entry, Mark, Panel, Plot, Prose, ReportTable
from semdec_tui.reports.sections import probe
from semdec_tui.stats.cells import Group
from semdec_tui.stats.difference import Fit
from semdec_tui.stats.effects import TREND, Effect
from semdec_tui.stats.results import Results
from semdec_tui.terminal.lines import Link
from semdec_tui.text import count, one_line

_OUTCOMES = {"crtc": "right sums (CRtC)", "rts": "answers to the sentence (RtS)"}
_SHORT = {"crtc": "CRtC", "rts": "RtS"}
_MOST_SAID = 6
_METHOD = (
    "The sentence is the unit of each 95% interval, and none is adjusted for the others. A trend "
    "is the change for each step. RtS is paired only over the sentences that can be answered."
)

Question = tuple[str, str]


def blocks(results: Results) -> list[Block]:
    if all(trial.slot.phase for trial in results.everything.graded.trials):
        return []
    questions = _questions(results.effects.headline)
    # Differences between models are in the figure: the study is about the sentences.
    said = sorted(questions.values(), key=lambda effects: effects[0].factor == "model")
    sentences = [_sentence(effects, results) for effects in said[:_MOST_SAID]]
    sentences = sentences or [_counts_alone(results)]
    ranked = results.ranking
    if ranked and ranked[0].tally.rts:
        top = ranked[0]
        sentences.append(
            f"Most often answered: “{one_line(top.trials[0].stimulus.origin, 80)}”, "
            f"in {top.tally.rts} of {count(top.tally.n, 'trial')}."
        )
    sentences += map(probe.finding, results.probed[:_MOST_SAID])
    caveats = list(results.effects.caveats)
    more = [f"Effects has {len(caveats) - 3} more such notes."] if len(caveats) > 4 else caveats[3:]
    found: list[Block] = [Prose("What was found", sentences + caveats[:3] + more, tight=True)]
    plots = [
        Plot(name[0].upper() + name[1:], marks)
        for outcome, name in _OUTCOMES.items()
        if (marks := [_mark(e) for e in results.effects.headline if e.outcome == outcome])
    ]
    if plots:
        widest = max(abs(b) for e in results.effects.headline for b in e.fit.estimate)
        scale = (-50, 50) if widest <= 0.5 else (-100, 100)
        found.append(Chart("findings", "The effects", plots, "change in points", scale, [_METHOD]))
    return found


def by_model(results: Results) -> list[Block]:
    effects = results.effects
    panels = [
        Panel(model or "All models", rows)
        for model in (None, *effects.models)
        if (rows := [*map(_row, _questions(e for e in effects.found if e.model == model).values())])
    ]
    columns = ["question", "sentences", "CRtC", "p", "RtS", "p"]
    found: list[Block] = [
        ReportTable("Effects by model, in points", columns, panels, [_METHOD])
    ] * bool(panels)
    if len(effects.caveats) > 4:
        found.append(Prose("What was not compared", list(effects.caveats), tight=True))
    return found + [_by_tag(results, tag) for tag in results.tags]


def interval(fit: Fit, unit: str = " points") -> str:
    value, low, high = map(entries.points, fit.estimate)
    return f"{value}{unit} [{low}, {high}]"


def _questions(effects: Iterable[Effect]) -> dict[Question, list[Effect]]:
    questions: dict[Question, list[Effect]] = {}
    for effect in effects:
        questions.setdefault((effect.factor, effect.contrast), []).append(effect)
    return questions


def _label(effect: Effect) -> str:
    return one_line(f"{effect.factor} {effect.contrast}", 80)


def _sentence(effects: Sequence[Effect], results: Results) -> str:
    first = effects[0]
    lead = one_line(f"With {first.factor} {first.contrast.replace(' vs ', ' against ')}", 120)
    if first.contrast == TREND:
        lead = f"With each step up in {one_line(first.factor, 40)}"
    if first.model and len(results.effects.models) > 1:
        lead += f" ({first.model})"
    parts = []
    for effect in effects:
        _, low, high = effect.fit.estimate
        verb = "rises" if low > 0 else "falls" if high < 0 else "shows no clear change"
        parts.append(f"{_SHORT[effect.outcome]} {verb}, {interval(effect.fit)}")
    return f"{lead}: {'; '.join(parts)}."


def _counts_alone(results: Results) -> str:
    tally = results.everything.tally
    return (
        f"Of {count(tally.n, 'verdict')}, {tally.crtc:,} had the right sum and {tally.rts:,} "
        "answered the sentence. These are counts, and support no claim of an effect."
    )


def _mark(effect: Effect) -> Mark:
    estimate = effect.fit.estimate
    return Mark(
        _label(effect), Link(_label(effect), Group()), entries.difference(estimate), estimate
    )


def _row(effects: Sequence[Effect]) -> list[Entry]:
    row = [Entry(_label(effects[0])), Entry(str(effects[0].fit.sentences))]
    for outcome in _OUTCOMES:
        fit = next((effect.fit for effect in effects if effect.outcome == outcome), None)
        row += (
            [entries.difference(fit.estimate), entries.p_value(fit.p)]
            if fit
            else [entries.EMPTY] * 2
        )
    return row


def _by_tag(results: Results, tag: str) -> ReportTable:
    panels = []
    for series in results.with_sentences:
        named = [(one_line(v, 60) or "none", group) for v, group in series.by_tag(tag).items()]
        rows = [[Entry(v), *entries.outcomes(group, f"{series.name} · {v}")] for v, group in named]
        panels.append(Panel(series.name, rows))
    return ReportTable(
        f"Results by {one_line(tag)}", [one_line(tag), "n", *entries.OUTCOMES], panels
    )
