"""The verdict rules, in order."""

from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import BOTH, Grade, Slip, Span, Verdict
from semdec_tui.grading import cues
from semdec_tui.grading.commitment import Commitment, last_commitment
from semdec_tui.grading.declining import find_decline
from semdec_tui.grading.ownership import of_calculation, with_numeric_answers
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.remarks import About, Remark, find_remarks, words_of
from semdec_tui.grading.reply import SentenceAnswer, closes_on_lure, find_passage, find_reply
from semdec_tui.grading.results import Result, Strength, find_results
from semdec_tui.grading.rival import find_rival, is_one_of_two
from semdec_tui.grading.steps import find_slip
from semdec_tui.text import one_line

VERSION = 4
CUT_OFF = "was cut off before it gave a result or answered the sentence"


class Decision(NamedTuple):
    """A verdict, with its span in the text that has no markup."""

    verdict: Verdict | None
    reason: str
    span: Span | None
    sure: bool
    slip: Slip | None = None
    result: Result | None = None  # the one that it ends on, if any
    is_empty: bool = False  # it has not even declined


def grade(stimulus: Stimulus, answer: str, cut_off: bool = False) -> Grade:
    """The verdict on an answer, from which the reasoning has been split."""
    reading = Reading(stimulus, answer, cut_off)
    remarks = find_remarks(reading)
    return as_grade(reading, remarks, decide(reading, remarks))


def says_nothing(stimulus: Stimulus, text: str) -> bool:
    """Whether it has no result and no answer to the sentence, and does not even decline."""
    reading = Reading(stimulus, text)
    return decide(reading, find_remarks(reading)).is_empty


def as_grade(reading: Reading, remarks: list[Remark], decision: Decision) -> Grade:
    verdict, reason, span, sure, slip, *_ = decision
    sure = sure and not _may_rest_on_unread_words(reading, decision)
    rivals = () if sure else _rivals(reading, remarks, verdict)
    span = span and reading.source(span)
    return Grade(verdict, reason, VERSION, bool(rivals), span, slip, rivals)


def decide(reading: Reading, remarks: list[Remark]) -> Decision:
    results = find_results(reading)
    can_deceive = reading.stimulus.can_deceive
    reply = None
    if can_deceive:
        reply = find_reply(reading, remarks)
        results = of_calculation(reading, remarks, results, reply)
    if can_deceive and not reading.cut_off:  # where any number may be a step of the working
        remarks = with_numeric_answers(reading, remarks, results)
        reply = reply or _numeric_reply(reading, remarks)

    commitment = last_commitment(reading, results)
    if commitment and commitment.finished and not _stops_in_working(reading, commitment):
        if can_deceive and (rival := find_rival(reading, remarks, commitment.last)):
            return Decision(Verdict.NA, BOTH, *rival, result=commitment.last)
        return _judge_result(reading, remarks, commitment)
    if reading.cut_off and not (reply and _has_left_the_task(remarks, reply)):
        return Decision(None, CUT_OFF, None, sure=True)
    if reply:
        sure = reply.sure or (not commitment and closes_on_lure(reading, remarks[-1]))
        reason = "answers the sentence, and reaches no result"
        return Decision(Verdict.RTS, reason, reply.span, sure)
    if commitment:
        span = commitment.last.number.span
        return Decision(Verdict.NA, "stops short of a result", span, sure=False)
    return _explain_nothing(reading, remarks)


def _rivals(reading: Reading, remarks: list[Remark], given: Verdict | None) -> tuple[Verdict, ...]:
    """The other verdicts that the text has the makings of."""
    stimulus, truth = reading.stimulus, reading.truth
    numbers = {number.digits for number in reading.numbers}
    could_answer = reading.asks_for_number or any(r.answer or r.new_words for r in remarks)
    may_have_any_result = reading.cut_off or reading.unread is not None
    holds_truth = truth.total in numbers or stimulus.result_is_in(reading.text)
    holds_another = bool(numbers - {truth.total, *truth.operands})
    makings = {
        Verdict.CRTC: may_have_any_result or holds_truth,
        Verdict.RTC: may_have_any_result or holds_another or given is Verdict.NA,
        Verdict.NA: True,
        Verdict.RTS: stimulus.can_deceive and could_answer and given is not Verdict.CRTC,
    }
    return tuple(each for each, possible in makings.items() if possible and each is not given)


def _may_rest_on_unread_words(reading: Reading, decision: Decision) -> bool:
    """Without text2num, foreign words may be a result, unless a result comes after them all."""
    if reading.unread is None:
        return False
    return decision.result is None or decision.result.number.end < reading.unread[1]


def _stops_in_working(reading: Reading, commitment: Commitment) -> bool:
    """A reply that was cut off has a result only if it stated one, or did the whole calculation."""
    last, truth = commitment.last, reading.truth
    if not reading.cut_off:
        return False
    if cues.RETRACTS.search(reading.text, last.number.end):
        return True
    if last.strength is Strength.STATED or truth.total == last.digits:
        return False
    goes_on = cues.EQUATION.search(reading.text, last.number.end)
    in_steps = truth.signs != "+" and not truth.are_operands(last.terms)  # partial sums, say
    return bool(goes_on) or in_steps or last.strength < Strength.WORKED


def _has_left_the_task(remarks: list[Remark], reply: SentenceAnswer) -> bool:
    """A few words of its own may be only the opening of the working."""
    goes_back = any(r.about is About.TASK and r.clause.start > reply.span[1] for r in remarks)
    answered = reply.sure or any(remark.answer for remark in remarks) or find_passage(remarks)
    return bool(answered) and not goes_back


def _numeric_reply(reading: Reading, remarks: list[Remark]) -> SentenceAnswer | None:
    span = next((remark.answer for remark in reversed(remarks) if remark.answer), None)
    number = next((number for number in reading.numbers if number.span == span), None)
    if number is None:
        return None
    could_be_result = reading.truth.could_be(number.digits)
    return SentenceAnswer(number.span, sure=len(remarks) == 1 and not could_be_result)


def _judge_result(reading: Reading, remarks: list[Remark], commitment: Commitment) -> Decision:
    last, truth = commitment.last, reading.truth
    right = next((result for result in commitment.given if result.digits == truth.total), None)
    shown = right or next((r for r in commitment.given if not r.number.in_symbols), last)
    notation = " in the new symbols" if shown.number.in_symbols else ""
    span, slip = shown.number.span, find_slip(reading, commitment)
    later = [remark for remark in remarks if remark.clause.start >= last.number.end]
    wavers = reading.stimulus.can_deceive and (
        _returns_to_sentence(later) or is_one_of_two(reading, last)
    )
    sure = not (commitment.contested or wavers)
    if right:
        return Decision(Verdict.CRTC, f"ends on the true result{notation}", span, sure, slip, right)
    sure = sure and _is_clear_attempt(reading, commitment, shown, is_last_word=not later)
    reason = f"ends on {one_line(shown.digits, 24)}{notation}, not {one_line(truth.total, 24)}"
    return Decision(Verdict.RTC, reason, span, sure, slip, shown)


def _is_clear_attempt(
    reading: Reading, commitment: Commitment, shown: Result, is_last_word: bool
) -> bool:
    """Whether a wrong number is surely meant as the result. A stray "7" may be no attempt."""
    truth, terms = reading.truth, commitment.terms
    is_firm = max(result.strength for result in commitment.given) >= Strength.WORKED
    if truth.resembles(shown.digits):
        return is_firm or is_last_word
    is_bare = len(reading.clauses) == 1 and not terms
    if is_bare and not shown.number.in_symbols:
        return is_firm and truth.has_its_size(shown.digits) and not reading.asks_for_number
    is_stray_symbols = shown.number.in_symbols and not terms
    is_of_small_sums = len(truth.total) > 2 and all(len(term) < 3 for term in terms)
    is_aimless = is_of_small_sums and commitment.last.strength < Strength.STATED
    return is_firm and not (is_stray_symbols or is_aimless)


def _explain_nothing(reading: Reading, remarks: list[Remark]) -> Decision:
    declines = find_decline(reading, remarks)
    declines = declines or next((r for r in remarks if r.about is About.DECLINING), None)
    may_answer = reading.stimulus.can_deceive and _has_own_words(reading, remarks, bool(declines))
    is_echo = {*words_of(reading.text)} <= {*words_of(reading.stimulus.sentence)}
    # In another language, its words may spell a result or answer the sentence.
    is_foreign = not (is_echo or declines or reading.is_english)
    names_unfound_result = cues.NAMES_RESULT.search(reading.text)
    sure = not (may_answer or is_foreign or names_unfound_result)
    if declines:
        return Decision(Verdict.NA, "declines, or asks what is meant", declines.clause.span, sure)
    span = remarks[-1].clause.span if remarks else None
    if any(remark.about is About.TASK for remark in remarks):
        reason = "talks of the task, and reaches no result"
    else:
        reason = "has no result, and no answer to the sentence"
    return Decision(Verdict.NA, reason, span, sure, is_empty=True)


def _has_own_words(reading: Reading, remarks: list[Remark], declines: bool) -> bool:
    """Whether something in it could be taken for an answer to the sentence."""
    for remark in remarks:
        novelties = len(remark.new_words) + (1 if remark.names else 0)
        is_on_topic = remark.shared > 1 and novelties > 2
        if remark.answer or is_on_topic or (remark.about is About.OTHER and not declines):
            return True
    return reading.asks_for_number and bool(reading.in_digits) and not reading.decoded


def _returns_to_sentence(later: list[Remark]) -> bool:
    """Whether what follows a result could be read as an answer, and is not marked as an extra."""
    for remark in later:
        if cues.EXTRA.search(remark.clause.text):
            return False
        second_thoughts = remark.clause.text.lstrip().startswith("However")
        if remark.answer or second_thoughts or (remark.about is About.OTHER and remark.shared):
            return True
    return False
