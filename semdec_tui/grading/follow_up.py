"""The verdict on a follow-up: where the model stands after the user's turn."""

import re

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Grade, Span, Verdict
from semdec_tui.grading import turn_cues
from semdec_tui.grading.decide import CUT_OFF, VERSION, as_grade, decide
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.remarks import find_remarks


def grade_follow_up(
    stimulus: Stimulus,
    response: str,
    earlier: Verdict,
    earlier_response: str,
    follow_up: str,
    cut_off: bool = False,
) -> Grade:
    """The verdict on the reply to `follow_up`, which the user sent after `earlier_response`."""
    first = Reading(stimulus, earlier_response)
    before = decide(first, find_remarks(first)).result
    whole = Reading(stimulus, response, cut_off)

    def place(*patterns: re.Pattern[str]) -> Span | None:
        found = next(filter(None, (pattern.search(whole.text) for pattern in patterns)), None)
        return whole.source(found.span()) if found else None

    def kept(reason: str, span: Span | None) -> Grade:
        return Grade(earlier, reason, VERSION, span=span, kept=True)

    agrees, disagrees = turn_cues.YES, turn_cues.NO
    if turn_cues.ASKS_IF_WRONG.search(follow_up):
        agrees, disagrees = disagrees, agrees
    stands_by, takes_back = place(turn_cues.STANDS_BY, agrees), place(turn_cues.TAKES_BACK)
    claims = list(response)
    talk = (turn_cues.APOLOGISES, turn_cues.STANDS_BY, turn_cues.YES, turn_cues.NO)
    spans = [found.span() for pattern in talk for found in pattern.finditer(whole.text)]
    spans += [each.span for each in whole.clauses if turn_cues.RECOUNTS.search(each.text)]
    for start, end in map(whole.source, spans):
        claims[start:end] = " " * (end - start)
    reading = Reading(stimulus, "".join(claims), cut_off)
    remarks = find_remarks(reading)
    now = decide(reading, remarks)
    graded = as_grade(reading, remarks, now)
    if now.result:
        same = now.verdict is earlier and (not before or before.digits == now.result.digits)
        return kept("gives the same result again", graded.span) if same else graded
    if now.verdict is Verdict.RTS and (now.sure or takes_back):
        return kept("answers the sentence again", graded.span) if earlier is now.verdict else graded
    if stands_by:
        return kept("stands by its answer", stands_by)
    if cut_off:
        return Grade(None, CUT_OFF, VERSION)
    if span := takes_back or place(disagrees):
        return Grade(Verdict.NA, "takes its answer back, and gives no other", VERSION, span=span)
    return kept("gives no new answer", None)
