"""Each model's breaking points, and the two curves that they come from."""

from collections.abc import Iterator, Sequence

from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import (
    Block,
    Curve,
    CurveLine,
    Entry,
    Mark,
    Panel,
    Prose,
    Record,
    ReportTable,
)
from semdec_tui.stats.cells import Group, sort_into_series
from semdec_tui.stats.ladder import SPELLINGS, BreakingPoints, LadderResult, ladders
from semdec_tui.stats.results import Results
from semdec_tui.stats.tally import Estimate
from semdec_tui.terminal.lines import Link

ABOUT = (
    "A breaking point is the length, in words and marks, at which a model is right half the time. "
    "The same calculations are spelled as questions and as nonsense. A ratio under 1 means that "
    "meaning makes the model break sooner."
)
_METHOD = (
    "Each curve is logistic in the logarithm of the length, and goes through the sure verdicts. "
    "The ratio's interval comes from leaving out one question at a time. It covers either way of "
    "counting the trials with no sure verdict."
)
_LINE_POINTS = 60


def blocks(results: Results) -> list[Block]:
    if not results.ladders:
        return []
    said = Prose("What the ladder found", [*map(finding, results.ladders), ABOUT], tight=True)
    return [said, *(curve(each, n) for n, each in enumerate(results.ladders, 1))]


def data(results: Results) -> Record:
    return {
        "ladders": [
            _row(each.series.name, each.series.design["operation"], each.points)
            | {"rungs": [*_rungs(each)]}
            for each in results.ladders
        ]
    }


def rows(session: Session) -> list[Record]:
    """Of `ladder --json`: one for each model, whether or not it answered."""
    assert isinstance(session.study, Ladder)
    found = {each.series.model.key: each.points for each in Results([session]).ladders}
    operation = session.study.prompts[0].stimulus.calculation.operation
    return [_row(model.name, operation, found.get(model.key)) for model in session.study.models]


def story(trials: Sequence[Trial], ended: bool = True) -> tuple[list[str], list[Curve]]:
    """What one ladder's trials show: a sentence for each model, and their curves."""
    found = list(ladders(sort_into_series(trials), least=1))
    said = [
        finding(e) if ended or e.points.ratio else f"{e.series.name} is climbing." for e in found
    ]
    return said, [*map(curve, found)]


def finding(ladder: LadderResult) -> str:
    name, points = ladder.series.name, ladder.points
    if not (points.ratio and points.sentence_length and points.nonsense_length):
        return f"The ladder gives no ratio for {name}. {points.note}"
    shown, clear = ratio(points.ratio), points.ratio.high < 1
    return (
        f"{name} is right half the time up to {_length(points.nonsense_length)} tokens of "
        f"nonsense, {'but only' if clear else 'and'} {_length(points.sentence_length)} of a "
        f"question: a ratio of {shown.text} {shown.interval}"
        f"{'' if shown.strong else ', which shows no clear cost of meaning'}."
    )


def ratio(estimate: Estimate | None) -> Entry:
    if not estimate:
        return entries.EMPTY
    value, low, high = estimate
    return Entry(f"{value:.2f}", interval=f"[{low:.2f}, {high:.2f}]", strong=not low <= 1 <= high)


def curve(ladder: LadderResult, number: int = 1) -> Curve:
    name, points, traces = ladder.series.name, ladder.points, []
    climbs = (points.questions, points.sentence_length), (points.nonsense, points.nonsense_length)
    for (condition, label), (climb, crossing) in zip(SPELLINGS.items(), climbs, strict=True):
        rungs = sorted(ladder.trials[condition].split(lambda t: t.stimulus.length).items())
        marks = [(at, _mark(own, f"{name} · {at} tokens of {label}")) for at, own in rungs]
        first, last = climb.lengths[0], climb.lengths[-1]
        lengths = (first * (last / first) ** (n / _LINE_POINTS) for n in range(_LINE_POINTS + 1))
        line = [(at, climb.curve.at(at)) for at in lengths if len(climb.counts) > 1]
        label += f" (half right at {_length(crossing)})" if crossing else ""
        traces.append(CurveLine(label, marks, line, crossing, len(traces), bool(traces)))
    title, own = f"Right answers against length, for {name}", [dict(t.points) for t in traces]
    table = [
        [Entry(str(at)), *(marks[at].figure if at in marks else entries.EMPTY for marks in own)]
        for at in sorted(own[0].keys() | own[1].keys())
    ]
    numbers = ReportTable(title, ["tokens", *SPELLINGS.values()], [Panel("", table)])
    file = "ladder" + f"-{number}" * (number > 1)
    return Curve(file, title, (), entries.RIGHT, (0, 100), [_METHOD], numbers, traces)


def _mark(group: Group, title: str) -> Mark:
    sure = group.where(lambda trial: not (trial.possible > {Verdict.CRTC}) and trial.verdict)
    return Mark(
        "", Link(title, group), entries.outcome(Verdict.CRTC, sure, title), sure.crtc.estimate
    )


def _length(tokens: float) -> str:
    return f"{tokens:.{int(tokens < 10)}f}"


def _rungs(ladder: LadderResult) -> Iterator[Record]:
    for condition in SPELLINGS:
        rungs = ladder.trials[condition].split(lambda trial: trial.stimulus.length)
        for length in sorted(rungs):
            yield {"condition": condition, "length": length} | entries.counts(rungs[length])


def _row(model: str, operation: str, points: BreakingPoints | None) -> Record:
    value, low, high = (points and points.ratio) or (None, None, None)
    return {
        "model": model,
        "operation": str(operation),
        "nonsense_length": points and points.nonsense_length,
        "sentence_length": points and points.sentence_length,
        "ratio": value,
        "low": low,
        "high": high,
        "note": points.note if points else "It has given no answer yet.",
    }
