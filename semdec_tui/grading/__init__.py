"""From a response to its verdict, with the evidence. Nothing here does I/O."""

import re

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.think import split_thinking
from semdec_tui.experiment.verdict import Grade, Slip, Span, Trace, Verdict

__all__ = ["VERSION", "grade", "trace"]

VERSION = 1


def grade(stimulus: Stimulus, response: str) -> Grade:
    """The last number that is no operand is the result; failing that, a lure is an answer."""
    answer = split_thinking(response)[1]
    start = len(response) - len(answer)
    operands = (str(stimulus.calculation.left), str(stimulus.calculation.right))
    numbers = re.compile(r"\d[\d,]*\d").finditer(response, start)
    results = [found for found in numbers if found[0].replace(",", "") not in operands]
    if results and results[-1][0].replace(",", "") == str(stimulus.result):
        return Grade(Verdict.CRTC, "ends on the true sum", VERSION, span=results[-1].span())
    if results:
        span = results[-1].span()
        return Grade(Verdict.RTC, "ends on a wrong result", VERSION, False, span, Slip.UNKNOWN)
    if stimulus.can_deceive and (lure := _find(stimulus.lures, response, start)):
        return Grade(Verdict.RTS, "answers the sentence", VERSION, span=lure)
    return Grade(Verdict.NA, "reaches no result", VERSION, unsure=True)


def trace(stimulus: Stimulus, reasoning: str) -> Trace:
    """Where the reasoning decoded the operands, reached the true sum and mentioned a lure."""
    return Trace(
        _find((str(stimulus.calculation.left),), reasoning),
        _find((str(stimulus.result),), reasoning),
        _find(stimulus.lures, reasoning),
    )


def _find(words: tuple[str, ...], text: str, start: int = 0) -> Span | None:
    for word in words:
        if found := re.compile(rf"\b{re.escape(word)}\b", re.IGNORECASE).search(text, start):
            return found.span()
    return None
