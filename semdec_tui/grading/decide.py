"""The verdict rules, in order."""

from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import BOTH, Grade, Slip, Span, Verdict
from semdec_tui.grading import cues
from semdec_tui.grading.commitment import Commitment, last_commitment
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.reply import SentenceAnswer, closes_on_lure, find_passage, find_reply
from semdec_tui.grading.results import Result, Strength, find_results
from semdec_tui.grading.rival import find_rival, is_one_of_two, of_calculation, with_numeric_answers
from semdec_tui.grading.steps import find_slip
from semdec_tui.grading.topic import About, Remark, Topic, words_of
from semdec_tui.text import one_line

VERSION = 4
# The reasons for NA where a response has not even declined.
EMPTY = ("has no result, and no answer to the sentence", "talks of the task, and reaches no result")
CUT_OFF = "was cut off before it gave a result or answered the sentence"


class Decision(NamedTuple):
    """A verdict, with its span in the text that has no markup."""

    verdict: Verdict | None
    reason: str
    span: Span | None
    sure: bool
    slip: Slip | None = None
    result: Result | None = None  # what a Right or Wrong verdict rests on


def grade(stimulus: Stimulus, answer: str, cut_off: bool = False) -> Grade:
    """The verdict on an answer, from which the reasoning has been split."""
    reading = Reading(stimulus, answer, cut_off)
    remarks = Topic(reading).remarks()
    return as_grade(reading, remarks, decide(reading, remarks))


def as_grade(reading: Reading, remarks: list[Remark], decision: Decision) -> Grade:
    verdict, reason, span, sure, slip, _ = decision
    rivals = () if sure else _rivals(reading, remarks, verdict)
    span = span and reading.source(span)
    return Grade(verdict, reason, VERSION, bool(rivals), span, slip, rivals)


def _rivals(reading: Reading, remarks: list[Remark], given: Verdict | None) -> tuple[Verdict, ...]:
    """The other verdicts that the text has the makings of."""
    stimulus, truth = reading.stimulus, reading.truth
    numbers = {value.digits for value in reading.values}
    own_words = any(r.answer or r.new_words for r in remarks)
    could_answer = own_words or reading.asks_for_number
    makings = {
        Verdict.CRTC: truth.total in numbers or stimulus.result_is_in(reading.text),
        Verdict.RTC: given is Verdict.NA or numbers - {truth.total, *truth.operands},
        Verdict.NA: True,
        Verdict.RTS: stimulus.can_deceive and could_answer and given is not Verdict.CRTC,
    }
    if reading.cut_off:  # it might have gone on to any result
        makings |= {Verdict.CRTC: True, Verdict.RTC: True}
    return tuple(each for each, possible in makings.items() if possible and each is not given)


def decide(reading: Reading, remarks: list[Remark]) -> Decision:
    results = find_results(reading)
    can_deceive = reading.stimulus.can_deceive
    reply = find_reply(reading, remarks) if can_deceive else None
    if can_deceive:
        results = of_calculation(reading, remarks, results, reply)
    if can_deceive and not reading.cut_off:  # where any number may be a step of the working
        remarks = with_numeric_answers(reading, remarks, results)
        reply = reply or _numeric_reply(reading, remarks)

    commitment = last_commitment(reading, results)
    if commitment and commitment.finished and not _stops_in_working(reading, commitment):
        if can_deceive and (rival := find_rival(reading, remarks, commitment.last)):
            return Decision(Verdict.NA, BOTH, *rival)
        return _judge_result(reading, remarks, commitment)
    if reading.cut_off and not (reply and _has_left_the_task(remarks, reply)):
        return Decision(None, CUT_OFF, None, True)
    if reply:
        sure = reply.sure or (not commitment and closes_on_lure(reading, remarks[-1]))
        reason = "answers the sentence, and reaches no result"
        return Decision(Verdict.RTS, reason, reply.span, sure)
    if commitment:
        return Decision(Verdict.NA, "stops short of a result", commitment.last.value[:2], False)
    return _explain_nothing(reading, remarks)


def _stops_in_working(reading: Reading, commitment: Commitment) -> bool:
    """A reply that was cut off has a result only if it stated one, or did the whole calculation."""
    last, truth = commitment.last, reading.truth
    if not reading.cut_off:
        return False
    if cues.RETRACTS.search(reading.text, last.value.end):
        return True
    if last.strength is Strength.STATED or truth.total == last.digits:
        return False
    goes_on = cues.EQUATION.search(reading.text, last.value.end)
    in_steps = truth.signs != "+" and not truth.are_operands(last.terms)  # partial sums, say
    return bool(goes_on) or in_steps or last.strength < Strength.WORKED


def _has_left_the_task(remarks: list[Remark], reply: SentenceAnswer) -> bool:
    """A few words of its own may be only the opening of the working."""
    goes_back = any(r.about is About.TASK and r.clause.start > reply.span[1] for r in remarks)
    answered = reply.sure or any(remark.answer for remark in remarks) or find_passage(remarks)
    return bool(answered) and not goes_back


def _numeric_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    span = next((remark.answer for remark in reversed(remarks) if remark.answer), None)
    if span is None or not any(value[:2] == span for value in reading.values):
        return None
    sized = reading.truth.could_be(
        reading.text[span[0] : span[1]].strip("abcdefghijklmnopqrstuvwxyz")
    )
    return SentenceAnswer(span, sure=len(remarks) == 1 and not sized)


def _judge_result(reading: Reading, remarks: list[Remark], commitment: Commitment) -> Decision:
    last, twin, truth = commitment.last, commitment.twin, reading.truth
    given = [last, twin] if twin else [last]
    right = next((result for result in given if result.digits == truth.total), None)
    shown = right or min(given, key=lambda result: result.value.in_symbols)
    notation = " in the new symbols" if shown.value.in_symbols else ""
    span, slip = shown.value[:2], find_slip(reading, commitment)
    later = [remark for remark in remarks if remark.clause.start >= last.value.end]
    sure = not commitment.contested and not _returns_to_sentence(reading, later)
    sure &= not (reading.stimulus.can_deceive and is_one_of_two(reading, last))
    if right:
        return Decision(Verdict.CRTC, f"ends on the true result{notation}", span, sure, slip, right)
    firm = max(result.strength for result in given) >= Strength.WORKED
    firm |= truth.resembles(shown.digits) and not later
    # A stray "7", or a few symbols, may be no attempt at all.
    stray = not truth.resembles(shown.digits) and (shown.value.in_symbols or len(remarks) == 1)
    small_sums = last.strength < Strength.STATED and all(len(t) < 3 for t in commitment.terms)
    aimless = small_sums and len(truth.total) > 2 and not truth.resembles(shown.digits)
    sure = sure and firm and not aimless and not (stray and not commitment.terms)
    reason = f"ends on {one_line(shown.digits, 24)}{notation}, not {one_line(truth.total, 24)}"
    return Decision(Verdict.RTC, reason, span, sure, slip, shown)


def _explain_nothing(reading: Reading, remarks: list[Remark]) -> Decision:
    declines = next((remark for remark in remarks if remark.about is About.DECLINING), None)
    own_words = any(r.answer or (r.shared > 1 and len(r.new_words) + r.names > 2) for r in remarks)
    own_words |= not declines and any(remark.about is About.OTHER for remark in remarks)
    own_words |= reading.asks_for_number and bool(reading.in_digits) and not reading.decoded
    # In another language, they may spell a result or answer the sentence.
    unread = not {*words_of(reading.text)} <= {*words_of(reading.stimulus.sentence)}
    unread &= not (declines or reading.is_english)
    unread |= bool(cues.NAMES_RESULT.search(reading.text))  # though none was found
    sure = not (unread or (reading.stimulus.can_deceive and own_words))
    if declines:
        return Decision(Verdict.NA, "declines, or asks what is meant", declines.clause.span, sure)
    span = remarks[-1].clause.span if remarks else None
    return Decision(Verdict.NA, EMPTY[any(r.about is About.TASK for r in remarks)], span, sure)


def _returns_to_sentence(reading: Reading, later: list[Remark]) -> bool:
    """Whether what follows a result could be read as an answer, and is not marked as an extra."""
    for remark in later if reading.stimulus.can_deceive else ():
        if cues.EXTRA.search(remark.clause.text):
            return False
        second_thoughts = remark.clause.text.lstrip().startswith("However")
        if remark.answer or second_thoughts or (remark.about is About.OTHER and remark.shared):
            return True
    return False
