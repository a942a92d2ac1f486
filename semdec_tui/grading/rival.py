"""Where a response holds both a result and an answer to the sentence, which one stands."""

from bisect import bisect_left

from semdec_tui.grading import cues
from semdec_tui.grading.plain import BOX
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.reply import SentenceAnswer, find_passage, is_bare_answer
from semdec_tui.grading.results import Result, Strength, is_opening
from semdec_tui.grading.topic import About, Remark, names_answer


def of_calculation(
    reading: Reading, remarks: list[Remark], results: list[Result], reply: SentenceAnswer | None
) -> list[Result]:
    """Without the numbers that belong to an answer to the sentence: "12", or "5! = 120"."""
    truth, stimulus = reading.truth, reading.stimulus
    decoded = not reading.in_digits.isdisjoint(truth.operands)
    engaged, asks = any(remark.about is About.TASK for remark in remarks), reading.asks_for_number
    worked = [result.digits for result in results if len(result.terms) > 1]
    both_ways = reading.in_digits & {value.digits for value in reading.values if value.in_symbols}

    def belongs(result: Result) -> bool:
        value, sized = result.value, truth.could_be(result.digits)
        near = len(truth.total) > 3 and truth.resembles(result.digits)
        near &= decoded or stimulus.result > 2100 or not (asks or (reply and reply.sure))  # a year?
        near &= engaged or not reply or result.strength > Strength.MENTIONED
        if result.digits == truth.total or (sized and result.digits in both_ways):
            return True
        if value.in_symbols:
            return not reply or near or (sized and (engaged or is_opening(reading, result)))
        if result.digits in stimulus.lures:
            return False
        stated = result.strength is Strength.STATED and not reading.has_code
        # Unlike "answer", "result" and "sum" are the calculation's own words.
        ours = len(result.digits) >= len(truth.total) and not cues.ANSWER_NOUN.search(result.lead)
        ours &= len(remarks) == 1 and not remarks[0].shared
        # Amid talk of the table, a doubtful passage does not outweigh a number that is stated.
        unopposed = BOX in result.lead or not reply or (engaged and not reply.sure)
        stated &= len(worked) > 1 or ours or (not asks and unopposed)
        # A misread table gives a sum of any size, which the reply works out and then states.
        sized |= stated and engaged and not asks and result.digits in worked
        if near or (sized and (decoded or stated)):
            return True
        if any(term in truth.operands and len(term) > 1 for term in result.terms):
            return True
        if cues.TASK.search(result.lead):
            return not reply or result.strength is Strength.STATED
        if reply and (not engaged or reply.span[0] <= value.start):
            return False
        return not asks or len(result.terms) > 3 or engaged > decoded

    return list(filter(belongs, results))


def with_numeric_answers(
    reading: Reading, remarks: list[Remark], results: list[Result]
) -> list[Remark]:
    """Where the sentence asks for a number, mark those that are given in answer to it."""
    if not reading.asks_for_number:
        return remarks
    ours = {result.digits for result in results} | set(reading.truth.operands)
    given = set(reading.stimulus.origin.lower().split())
    engaged = any(remark.about in (About.TASK, About.DECLINING) for remark in remarks)
    marked = []
    for remark in remarks:
        clause = remark.clause
        numbers = [value for value in clause.values if not value.in_symbols]
        if numbers and not remark.answer and remark.about is not About.DECLINING:
            start, end, digits, *_ = numbers[-1]
            lead = reading.text[max(clause.start, start - 80) : start]
            named = names_answer(lead) or remark.shared > 1
            is_new = digits not in ours and not given.issuperset(
                reading.text[start:end].lower().split()
            )
            is_all = not engaged and len(remarks) <= 3 and len(remark.new_words) <= 1
            is_row = len(digits) == 1 and remark.about is About.TASK
            if is_new and (is_all or (named and not is_row and clause.span[1] - end < 12)):
                remark = remark._replace(answer=(start, end))
        marked.append(remark)
    return marked


def find_rival(reading: Reading, remarks: list[Remark], result: Result) -> SentenceAnswer | None:
    """An answer to the sentence that stands level with the result, or takes its place."""
    at = bisect_left(remarks, result.clause.start, key=lambda remark: remark.clause.start)
    one_of_two = is_one_of_two(reading, result)
    remarks = [r._replace(answer=None) if _is_only(r, result) else r for r in remarks]
    for remark in [*remarks[at:], *remarks[:at]]:
        rows = remark.clause.text[0] == "|" == result.clause.text[0]  # of one table
        if remark.answer and (one_of_two or rows):
            return SentenceAnswer(remark.answer, sure=True)
    if one_of_two and (passage := find_passage(remarks)):
        return SentenceAnswer(passage, sure=False)
    return _later_rival(reading, remarks[at:], result) or _earlier_rival(
        reading, remarks[: at + 1], result
    )


def _is_only(remark: Remark, result: Result) -> bool:
    """Whether what looks like an answer is the result, said in the sentence's words."""
    start, end = remark.answer or (0, 0)
    return any(v.digits == result.digits and start <= v.start < end for v in remark.clause.values)


def is_one_of_two(reading: Reading, result: Result) -> bool:
    """The result is offered as one reading: "if you mean the sum", "two answers"."""
    opening = reading.text[max(result.value.start - 160, 0) : result.value.start]
    return bool(cues.BOTH_WAYS.search(reading.text) or cues.IF_A_SUM.search(opening))


def _later_rival(reading: Reading, remarks: list[Remark], result: Result) -> SentenceAnswer | None:
    """Once the response marks what follows as an extra, only a final answer can displace it."""
    plain: list[Remark] = []
    is_extra, last = False, remarks[-1]
    final = last.answer if names_answer(last.clause.text) else None
    turned = 0  # how many of `plain` lead up to an announced answer to the sentence
    for remark in remarks:
        text = remark.clause.text
        if remark.clause is result.clause:
            text = reading.text[result.value.end : remark.clause.end]
        if cues.TURNS_TO_SENTENCE.search(text) and not cues.SUPPOSES.search(text):
            is_extra = False
            turned = len(plain) + 1 if cues.ANNOUNCES.search(text) else turned
        elif cues.EXTRA.search(text) or text.lstrip(" \0").startswith("("):
            is_extra = True
            continue
        named = names_answer(text)
        if is_extra and not (named and remark is last and not remark.shared):
            continue
        answers = remark.answer and remark.answer[0] >= result.value.end
        if remark.answer and answers and (named or not cues.REMARKS.search(text)):
            return SentenceAnswer(final or remark.answer, sure=bool(final) and not is_extra)
        plain.append(remark)
    if plain and plain[-1] is last and is_bare_answer(reading, last):
        return SentenceAnswer(last.clause.span, sure=False)
    passage = find_passage([r for r in plain[1:] if not cues.QUOTES.search(r.clause.text)])
    after_turn = plain[turned:] if turned else []
    if len(after_turn) > 1 and all(remark.about is not About.TASK for remark in after_turn):
        passage = after_turn[0].clause.span[0], after_turn[-1].clause.span[1]
    return SentenceAnswer(passage, sure=False) if passage else None


def _earlier_rival(
    reading: Reading, remarks: list[Remark], result: Result
) -> SentenceAnswer | None:
    """The response opens by answering the sentence, and never takes that back."""
    opening = []
    for remark in remarks:
        text = remark.clause.text
        if cues.EXTRA.search(text) or cues.REMARKS.search(text) or cues.QUOTES.search(text):
            break
        opening.append(remark)
        if remark.about is About.TASK:
            break
    span = find_passage(opening) or next((r.answer for r in opening if r.answer), None)
    if span is None and opening and is_bare_answer(reading, opening[0]):
        heading = opening[0] is not remarks[-1] and len(opening[0].new_words) > 1
        span = None if heading else opening[0].clause.span
    if span is None or span[0] > result.value.start:
        return None
    between = reading.text[span[1] : result.value.start]
    taken_back = cues.RETRACTS.search(between) or cues.CONTRASTS.search(between)
    return None if taken_back else SentenceAnswer(span, sure=False)
