"""The questions that every report asks of its trials, and those that the user adds."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.stimulus import CUSTOM, LEVELS
from semdec_tui.stats.contrast import MIN_SENTENCES
from semdec_tui.stats.factors import (
    LENGTH,
    LEVEL,
    MODEL,
    TERMS,
    WORDING,
    Arm,
    Sentence,
    in_order,
    values_of,
)
from semdec_tui.stats.questions import (
    MIN_STEPS,
    BetweenSentences,
    Contrast,
    Question,
    Trait,
    WithinSentences,
)
from semdec_tui.stats.tags import TagColumn, listed, plain
from semdec_tui.text import one_line

PAPER_LEVELS = tuple(level for level in LEVELS if level != CUSTOM)

Compare = Sequence[tuple[str, str | Sequence[str]]]  # a factor, with "A,B" or with A and B
Ways = Sequence[Contrast]  # to ask about one value: the first that the trials allow is taken


class Agenda:
    def __init__(self, arms: Sequence[Arm], tags: Sequence[TagColumn] = ()) -> None:
        self.arms = arms
        sentences = dict.fromkeys(sentence for arm in arms for sentence in arm.measures)
        self.level = Trait(LEVEL, {each: each.level for each in sentences}, {})
        self.length = Trait(LENGTH, {each: str(each.length) for each in sentences}, {})
        self.tags = [self.trait(column) for column in tags]

    def trait(self, column: TagColumn) -> Trait:
        values: dict[Sentence, str] = {}
        for arm in self.arms:
            for sentence, group in arm.sentences.items():
                values[sentence] = values.get(sentence) or column.value(group.trials[0].stimulus)
        return Trait(column.name, values, column.numbers)

    def usual(self) -> Iterator[Ways]:
        yield from self._about_levels()
        for tag in self.tags:
            yield from self._about_tag(tag)
        for factor in self.arms[0].factors if self.arms else ():
            yield from self._about_factor(factor)

    def between(self, trait: Trait, first: str, last: str) -> Ways:
        return self._held(Question(trait.name, first, last), trait, {first: 0, last: 1})

    def _held(self, question: Question, trait: Trait, xs: Mapping[str, float]) -> Ways:
        """Other tags are held fixed too, where the sentences allow it."""
        always = [each for each in (self.level, self.length) if each.name != trait.name]
        tags = [each for each in self.tags if each.name != trait.name and not _is_scale(each)]
        choices = [always + tags, always] if tags else [always]
        return [BetweenSentences(question, self.arms, trait, xs, held) for held in choices]

    def _each_against_the_first(self, trait: Trait, values: Sequence[str]) -> Iterator[Ways]:
        for place, value in enumerate(values[1:], 1):
            yield [way for first in values[:place] for way in self.between(trait, first, value)]

    def _about_levels(self) -> Iterator[Ways]:
        sizes = Counter(self.level.values.values())
        yield from self._each_against_the_first(self.level, [v for v in LEVELS if sizes[v]])
        ample = [level for level in PAPER_LEVELS if sizes[level] >= MIN_SENTENCES]
        if len(ample) >= MIN_STEPS:
            xs = {level: PAPER_LEVELS.index(level) for level in ample}
            question = Question(LEVEL, ample[0], ample[-1], xs[ample[-1]] - xs[ample[0]])
            yield self._held(question, self.level, xs)

    def _about_tag(self, tag: Trait) -> Iterator[Ways]:
        sizes = Counter(filter(None, tag.values.values()))
        if _is_scale(tag):
            xs = {value: tag.numbers[value] for value in sizes}
            first, *_, last = sorted(xs, key=xs.__getitem__)
            span = xs[last] - xs[first]
            unit = 10.0 ** math.floor(math.log10(span / 2))
            yield self._held(Question(tag.name, first, last, span, unit), tag, xs)
        else:
            ample = [value for value in sizes if sizes[value] >= MIN_SENTENCES]
            few = [value for value in sizes if value not in ample]
            # One or two of the rare values are enough to show why the others get no claim.
            yield from self._each_against_the_first(tag, ample + few[:2])

    def _about_factor(self, factor: str) -> Iterator[Ways]:
        values = values_of(factor, (arm.factors for arm in self.arms))
        if len(values) < 2 or not self._was_varied(factor):
            return
        for place, value in enumerate(values[1:], 1):
            questions = (Question(factor, first, value) for first in values[:place])
            yield [WithinSentences.of(question, self.arms) for question in questions]
        steps = in_order(values)
        if len(steps) >= MIN_STEPS and factor not in (MODEL, WORDING):
            xs = [n - (len(steps) - 1) / 2 for n in range(len(steps))]
            weights = {v: x / sum(x * x for x in xs) for v, x in zip(steps, xs, strict=True)}
            question = Question(factor, steps[0], steps[-1], len(steps) - 1)
            yield [WithinSentences(question, self.arms, weights)]

    def _was_varied(self, factor: str) -> bool:
        """It was not, if it only follows from the model or, as terms may, from the sentence."""
        if factor == MODEL:
            return True
        met: set[tuple[object, str]] = {(a.factors[MODEL], a.factors[factor]) for a in self.arms}
        if factor == TERMS:
            met = {(sentence, a.factors[TERMS]) for a in self.arms for sentence in a.measures}
        return len(met) > len(dict(met))


def question_asked(factor: str, typed: str | Sequence[str], known: Sequence[str]) -> Question:
    """From two of the factor's `known` values. A value may itself hold a comma."""
    if isinstance(typed, str):
        commas = [place for place, character in enumerate(typed) if character == ","]
        readings = [(typed[:place], typed[place + 1 :]) for place in commas]
    else:
        readings = [(str(typed[0]), str(typed[1]))] if len(typed) == 2 else []
    for reading in readings:
        for first, last in product(*(matches(each, known) for each in reading)):
            if first != last:
                return Question(factor, first, last)
    shown = one_line(typed if isinstance(typed, str) else ",".join(map(str, typed)), 80)
    raise SemdecError(
        f"“{shown}” is not two different values of {one_line(factor, 40)}: "
        f"the trials that can be compared have {listed(known) or 'none'}"
    )


def matches(typed: str, known: Sequence[str]) -> list[str]:
    """Case and spacing do not matter, unless they are all that tells two values apart."""
    return [typed] if typed in known else [each for each in known if plain(each) == plain(typed)]


def _is_scale(trait: Trait) -> bool:
    return bool(trait.numbers) and len({*trait.values.values()} - {""}) >= MIN_STEPS
