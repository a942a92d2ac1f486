"""The findings of a run: one for each factor with a clear effect, then what simply happened."""

from collections.abc import Iterator, Sequence

from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.reports import phrases
from semdec_tui.reports.opening import Finding, Rank
from semdec_tui.reports.phrases import OUTCOMES, capital, joined
from semdec_tui.stats.cells import Group, Series
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.factors import DESIGN, LEVEL, MODEL
from semdec_tui.stats.outcomes import ACCURACY, CONFUSED, FOOLED, RIGHT, TOKENS
from semdec_tui.stats.questions import Question
from semdec_tui.stats.results import Results
from semdec_tui.text import count, one_line, percent, percent_range

_MOST_LISTED = 3
_MUCH_LARGER = 0.25
_FEW_OPEN = 0.05  # of a comparison's trials
# Where Right falls about as much as Fooled or Confused rises, it is they that say what happened.
_PREFERENCE = {FOOLED: 1.25, CONFUSED: 1.2, RIGHT: 1.0, ACCURACY: 0.8, TOKENS: 1.0}


def findings(results: Results) -> Iterator[Finding]:
    found, told = results.effects.found, list[Effect]()
    several = len({each.model.base_key for each in results.fair}) > 1
    for question, ways in results.asked.items():
        if ways:
            own = [each for each in found if each.question == question and each.outcome != TOKENS]
            yield Finding(Rank.ASKED, 0, _answer(question, own, results, several))
            told += own
    asked = {(each.factor, frozenset((each.first, each.last))) for each in results.asked}
    others: dict[tuple[str, bool], list[Effect]] = {}
    for each in found:
        factor, first, last = each.question[:3]
        if each.outcome == TOKENS or (factor, frozenset((first, last))) not in asked:
            others.setdefault((factor, each.outcome == TOKENS), []).append(each)
    unclear = []
    for (_, is_tokens), own in others.items():
        if lead := _lead(own):
            rank = Rank.LESSER if is_tokens else Rank.CLEAR
            yield Finding(rank, _size(lead), _clear(lead, own, several))
            told += [] if is_tokens else own
        elif not is_tokens:
            unclear += _usual_question(own)
    yield from _about_tags(results, unclear, several)
    if not any(each.claimed and each.outcome == FOOLED for each in told):
        yield from _rate(results.fair)
    if results.fair and not any(each.claimed for each in told):
        yield Finding(Rank.WHAT_HAPPENED, 0, what_happened(results.fair))
    # A factor on which another's effect depends is not without an effect.
    spoken_of = {tag.name for tag in results.tags}
    spoken_of |= {each.split_by for each in told if each.across and each.claimed}
    yield from _unclear([each for each in unclear if each.question.factor not in spoken_of])


def what_happened(series: Sequence[Series]) -> str:
    every = Group.pool(each.trials for each in series)
    if not every.tally.n:
        return f"There is no verdict yet, in {count(len(every.trials), 'trial')}."
    only_sums = {each.design["operation"] for each in series} == {Operation.ADD}
    noun = "sum" if only_sums else "calculation"
    names = {each.model.key: each.model_name for each in series}
    tallies = {names[key]: own.tally for key, own in every.split(lambda t: t.model.key).items()}
    (name, *others), total = tallies, every.tally
    trials = f"in {count(total.n, 'trial')} with a verdict"
    if not total.crtc and others:
        said = f"{'No' if others[1:] else 'Neither'} model got any {noun} right, {trials}."
    elif not total.crtc:
        said = f"{name} got no {noun} right, {trials}."
    elif total.crtc == total.n:
        who = "Every model" if others[1:] else "Both models" if others else name
        said = f"{who} got every {noun} right, {trials}."
    elif len(tallies) > _MOST_LISTED:
        said = f"The {len(tallies)} models got {total.crtc:,} of {count(total.n, noun)} right."
    else:
        own = tallies[name]
        parts = [f"{name} got {own.crtc:,} of {count(own.n, noun)} right"]
        parts += [f"{each} {tallies[each].crtc:,} of {tallies[each].n:,}" for each in others]
        said = f"{joined(parts, ',')}."
    could_be_fooled = every.graded.where(lambda trial: trial.stimulus.can_deceive)
    if could_be_fooled and not total.rts and total.crtc < total.n:
        said += " No reply was Fooled."
    return said


def _answer(question: Question, own: Sequence[Effect], results: Results, several: bool) -> str:
    """To a question that the user asked, whatever it is."""
    if not own:
        reason = results.effects.unanswered[question]
        return f"There is no claim on {question.name}: {reason}."
    lead = _lead(own) or own[0]
    parts = [each for each in own if each.asked and each.part and each.outcome == lead.outcome]
    if parts:
        return _for_each(lead, parts, own, "")
    return _clear(lead, own, several) if lead.claimed else _no_change(lead, several)


def _lead(effects: Sequence[Effect]) -> Effect | None:
    """The largest that is claimed. A part leads only where it tells more than the whole."""
    claimed = [each for each in effects if each.claimed]
    wholes = {(each.question, each.outcome): each for each in claimed if each.is_whole}

    def tells_more(effect: Effect) -> bool:
        if effect.is_whole or not (whole := wholes.get((effect.question, effect.outcome))):
            return True
        if effect.outcome == TOKENS:
            return False
        return _differs(effect, effects) or _size(effect) > _size(whole) + _MUCH_LARGER

    def prominence(effect: Effect) -> tuple[bool, float]:
        is_plain = not (effect.question.trend or effect.across)
        return is_plain, round(_size(effect) * _PREFERENCE[effect.outcome], 9)

    return max(filter(tells_more, claimed), key=prominence, default=None)


def _differs(effect: Effect, effects: Sequence[Effect]) -> bool:
    return any(each.across and each.claimed and _same_split(each, effect) for each in effects)


def _whole(part: Effect, effects: Sequence[Effect]) -> Effect:
    asked = part.question, part.outcome
    return next(e for e in effects if e.is_whole and (e.question, e.outcome) == asked)


def _same_split(one: Effect, other: Effect) -> bool:
    return all(getattr(one, k) == getattr(other, k) for k in ("question", "outcome", "split_by"))


def _size(effect: Effect) -> float:
    return abs(effect.fit.estimate.value) * (effect.question.steps or 1)


def _clear(lead: Effect, effects: Sequence[Effect], several: bool) -> str:
    if _differs(lead, effects):
        parts = [each for each in effects if each.part and _same_split(each, lead)]
        factor = one_line(lead.split_by, 60)
        return _for_each(lead, parts, effects, f"the {factor}" if factor in DESIGN else factor)
    clauses = [f"{OUTCOMES[lead.outcome]} {phrases.change(lead)}", phrases.counts(lead)]
    said = [f"{_where(lead, several)}, {', '.join(filter(None, clauses))}."]
    if lead.part:
        return f"{said[0]} On average it {phrases.change(_whole(lead, effects))}."
    if lead.outcome == TOKENS:
        return said[0]
    alike = [
        e for e in effects if e.claimed and e.is_whole and e is not lead and not e.question.trend
    ]
    for other in alike:
        if other.question.last == lead.question.last and other.outcome != ACCURACY:
            first = other.question.first
            since = "" if first == lead.question.first else f" from {other.factor} {first}"
            said.append(f"{OUTCOMES[other.outcome]} {phrases.change(other)}{since}.")
    if values := [one_line(e.question.last, 60) for e in alike if e.outcome == lead.outcome]:
        levels = "at levels" if values[1:] else "at level"
        where = levels if lead.factor == LEVEL else f"with {one_line(lead.factor, 60)}"
        said.append(f"{capital(OUTCOMES[lead.outcome])} also changes {where} {_listed(values)}.")
    return " ".join(said)


def _for_each(lead: Effect, parts: Sequence[Effect], effects: Sequence[Effect], on: str) -> str:
    """The effect in each part, and on average. It is known to depend `on` what splits them."""
    ordered = sorted(parts, key=lambda each: (not each.claimed, -round(_size(each), 9)))
    clauses = [
        f"{phrases.part(*each.part)} it {phrases.change(each)}"
        for each in ordered[:_MOST_LISTED]
        if each.part
    ]
    if rest := ordered[_MOST_LISTED:]:
        clear = sum(each.claimed for each in rest)
        clauses.append(f"it is clear for {clear or 'none'} of the other {len(rest)}")
    whole = _whole(lead, effects)
    setting, name = capital(phrases.setting(lead.question)), OUTCOMES[lead.outcome]
    if not on:
        return f"{setting}, {name} {phrases.change(whole)} on average: {'; '.join(clauses)}."
    return (
        f"{setting}, the effect on {name} depends on {on}: {'; '.join(clauses)}. "
        f"On average it {phrases.change(whole)}."
    )


def _where(effect: Effect, several: bool) -> str:
    words = [capital(phrases.setting(effect.question))]
    if effect.part and effect.split_by != MODEL:
        words.append(phrases.part(*effect.part))
    if several and effect.question.factor != MODEL:
        words.append(phrases.part(MODEL, effect.model) if effect.model else "over all models")
    return ", ".join(words)


def _usual_question(effects: Sequence[Effect]) -> list[Effect]:
    """What a reader would ask first of a factor: its effect on Right, at its last value."""
    wholes = [each for each in effects if each.is_whole and each.outcome == RIGHT]
    return ([each for each in wholes if not each.question.trend] or wholes)[-1:]


def _no_change(effect: Effect, several: bool) -> str:
    said = f"{_where(effect, several)}, {OUTCOMES[effect.outcome]} {phrases.change(effect)}"
    if _is_hidden(effect):
        return f"{said}. {_too_many(effect.fit.open)} to tell."
    return f"{said}{_allowance([effect])}."


def _about_tags(results: Results, unclear: Sequence[Effect], several: bool) -> Iterator[Finding]:
    """The user named them, so each gets an answer."""
    effects = results.effects
    for name in (tag.name for tag in results.tags):
        reasons = [why for question, why in effects.unanswered.items() if question.factor == name]
        if own := [each for each in unclear if each.question.factor == name]:
            yield Finding(Rank.OBSTACLE, 0, _no_change(own[0], several))
        elif all(each.question.factor != name for each in effects.found):
            why = reasons[0] if reasons else "the sentences that can be compared have one value"
            yield Finding(Rank.OBSTACLE, 0, f"There is no claim on {one_line(name, 60)}: {why}.")


def _unclear(effects: Sequence[Effect]) -> Iterator[Finding]:
    """A change in Right is worth no word where every verdict, or none, was Right."""
    if hidden := [each for each in effects if _is_hidden(each)]:
        factors = joined([_plural(each.question.factor) for each in hidden])
        reason = _too_many(Group.pool(each.fit.open for each in hidden))
        yield Finding(Rank.UNCLEAR, 1, f"{reason} to compare {factors}.")
    varied = [e for e in effects if 0 < e.fit.trials.tally.crtc < e.fit.trials.tally.n]
    if rest := [each for each in varied if not _is_hidden(each)][:_MOST_LISTED]:
        each_one = "; ".join(f"{phrases.setting(e.question)}, {phrases.signed(e)}" for e in rest)
        yield Finding(
            Rank.UNCLEAR, 0, f"Right shows no clear change{_allowance(rest)}: {each_one}."
        )


def _allowance(effects: Sequence[Effect]) -> str:
    """Why an interval that leaves out zero is no claim."""
    if any(each.fit.estimate.low > 0 or each.fit.estimate.high < 0 for each in effects):
        return phrases.ONCE_ADJUSTED
    return ""


def _is_hidden(effect: Effect) -> bool:
    """By its open trials. Where a few can tip it, the run is too small, and they are no cause."""
    fit = effect.fit
    return fit.undecided and len(fit.open.trials) > _FEW_OPEN * len(fit.trials.trials)


def _too_many(group: Group) -> str:
    causes = {
        "replies were cut off": group.where(lambda trial: trial.status is Status.CUT_OFF),
        "requests failed": group.where(lambda trial: trial.failed),
        "verdicts are unsettled": group.where(lambda trial: trial.status is Status.DONE),
    }
    return f"Too many {max(causes, key=lambda cause: len(causes[cause].trials))}"


def _plural(factor: str) -> str:
    if factor in ("level", "wording", "model", "condition", "operation"):
        return f"the {factor}s"
    return f"the values of {one_line(factor, 60)}"


def _rate(series: Sequence[Series]) -> Iterator[Finding]:
    groups = {s.name: s.plain.where(lambda trial: trial.stimulus.can_deceive) for s in series}
    rates = {name: rate for name, own in groups.items() if (rate := own.share_of(Verdict.RTS))}
    names = sorted(rates, key=lambda name: -rates[name].value)
    if not (names and rates[names[0]].value):
        return
    tally, rate = groups[names[0]].tally, rates[names[0]]
    said = (
        f"{names[0]} was Fooled in {tally.rts:,} of {count(tally.n, 'trial')} with a sentence to "
        f"answer, {percent(tally.rts, tally.n)} {percent_range(rate.low, rate.high)}"
    )
    others = (groups[name].tally for name in names[1:_MOST_LISTED])
    clauses = [
        f"{name} in {t.rts:,} of {t.n:,}" for name, t in zip(names[1:], others, strict=False)
    ]
    said = f"{joined([said, *clauses], ',')}."
    fooled = Group.pool(groups[name] for name in names[:_MOST_LISTED]).given(Verdict.RTS)
    if (sure := len(fooled.surely(Verdict.RTS).trials)) < len(fooled.trials):
        if any(trial.decided_by != "rules" for trial in fooled.trials):
            said += f" Of those verdicts, {len(fooled.trials) - sure:,} could still change."
        else:
            said += f" The grader is sure of {sure or 'none'} of those verdicts."
    yield Finding(Rank.RATE, rate.value, said)


def _listed(values: Sequence[str]) -> str:
    more = len(values) - _MOST_LISTED
    return joined([*values[:_MOST_LISTED], f"{more} more"] if more > 0 else values)
