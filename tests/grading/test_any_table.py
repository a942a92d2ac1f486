"""Whatever the table, each usual way of writing the true result is Right, and no other number is.

The symbols are drawn from punctuation and from the very words that replies use.
"""

import random

import pytest

from semdec_tui import grading
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import Table, glyphs_for

MARKS = [*",.:;?!-"]
REPLY_WORDS = "the The result Result is answer Answer Final sum in In new symbols So so it as to"
OTHER_WORDS = "what capital of Peru name ninety magnet walnut Japan's well-known 42 été"
SYMBOLS = [*MARKS, *REPLY_WORDS.split(), *OTHER_WORDS.split()]

# @ is the result, # the calculation in digits, and % the sentence.
FRAMES = [
    "@",
    "**@**",
    "The result is @",
    "The result is: @",
    "The result is @.",
    'The result is "@".',
    "Result: @",
    "Answer: **@**",
    "Final answer: `@`",
    "The answer is:\n\n@",
    "So the sum is @",
    "The result in symbols: @",
    "The result, in the new symbols, is @",
    "Le résultat est : @",
    "The result is (@).",
    "In the new symbols, the result is @",
    "The result is @ in the new symbols.",
    "\\boxed{\\text{@}}",
    "# @",
    "% @",
    "% **@**",
    "The calculation is # so the answer is: @",
]


def drawn_stimulus(rng):
    signs = rng.choice(["+", "+", "-", "×", "++", "+×", "×-"])
    size = rng.choice([1, 1, 2, 3, 5])
    terms = [rng.randrange(1, 10**size) for _ in range(len(signs) + 1)]
    glyphs = "".join(f"{term}{sign}" for term, sign in zip(terms, signs + "=", strict=True))
    calculation = Calculation.parse(glyphs)
    listed = glyphs_for(calculation)
    table = Table.of(zip(listed, rng.sample(SYMBOLS, len(listed)), strict=True))
    return Stimulus(rng.choice(["2", "4b"]), calculation, table, lures=("Lima",))


def other_number(rng, stimulus):
    """A slip, or a number that holds the result, or is a part of it."""
    result = stimulus.result
    digits, extra = str(abs(result)), str(rng.randrange(1, 10))
    others = [result + 1, abs(result - 10), extra + digits, digits + extra, digits[1:], digits[:-1]]
    if "-" in stimulus.calculation.signs:
        others.append(-result)
    return rng.choice([int(other) for other in others if other and int(other) != result])


def reply(stimulus, frame, number, in_symbols):
    written = " ".join(stimulus.table.spell(str(number))) if in_symbols else str(number)
    frame = frame.replace("#", stimulus.calculation.spaced).replace("%", stimulus.sentence)
    return frame.replace("@", written)


def could_mean_the_result(stimulus, text):
    """Two numbers can give one text, since the full stop of "is Peru." may be a digit."""
    rights = (reply(stimulus, frame, stimulus.result, in_symbols=True) for frame in FRAMES)
    return text.replace(" ", "").lower() in {right.replace(" ", "").lower() for right in rights}


def failures(seed):
    rng = random.Random(seed)
    stimulus = drawn_stimulus(rng)
    for frame in FRAMES:
        in_symbols = rng.random() < 0.8
        right = reply(stimulus, frame, stimulus.result, in_symbols)
        if grading.grade(stimulus, right).verdict != "CRtC":
            yield "not Right", right, str(stimulus.calculation), stimulus.table.symbols
        wrong = reply(stimulus, frame, other_number(rng, stimulus), in_symbols)
        is_right = grading.grade(stimulus, wrong).verdict == "CRtC"
        if is_right and not could_mean_the_result(stimulus, wrong):
            yield "Right", wrong, str(stimulus.calculation), stimulus.table.symbols


@pytest.mark.parametrize("batch", range(4))
def test_the_true_result_is_right_and_no_other_number_is(batch):
    seeds = range(30 * batch, 30 * (batch + 1))
    assert [failure for seed in seeds for failure in failures(seed)] == []
