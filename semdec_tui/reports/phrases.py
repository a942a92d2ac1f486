"""An effect in words, and as an entry of a table."""

import math
from collections.abc import Sequence

from semdec_tui.reports import entries
from semdec_tui.reports.report import Entry
from semdec_tui.stats.effects import Effect
from semdec_tui.stats.factors import CONDITION, LEVEL, MODEL
from semdec_tui.stats.outcomes import ACCURACY, CONFUSED, FOOLED, RIGHT, SHARES, TOKENS
from semdec_tui.stats.questions import Question
from semdec_tui.stats.tally import Estimate
from semdec_tui.terminal.lines import Link
from semdec_tui.text import one_line

# Why an interval that leaves out no change can still be no claim.
ONCE_ADJUSTED = " once the number of comparisons is allowed for"
OUTCOMES = {
    RIGHT: "Right",
    FOOLED: "Fooled",
    CONFUSED: "Confused",
    ACCURACY: "Right among attempts at the calculation",
    TOKENS: "the number of tokens written",
}
COLUMN_NAMES = OUTCOMES | {ACCURACY: "Right of RtC", TOKENS: "Tokens"}
_LEVELS = {
    "1": "nonsense (level 1)",
    "2": "unrelated words (level 2)",
    "3": "a statement (level 3)",
    "4a": "a request (level 4a)",
    "4b": "a question (level 4b)",
    "custom": "your own sentences",
}
_CONDITIONS = {
    "sentence": "each sentence",
    "scrambled": "scrambled words",
    "nonsense": "nonsense",
    "digits": "plain digits",
    "variant": "your variant",
}


def setting(question: Question) -> str:
    """What was compared, as in "with thinking low against off"."""
    factor, first, last = (one_line(each, 100) for each in question[:3])
    if factor == LEVEL:
        span = f"from {_LEVELS[first]} to {_LEVELS[last]}"
        return f"with each level {span}" if question.trend else span
    if question.trend:
        step = "step" if question.unit == 1 else f"{question.unit:g} more"
        return f"with each {step} in {factor}, from {first} to {last}"
    if factor == CONDITION:
        return f"with {_CONDITIONS[last]} in place of {_CONDITIONS[first]}"
    return f"with {factor} {last} against {first}"


def part(factor: str, value: str) -> str:
    if factor == MODEL:
        return f"for {one_line(value, 100)}"
    if factor == LEVEL:
        return f"at level {value}"
    return f"with {one_line(factor, 60)} {one_line(value, 60)}"


def change(effect: Effect) -> str:
    """Such as "falls by 54 points [38, 70]", which follows the name of the outcome."""
    value, low, high = shown(effect)
    if not effect.claimed:
        return f"shows no clear change ({signed(effect)})"
    if effect.outcome == TOKENS:
        verb = "rises" if value > 1 else "falls"
        return f"{verb} to {value:.2f} times as many [{low:.2f}, {high:.2f}]"
    size, least, most = (
        entries.points(abs(each)).removeprefix("+")
        for each in (value, *sorted((low, high), key=abs))
    )
    return f"{'rises' if value > 0 else 'falls'} by {size} {_points(size)} [{least}, {most}]"


def signed(effect: Effect) -> str:
    found = entry(effect)
    unit = "" if effect.outcome == TOKENS else f" {_points(found.text)}"
    return f"{found.text}{unit} {found.interval}"


def counts(effect: Effect) -> str:
    """Those of the very trials that a difference was made from. Empty for any other effect."""
    question = effect.question
    if question.trend or effect.across or effect.outcome not in SHARES:
        return ""
    tallies = (effect.fit.side(value).tally for value in (question.first, question.last))
    before, after = (
        f"{each.by_verdict[SHARES[effect.outcome]]:,} of {each.n:,}" for each in tallies
    )
    return f"from {before} to {after}"


def label(effect: Effect) -> str:
    text = f"{effect.factor} {effect.contrast}"
    if effect.question.unit != 1:
        text += f" per {effect.question.unit:g}"
    return one_line(f"{text} ({effect.within})" if effect.within else text, 160)


def shown(effect: Effect) -> Estimate:
    """For each unit of its question, where JSON has it for each 1."""
    values = [effect.question.unit * each for each in effect.fit.estimate]
    if effect.outcome == TOKENS:
        return Estimate(*(math.exp(min(each, 700)) for each in values))
    return Estimate(*values)


def entry(effect: Effect) -> Entry:
    """In percentage points or as a ratio, and strong where it is claimed."""
    link = Link(label(effect), effect.fit.trials)
    if effect.outcome != TOKENS:
        return difference(shown(effect), link, effect.claimed)
    value, low, high = shown(effect)
    return Entry(f"×{value:.2f}", "", f"[{low:.2f}, {high:.2f}]", effect.claimed, link)


def difference(estimate: Estimate, link: Link, strong: bool = False) -> Entry:
    value, low, high = map(entries.points, estimate)
    return Entry(value, "", f"[{low}, {high}]", strong, link)


def joined(items: Sequence[str], comma: str = "") -> str:
    """Such as "a, b and c". Clauses take a `comma` before the "and"."""
    return f"{', '.join(items[:-1])}{comma} and {items[-1]}" if items[1:] else items[0]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _points(number: str) -> str:
    return "point" if number.lstrip("+−") == "1" else "points"
