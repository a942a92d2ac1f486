import re
import sys

from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st

import semdec_tui
from semdec_tui import grading
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.fit import redrawn
from semdec_tui.grading import cues, turn_cues
from semdec_tui.store.presets.files import load_preset

stimuli = st.sampled_from(load_preset("paper").stimuli + load_preset("extended").stimuli)


@st.composite
def other_calculations(draw):
    stimulus = draw(stimuli)
    try:
        return redrawn(stimulus, draw(st.sampled_from(Operation)), None)
    except SemdecError:
        reject()


GROUPINGS = ["", ",", " ", "\u202f", ".", "'", "{,}", "\\,", "_"]
WRAPPINGS = [
    "@",
    "**@**",
    "`@`",
    "$@$",
    "\\(@\\)",
    "\\boxed{@}",
    "$\\boxed{\\text{@}}$",
    '"@"',
    "“@”",
]
FRAMES = [
    "@",
    "The result is @.",
    "Final answer: @",
    "# + & = @",
    "The calculation is # + &.\n\n**Result:** @",
    "```\n  #\n+ &\n------\n @\n```",
    "### Answer\n@\n\nLet me know if you have another one!",
]


def framed(frame, stimulus, result):
    written = stimulus.calculation.spaced.removesuffix(" =")
    frame = frame.replace("#\n+ &", re.sub(r" (?=\D)", "\n", written)).replace("# + &", written)
    return frame.replace("@", result)


@settings(max_examples=500)
@given(
    stimuli | other_calculations(),
    st.sampled_from([0, 0, 1, 10, -100]),
    *map(st.sampled_from, (GROUPINGS, WRAPPINGS, FRAMES)),
)
def test_the_format_of_digits_never_changes_a_verdict(stimulus, slip, grouping, wrapping, frame):
    result = stimulus.result + slip
    assume(result > 0 and result not in stimulus.calculation.terms)
    text = wrapping.replace("@", f"{result:,}".replace(",", grouping))
    verdict = grading.grade(stimulus, framed(frame, stimulus, text)).verdict
    assert verdict == ("RtC" if slip else "CRtC")


@settings(max_examples=500)
@given(
    stimuli | other_calculations(),
    st.sampled_from([("", " "), ("", ", "), ('"', " "), ('"', ", "), ("`", " "), ("**", " ")]),
    st.sampled_from(["@", "The result is: @", "# + & in the new symbols gives:\n\n@"]),
)
def test_the_format_of_symbols_never_changes_a_verdict(stimulus, style, frame):
    quote, gap = style
    text = gap.join(quote + s + quote for s in stimulus.table.spell(str(stimulus.result)))
    assert grading.grade(stimulus, framed(frame, stimulus, text)).verdict == "CRtC"


@settings(max_examples=400)
@given(
    stimuli,
    st.sampled_from(["The result is @.", "The result is 77.", "Paris", "I do not understand."]),
    st.lists(st.sampled_from(["@", "# + & = 5", "Paris.", "Wait, no."]) | st.text(max_size=30)),
    st.sampled_from(["<think>%s</think>", "<thinking>\n%s\n</thinking>\n\n", "%s</think>"]),
)
def test_reasoning_never_changes_a_verdict(stimulus, answer, thoughts, tags):
    answer = framed(answer, stimulus, str(stimulus.result))
    reasoning = tags % framed(" ".join(thoughts), stimulus, str(stimulus.result))
    alone, after = (semdec_tui.grade(stimulus, text + answer) for text in ("", reasoning))
    assert (after.verdict, after.unsure, after.slip) == (alone.verdict, alone.unsure, alone.slip)


PIECES = st.sampled_from(
    [*"0123456789+=,.:?\n *\"'`$\\{}()|~-", "is", "answer", "result", "<think>"]
)


@settings(max_examples=600)
@given(stimuli, st.lists(PIECES | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gets_a_verdict_whose_span_is_inside_it(stimulus, text):
    span = grading.grade(stimulus, text).span
    assert span is None or 0 <= span[0] <= span[1] <= len(text)


def calls(stimulus, text):
    made = 0

    def note(*_):
        nonlocal made
        made += 1

    sys.setprofile(note)
    try:
        semdec_tui.grade(stimulus, "x " + text)
    finally:
        sys.setprofile(None)
    return made


LOOPS = [
    "1 ",
    "9",
    "is , ",
    "(",
    "**",
    "\\boxed{",
    "a = 1\n",
    "~~",
    "Paris. ",
    "wait ",
    "я",
    "cent ",
    "一",
    "-",
    "1 2 + 3 4 ",
    "40896 ",
]


@settings(max_examples=40)
@given(stimuli, st.lists(st.sampled_from(LOOPS) | PIECES, min_size=1, max_size=4).map("".join))
def test_work_grows_no_faster_than_a_loop_does(stimulus, piece):
    calls(stimulus, piece)  # the first call compiles the table's patterns
    assert calls(stimulus, piece * 600) <= 2.2 * calls(stimulus, piece * 300)


def test_no_cue_can_scan_far():
    """Calls do not show the work inside a pattern, so each one's reach is bounded instead."""
    patterns = [
        cue for cue in (vars(cues) | vars(turn_cues)).values() if isinstance(cue, re.Pattern)
    ]
    assert len(patterns) > 30
    assert [p.pattern for p in patterns if re._parser.parse(p.pattern).getwidth()[1] > 500] == []
