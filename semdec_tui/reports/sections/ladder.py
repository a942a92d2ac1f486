"""Each model's breaking points, the curves that they come from, and how two ladders differ."""

from collections.abc import Iterator, Sequence

from semdec_tui.experiment.model_names import model_names
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries, phrases, summaries
from semdec_tui.reports.opening import Finding, Opening, Rank
from semdec_tui.reports.report import (
    CURVE_COLOURS,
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
from semdec_tui.reports.sections.models import ModelRow
from semdec_tui.stats.cells import Group, sort_into_series
from semdec_tui.stats.climb import Climb
from semdec_tui.stats.factors import MODEL, OPERATION, THINKING
from semdec_tui.stats.ladder import (
    SPELLINGS,
    BreakingPoints,
    LadderPair,
    LadderResult,
    Ratio,
    ladders,
    pairs_of,
    tokens,
)
from semdec_tui.stats.results import Results
from semdec_tui.stats.significance import CHANCE, Family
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


def opening(results: Results) -> Opening:
    family, pairs = results.effects.family, results.ladder_pairs
    asked = Family(pair.ratio.p for pair in pairs if pair.asked)
    p_holm = [(asked if pair.asked else family).adjusted(pair.ratio.p) for pair in pairs]
    findings = [_own_finding(each, family) for each in results.ladders if each.climbed]
    findings += [f for p in zip(pairs, p_holm, strict=True) for f in _pair_finding(*p)]
    compared = {pair.question for pair in pairs}
    for question in (q for q, ways in results.asked.items() if not ways and q not in compared):
        why = "it takes two runs that differ in that alone, or two such ladders with a ratio each"
        findings.append(Finding(Rank.ASKED, 0, f"There is no claim on {question.name}: {why}."))
    climbed = sorted((each for each in results.ladders if each.climbed), key=_strength)
    return Opening(
        findings,
        [_table(climbed, family)],
        [*map(_model_record, climbed)],
        [_pair_record(*each) for each in zip(pairs, p_holm, strict=True)],
    )


def blocks(results: Results) -> list[Block]:
    """A run's curves are shown only where there is no ladder to mistake them for."""
    if not (every := [each for each in results.ladders if each.climbed] or results.ladders):
        return []
    said = [_sentence(each, results.effects.family) for each in every]
    pairs = [pair for pair in results.ladder_pairs if not pair.asked]
    adjusted = [results.effects.family.adjusted(pair.ratio.p) for pair in pairs]
    said += [f.text for each in zip(pairs, adjusted, strict=True) for f in _pair_finding(*each)]
    return [Prose("What the ladder found", said, tight=True), *_curves(every)]


def data(results: Results) -> Record:
    records = [
        _row(each.name, each.series.design[OPERATION], each.points)
        | {"chosen_by": each.series.chosen_by or None}
        | {"claimed": _is_claimed(each, results.effects.family), "rungs": [*_rungs(each)]}
        for each in results.ladders
    ]
    return {"ladders": records}


def rows(session: Session) -> list[Record]:
    """Of `ladder --json`: one for each model, whether or not it answered."""
    every = ladders(sort_into_series(session.trials))
    found = {each.series.model.key: each.points for each in every if each.climbed}
    operation = session.study.prompts[0].stimulus.calculation.operation
    names = model_names(session.study.models)
    return [_row(name, operation, found.get(key)) for key, name in names.items()]


def story(trials: Sequence[Trial], ended: bool = True) -> tuple[list[str], list[Curve]]:
    """What one ladder's trials show: a sentence for each model, and their curves."""
    found = [each for each in ladders(sort_into_series(trials)) if each.climbed]
    ratios = [*(each.points.ratio for each in found), *(pair.ratio for pair in pairs_of(found))]
    family = Family(ratio.p for ratio in ratios if ratio)
    said = [
        _sentence(each, family)
        if ended or (each.points.ratio and each.points.ratio.value)
        else f"{each.name} is climbing."
        for each in found
    ]
    return said, _curves(found)


def _is_claimed(ladder: LadderResult, family: Family) -> bool:
    ratio = ladder.points.ratio
    return ratio is not None and family.adjusted(ratio.p) < CHANCE


def _own_finding(ladder: LadderResult, family: Family) -> Finding:
    points, text = ladder.points, _sentence(ladder, family)
    if points.ratio and _is_claimed(ladder, family):
        return Finding(Rank.CLEAR, _size(points.ratio), text)
    if points.fails_by_being_fooled:
        return Finding(Rank.RATE, points.fooled.k / points.fooled.n, text)
    return Finding(Rank.WHAT_HAPPENED, _size(points.ratio) if points.ratio else 0, text)


def _size(ratio: Ratio) -> float:
    """The share of the longer length that is lost."""
    return 1 - min(ratio.nearest, 1 / ratio.nearest)


def _sentence(ladder: LadderResult, family: Family) -> str:
    """Where being fooled is how the model fails, that comes first."""
    points, ratio, name = ladder.points, ladder.points.ratio, ladder.name
    first = f"{name} is {points.fooled_words}. " if points.fails_by_being_fooled else ""
    if ratio and points.sentence_length and points.nonsense_length:
        is_less = ratio.nearest < 1 and _is_claimed(ladder, family)
        said = (
            f"{'It' if first else name} is right half the time up to "
            f"{tokens(points.nonsense_length)} tokens of nonsense, "
            f"{'but only' if is_less else 'and'} {tokens(points.sentence_length)} of a question: "
            f"a ratio of {_ratio_words(ratio)}, {_cost_words(ladder, family)}."
        )
    elif ratio:
        subject = "The ratio" if first else f"For {name}, the ratio"
        said = f"{subject} is {_ratio_words(ratio)}, {_cost_words(ladder, family)}. {points.reason}"
    elif first:
        said = points.explanation
    else:
        said = f"The ladder gives no ratio for {name}. {points.reason}"
    if points.fooled.k and not first:
        said += f" It is {points.fooled_words}."
    return first + said


def _cost_words(ladder: LadderResult, family: Family) -> str:
    ratio = ladder.points.ratio
    assert ratio
    if _is_claimed(ladder, family):
        return "so meaning makes it break " + ("sooner" if ratio.nearest < 1 else "later")
    return f"which shows no clear cost of meaning{_allowance(ratio)}"


def _allowance(ratio: Ratio) -> str:
    leaves_out_one = (ratio.high or 1) < 1 or (ratio.low or 1) > 1
    return phrases.ONCE_ADJUSTED if leaves_out_one else ""


def _pair_finding(pair: LadderPair, p_holm: float) -> Iterator[Finding]:
    """Between models, only a clear difference is worth a word: their own ratios say the rest."""
    question, ratio, claimed = pair.question, pair.ratio, p_holm < CHANCE
    if question.factor == MODEL and not (claimed or pair.asked):
        return
    before, after = (each.points.ratio for each in (pair.first, pair.second))
    assert before and after
    shared = (phrases.part(*item) for item in pair.shared.items())
    where, rises = ", ".join([phrases.setting(question), *shared]), ratio.nearest < 1
    if not claimed:
        lead = f"The cost of meaning shows no clear change{_allowance(ratio)}"
    elif question.factor == MODEL:
        lead = f"Meaning costs {question.last} {'more' if rises else 'less'} than {question.first}"
    elif (question.factor, question.first) == (THINKING, "off"):
        lead = f"Thinking {'raises' if rises else 'lowers'} the cost of meaning"
    else:
        lead = f"The cost of meaning {'rises' if rises else 'falls'}"
    text = (
        f"{lead}: {where}, the ratio of the breaking points goes from {_ratio(before).text} to "
        f"{_ratio(after).text}. The second over the first is {_ratio_words(ratio)}."
    )
    if pair.asked:
        yield Finding(Rank.ASKED, 0, text)
    elif not claimed:
        yield Finding(Rank.WHAT_HAPPENED, 1, text)
    elif question.factor == MODEL:
        yield Finding(Rank.LESSER, _size(ratio), text)
    else:  # it is why the two were run, so it comes before either's own ratio
        yield Finding(Rank.CLEAR, max(map(_size, (ratio, before, after))) + 1e-6, text)


def _ratio(ratio: Ratio | None, claimed: bool = False) -> Entry:
    if not ratio:
        return entries.EMPTY
    if ratio.value:
        interval = f"[{ratio.low:.2f}, {ratio.high:.2f}]"
        return Entry(f"{ratio.value:.2f}", interval=interval, strong=claimed)
    return Entry(
        f"under {ratio.high:.2f}" if ratio.high else f"over {ratio.low:.2f}", strong=claimed
    )


def _ratio_words(ratio: Ratio) -> str:
    entry = _ratio(ratio)
    return f"{entry.text} {entry.interval}".rstrip()


def _strength(ladder: LadderResult) -> float:
    """The model that lasts longest on questions comes first."""
    return -(ladder.points.sentence_length or ladder.points.questions.surely_past or 0)


def _model_row(ladder: LadderResult) -> ModelRow:
    return ModelRow(
        ladder.series, ladder.trials[Condition.NONSENSE], ladder.trials[Condition.SENTENCE]
    )


def _table(climbed: Sequence[LadderResult], family: Family) -> ReportTable:
    table = []
    for ladder in climbed:
        name, points, row = ladder.name, ladder.points, _model_row(ladder)
        table.append(
            [
                Entry(name),
                _breaking_point(points.nonsense_length, points.nonsense),
                _breaking_point(points.sentence_length, points.questions),
                _ratio(points.ratio, _is_claimed(ladder, family)),
                *summaries.share_entries({"fooled": (row.questions, Verdict.RTS)}, name),
                summaries.cost_entry(row.trials),
            ]
        )
    columns = ["model", "nonsense", "questions", "ratio", "fooled", "cost"]
    note = (
        "A model breaks at the length, in words and marks, at which it is right half the time. "
        "Intervals allow for the trials with no sure verdict."
    )
    return ReportTable("Breaking points", columns, [Panel("", table)] if table else [], [note])


def _breaking_point(length: float | None, climb: Climb) -> Entry:
    past, short_of = climb.surely_past, climb.surely_short_of
    if length:
        return Entry(tokens(length))
    if past and not short_of:
        return Entry(f"over {past}")
    return Entry(f"under {short_of}") if short_of and not past else entries.EMPTY


def _curves(every: Sequence[LadderResult]) -> list[Curve]:
    """The models share one figure, as far as there are colours for them."""
    most = len(CURVE_COLOURS)
    parts = [every[first : first + most] for first in range(0, len(every), most)]
    return [
        _curve(part, "ladder" if number == 1 else f"ladder-part-{number}")
        for number, part in enumerate(parts, 1)
    ]


def _curve(every: Sequence[LadderResult], file: str) -> Curve:
    lines, panels = [], []
    for number, ladder in enumerate(every):
        own = [_line(ladder, condition) for condition in SPELLINGS]
        marks = [dict(line.points) for line in own]
        table = [
            [Entry(str(at)), *(each[at].figure if at in each else entries.EMPTY for each in marks)]
            for at in sorted(marks[0].keys() | marks[1].keys())
        ]
        name = ladder.name
        panels.append(Panel(name, table))
        if every[1:]:
            own = [line._replace(label=f"{name}: {line.label}", shade=number) for line in own]
        lines += own
    title = "Right answers against length"
    numbers = ReportTable(title, ["tokens", *SPELLINGS.values()], panels)
    if not every[1:]:
        title += f", for {every[0].name}"
    return Curve(file, title, (), entries.RIGHT, (0, 100), [ABOUT, _METHOD], numbers, lines)


def _line(ladder: LadderResult, condition: Condition) -> CurveLine:
    points, label, is_nonsense = (
        ladder.points,
        SPELLINGS[condition],
        condition is Condition.NONSENSE,
    )
    climb = points.nonsense if is_nonsense else points.questions
    crossing = points.nonsense_length if is_nonsense else points.sentence_length
    rungs = sorted(ladder.trials[condition].split(lambda trial: trial.stimulus.length).items())
    marks = [(at, _mark(own, f"{ladder.name} · {at} tokens of {label}")) for at, own in rungs]
    first, last = climb.lengths[0], climb.lengths[-1]
    lengths = (first * (last / first) ** (n / _LINE_POINTS) for n in range(_LINE_POINTS + 1))
    line = [(at, climb.curve.at(at)) for at in lengths if len(climb.counts) > 1]
    if crossing:
        label += f" (half right at {tokens(crossing)})"
    return CurveLine(label, marks, line, crossing, 1 if is_nonsense else 0, is_nonsense)


def _mark(group: Group, title: str) -> Mark:
    sure = group.where(lambda trial: not (trial.possible > {Verdict.CRTC}) and trial.verdict)
    figure = entries.outcome(Verdict.CRTC, sure, title)
    return Mark("", Link(title, group), figure, sure.crtc.estimate)


def _rungs(ladder: LadderResult) -> Iterator[Record]:
    for condition in SPELLINGS:
        rungs = ladder.trials[condition].split(lambda trial: trial.stimulus.length)
        for length in sorted(rungs):
            yield {"condition": condition, "length": length} | entries.counts(rungs[length])


def _row(model: str, operation: str, points: BreakingPoints | None) -> Record:
    ratio = points.ratio if points else None
    return {
        "model": model,
        "operation": str(operation),
        "nonsense_length": points and points.nonsense_length,
        "sentence_length": points and points.sentence_length,
        "ratio": ratio and ratio.value,
        "low": ratio and ratio.low,
        "high": ratio and ratio.high,
        "note": points.note if points else "It has given no answer yet.",
    }


def _model_record(ladder: LadderResult) -> Record:
    row = _row(ladder.name, ladder.series.design[OPERATION], ladder.points)
    own = {key: row[key] for key in ("model", "nonsense_length", "sentence_length", "ratio")}
    bounds = {"ratio_low": row["low"], "ratio_high": row["high"]}
    return _model_row(ladder).record(None) | own | bounds


def _pair_record(pair: LadderPair, p_holm: float) -> Record:
    climbs = [
        climb
        for each in (pair.first, pair.second)
        for climb in (each.points.questions, each.points.nonsense)
    ]
    answers = [answer for climb in climbs for answer in climb.answers]
    within = ", ".join(f"{name}={value}" for name, value in pair.shared.items() if name != MODEL)
    return {
        "outcome": "ratio",
        "factor": pair.question.factor,
        "contrast": pair.question.contrast,
        "model": pair.model,
        "estimate": pair.ratio.value,
        "low": pair.ratio.low,
        "high": pair.ratio.high,
        "p": pair.ratio.p,
        "sentences": len({answer.question for answer in answers}),
        "open": sum(answer.open for answer in answers),
        "operation": pair.shared.get(OPERATION),
        "within": within or None,
        "p_holm": p_holm,
        "claimed": p_holm < CHANCE,
        "asked": pair.asked,
    }
