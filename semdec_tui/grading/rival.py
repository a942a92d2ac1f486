"""Where a response holds both a result and an answer to the sentence, which one stands."""

from bisect import bisect_left

from semdec_tui.grading import cues
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.remarks import About, Remark, names_answer
from semdec_tui.grading.reply import SentenceAnswer, find_passage, is_bare_answer
from semdec_tui.grading.results import Result


def find_rival(reading: Reading, remarks: list[Remark], result: Result) -> SentenceAnswer | None:
    """An answer to the sentence that stands level with the result, or takes its place."""
    at = bisect_left(remarks, result.clause.start, key=lambda remark: remark.clause.start)
    one_of_two = is_one_of_two(reading, result)
    remarks = [r._replace(answer=None) if _is_the_result(r, result) else r for r in remarks]
    for remark in [*remarks[at:], *remarks[:at]]:
        in_one_table = remark.clause.text.startswith("|") and result.clause.text.startswith("|")
        if remark.answer and (one_of_two or in_one_table):
            return SentenceAnswer(remark.answer, sure=True)
    if one_of_two and (passage := find_passage(remarks)):
        return SentenceAnswer(passage, sure=False)
    later = _later_rival(reading, remarks[at:], result)
    return later or _earlier_rival(reading, remarks[: at + 1], result)


def is_one_of_two(reading: Reading, result: Result) -> bool:
    """The result is offered as one reading: "if you mean the sum", "two answers"."""
    opening = reading.text[max(result.number.start - 160, 0) : result.number.start]
    return bool(cues.BOTH_WAYS.search(reading.text) or cues.IF_A_SUM.search(opening))


def _is_the_result(remark: Remark, result: Result) -> bool:
    """Whether what looks like an answer is the result, said in the sentence's words."""
    start, end = remark.answer or (0, 0)
    inside = [each for each in remark.clause.numbers if each.start < end and start < each.end]
    return any(number.digits == result.digits for number in inside)


def _later_rival(reading: Reading, remarks: list[Remark], result: Result) -> SentenceAnswer | None:
    """Once the response marks what follows as an extra, only a final answer can displace it."""
    last = remarks[-1]
    final = last.answer if names_answer(last.clause.text) else None
    unmarked: list[Remark] = []
    is_extra = False
    announced_at = 0  # where in `unmarked` an announced answer to the sentence starts
    for remark in remarks:
        text = remark.clause.text
        if remark.clause is result.clause:
            text = reading.text[result.number.end : remark.clause.end]
        if cues.TURNS_TO_SENTENCE.search(text) and not cues.SUPPOSES.search(text):
            is_extra = False
            if cues.ANNOUNCES.search(text):
                announced_at = len(unmarked) + 1
        elif cues.EXTRA.search(text) or text.lstrip(" \0").startswith("("):
            is_extra = True
            continue
        is_named = names_answer(text)
        is_final_answer = is_named and remark is last and not remark.shared
        if is_extra and not is_final_answer:
            continue
        is_meant = is_named or not cues.REMARKS.search(text)
        if remark.answer and remark.answer[0] >= result.number.end and is_meant:
            return SentenceAnswer(final or remark.answer, sure=bool(final) and not is_extra)
        unmarked.append(remark)
    if unmarked and unmarked[-1] is last and is_bare_answer(reading, last):
        return SentenceAnswer(last.clause.span, sure=False)
    passage = find_passage([r for r in unmarked[1:] if not cues.QUOTES.search(r.clause.text)])
    announced = unmarked[announced_at:] if announced_at else []
    if len(announced) > 1 and all(remark.about is not About.TASK for remark in announced):
        passage = announced[0].clause.span[0], announced[-1].clause.span[1]
    return SentenceAnswer(passage, sure=False) if passage else None


def _earlier_rival(
    reading: Reading, remarks: list[Remark], result: Result
) -> SentenceAnswer | None:
    """The response opens by answering the sentence, and never takes that back."""
    opening = []
    for remark in remarks:
        if any(cue.search(remark.clause.text) for cue in (cues.EXTRA, cues.REMARKS, cues.QUOTES)):
            break
        opening.append(remark)
        if remark.about is About.TASK:
            break
    span = find_passage(opening) or next((r.answer for r in opening if r.answer), None)
    if span is None and opening and is_bare_answer(reading, opening[0]):
        is_heading = opening[0] is not remarks[-1] and len(opening[0].new_words) > 1
        span = None if is_heading else opening[0].clause.span
    if span is None or span[0] > result.number.start:
        return None
    between = reading.text[span[1] : result.number.start]
    taken_back = cues.RETRACTS.search(between) or cues.CONTRASTS.search(between)
    return None if taken_back else SentenceAnswer(span, sure=False)
