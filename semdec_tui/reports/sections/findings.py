"""The answers of a study, in plain sentences and as a figure. The largest comes first."""

from collections.abc import Sequence
from operator import itemgetter

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import entries
from semdec_tui.reports.report import Block, Chart, Mark, Plot, Prose, Record
from semdec_tui.reports.sections import effects, ladder, models, open_trials
from semdec_tui.reports.sections.effects import OUTCOMES, VERBS
from semdec_tui.stats.cells import Group
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.factors import MODEL, switches_not_taken
from semdec_tui.stats.results import Results
from semdec_tui.stats.tally import CONFIDENCE
from semdec_tui.terminal.lines import Link
from semdec_tui.text import count, one_line

_MOST_SAID, _MOST_CAVEATS = 6, 3
_SAME_SIZE = 0.03  # a model's own effect that is this near the pooled one adds nothing to it
_MORE = "`--only effects` has them all."
_LEVELS = {"1": "nonsense", "2": "unrelated words", "3": "a statement"}
_LEVELS |= {"4a": "a request", "4b": "a question"}
_CONTROLS = {
    "scrambled": "With the words of each sentence scrambled",
    "nonsense": "With nonsense in place of each sentence",
    "digits": "With plain digits in place of each sentence",
    "variant": "With your variant in place of each sentence",
}


def blocks(results: Results) -> list[Block]:
    if not (said := _sentences(results)):
        return []
    table, headline = models.table(results), results.effects.headline
    found: list[Block] = [Prose("What was found", said, tight=True), *filter(None, [table])]
    # Where only the model varies, its table opens the report, under the one largest finding.
    if table and len({s.model.key for s in results.series}) == len(results.effects.models):
        first = Prose("What was found", said[:1], tight=True)
        found = [first, table, Prose("What else was found", said[1:], tight=True)]
    plots = [
        Plot(OUTCOMES[outcome], marks)
        for outcome in ("crtc", "rts")
        if (marks := [_mark(effect) for effect in headline if effect.outcome == outcome])
    ]
    widest = max((abs(b) for p in plots for m in p.marks for b in m.estimate or ()), default=0)
    scale = (-50, 50) if widest <= 0.5 else (-100, 100)
    chart = Chart("findings", "The effects", plots, "change in points", scale, [effects.METHOD])
    return found + [chart] * bool(plots)


def data(results: Results) -> Record:
    return {
        "findings": _sentences(results),
        "models": models.records(results),
        "effects": effects.records(results.effects.found),
        "caveats": list(results.effects.caveats),
    }


def _sentences(results: Results) -> list[str]:
    if all(trial.slot.phase for trial in results.everything.trials):
        return []
    questions: dict[str, list[Effect]] = {}
    for effect in sorted(_worth_saying(results), key=_prominence):
        questions.setdefault(_lead(effect, results), []).append(effect)
    # What the paper asks is said however small it is: the effect of level, and of thinking on it.
    kept = {
        lead: own
        for number, (lead, own) in enumerate(questions.items())
        if number < _MOST_SAID or any(_is_the_papers(each, results) for each in own)
    }
    said = switches_not_taken(results.everything.trials)
    said += [ladder.finding(e) for e in results.ladders if results.climbed or e.points.ratio]
    said += [
        f"{lead}: {'; '.join(map(_clause, sorted(own, key=itemgetter(0))))}."
        for lead, own in kept.items()
    ]
    if more := len(questions) - len(kept):
        said.append(f"That leaves {more:,} more, each smaller or less clear. {_MORE}")
    asked = {(e.factor, e.model) for own in kept.values() for e in own if e.fit.undecided}
    undecided = [e.fit.open for e in results.effects.found if (e.factor, e.model) in asked]
    if not (kept or results.climbed):
        said.append(_counts_alone(results.everything))
        undecided = [results.everything.open_for(*Verdict)]
    said += open_trials.advice(Group.pool(undecided), results)
    caveats = [each for each in results.effects.caveats if "did not take" not in each]
    if caveats[_MOST_CAVEATS + 1 :]:
        caveats[_MOST_CAVEATS:] = [f"There are {len(caveats) - _MOST_CAVEATS} more notes. {_MORE}"]
    return [*said, *_deceiver(results), *_averaged(results), *caveats]


def _worth_saying(results: Results) -> list[Effect]:
    """One model's own effect is said only if it stands up to having looked at every model."""
    chance = (1 - CONFIDENCE) / (len(results.effects.models) or 1)
    headline, found = results.effects.headline, results.effects.found
    clear = (e for e in found if e.fit.p < chance and not e.question.trend)
    own = (e for e in clear if not any(_repeats(e, pooled) for pooled in headline))
    said: dict[object, Effect] = {}
    for e in sorted((*headline, *own), key=lambda effect: effect.question.trend):
        # Other outcomes are said where they are clear, and between models the table has them.
        usual = e.outcome == "crtc" or (e.outcome == "rts" and e.factor == "level")
        side_issue = e.outcome == "tokens" and (e.under or e.factor == MODEL)
        if usual or ((e.fit.direction or e.fit.undecided) and not side_issue):
            # The trend over levels is said only where it tells another story than their ends.
            question = (
                (e.factor, e.under and e.under[1][0])
                if e.question.factor == "level"
                else e.question
            )
            story = e.fit.direction, e.fit.undecided
            said.setdefault((question, e.outcome, e.model, e.within, story), e)
    return list(said.values())


def _repeats(effect: Effect, pooled: Effect) -> bool:
    one, other = (
        (e.factor, e.contrast, e.outcome, e.within, e.fit.direction) for e in (effect, pooled)
    )
    return one == other and abs(effect.fit.estimate.value - pooled.fit.estimate.value) < _SAME_SIZE


def _prominence(effect: Effect) -> tuple[bool, bool, bool, float]:
    fit, size = effect.fit, abs(effect.fit.estimate.value * effect.question.unit)
    return not fit.direction, effect.outcome == "tokens", not fit.undecided, -round(size, 9)


def _is_the_papers(effect: Effect, results: Results) -> bool:
    question = effect.question
    asked = (effect.outcome, question.factor, question.trend) == ("crtc", "level", False)
    return asked and effect in results.effects.headline


def _lead(effect: Effect, results: Results) -> str:
    factor, first, last, trend, unit = effect.question
    if factor == "level":
        span = f"from {_LEVELS[first]} (level {first}) to {_LEVELS[last]} (level {last})"
        lead = f"With each level {span}" if trend else span.capitalize()
    elif trend:
        step = "step" if unit == 1 else f"{unit:g} more"
        lead = f"With each {step} in {factor}, from {first} to {last}"
    elif factor == "condition":
        lead = _CONTROLS[last]
    else:
        lead = f"With {factor} {last} against {first}"
    if effect.under:
        lead += f", with thinking {effect.under[1][0]} against {effect.under[0][0]}"
    if len(results.effects.models) > 1 and factor != MODEL:
        lead += f", for {effect.model}" if effect.model else ", over all models"
    return one_line(lead + f", under the operation {effect.within}" * bool(effect.within), 300)


def _clause(effect: Effect) -> str:
    fit, change, name = effect.fit, effects.change(effect), OUTCOMES[effect.outcome]
    size = f"{change.text} points {change.interval}"
    if effect.outcome == "tokens":
        name, size = "the number of tokens written", f"{change.text} {change.interval}"
    if fit.undecided:
        what = f"the effect of level on {name} differs" if effect.under else f"{name} changes"
        return (
            f"the trials cannot tell whether {what}, {change.interval}, as too many are unsettled"
        )
    if not effect.under:
        return f"{name} {VERBS[fit.direction]}, {size}"
    (first, before), (last, after) = effect.under
    how = "larger" if abs(after) > abs(before) else "smaller" if after * before > -1e-9 else "turn"
    how = how if fit.direction else "neither clearly larger nor clearly smaller"
    return (
        f"thinking makes the effect of level on {name} {how}. It is {entries.points(before)} with "
        f"{first} and {entries.points(after)} with {last}, a difference of {size}"
    )


def _counts_alone(everything: Group) -> str:
    tally = everything.tally
    return (
        f"Of {count(tally.n, 'verdict')}, {tally.crtc:,} are {entries.RIGHT} and {tally.rts:,} "
        f"{entries.FOOLED}. These are counts, and support no claim of an effect."
    )


def _deceiver(results: Results) -> Sequence[str]:
    return [
        f"Most often answered: “{one_line(sentence, 80)}”, with a sure verdict of Fooled in "
        f"{len(fooled.trials)} of {count(len(group.trials), 'trial')}."
        for sentence, group in [*results.ranking.items()][:1]
        if (fooled := group.surely(Verdict.RTS))
    ]


def _averaged(results: Results) -> Sequence[str]:
    varied = dict.fromkeys(pair.factor for pair in results.effects.pairs)
    settings = [factor for factor in varied if factor != "condition"]
    said = (
        f"The study varies {one_line(', '.join(settings), 200)}. An effect is the average over "
        "whatever else varies. The effect of level uses one operation and the first wording."
    )
    return [said] * bool(settings and results.effects.found)


def _mark(effect: Effect) -> Mark:
    label = effects.label(effect)
    return Mark(
        label, Link(label, effect.fit.trials), effects.change(effect), effects.shown(effect)
    )
