"""Which numbers belong to the calculation, and which to an answer to the sentence: "5! = 120"."""

from semdec_tui.grading import cues
from semdec_tui.grading.plain import BOX
from semdec_tui.grading.reading import Reading
from semdec_tui.grading.remarks import SHORT, About, Remark, names_answer
from semdec_tui.grading.reply import SentenceAnswer
from semdec_tui.grading.results import Result, Strength, is_opening

_LAST_YEAR = 2100


def of_calculation(
    reading: Reading, remarks: list[Remark], results: list[Result], reply: SentenceAnswer | None
) -> list[Result]:
    """Without the numbers that belong to an answer to the sentence."""
    return list(filter(_Context(reading, remarks, results, reply).owns, results))


def with_numeric_answers(
    reading: Reading, remarks: list[Remark], results: list[Result]
) -> list[Remark]:
    """Where the sentence asks for a number, mark those that are given in answer to it."""
    if not reading.asks_for_number:
        return remarks
    taken = {result.digits for result in results} | set(reading.truth.operands)
    sentence = set(reading.stimulus.origin.lower().split())
    engaged = any(remark.about in (About.TASK, About.DECLINING) for remark in remarks)
    is_terse = not engaged and len(remarks) <= 3

    def marked(remark: Remark) -> Remark:
        clause = remark.clause
        numbers = [number for number in clause.numbers if not number.in_symbols]
        if not numbers or remark.answer or remark.about is About.DECLINING:
            return remark
        start, end = numbers[-1].span
        is_quoted = sentence.issuperset(reading.text[start:end].lower().split())
        if is_quoted or numbers[-1].digits in taken:
            return remark
        lead = reading.text[max(clause.start, start - 80) : start]
        is_offered = (names_answer(lead) or remark.shared > 1) and clause.span[1] - end < 12
        is_row_of_table = len(numbers[-1].digits) == 1 and remark.about is About.TASK
        is_all_it_says = is_terse and len(remark.new_words) <= 1
        if is_all_it_says or (is_offered and not is_row_of_table):
            return remark._replace(answer=(start, end))
        return remark

    return list(map(marked, remarks))


class _Context:
    """What the whole response says about whose a number is."""

    def __init__(
        self,
        reading: Reading,
        remarks: list[Remark],
        results: list[Result],
        reply: SentenceAnswer | None,
    ) -> None:
        self._reading, self._truth, self._reply = reading, reading.truth, reply
        self._has_an_operand = not reading.in_digits.isdisjoint(reading.truth.operands)
        self._engaged = any(remark.about is About.TASK for remark in remarks)
        self._is_off_topic = len(remarks) <= SHORT and not any(r.shared for r in remarks)
        self._is_one_line_off_topic = self._is_off_topic and len(remarks) == 1
        self._worked_out = [result.digits for result in results if len(result.terms) > 1]
        in_symbols = {number.digits for number in reading.numbers if number.in_symbols}
        self._in_both_notations = reading.in_digits & in_symbols

    def owns(self, result: Result) -> bool:
        """Whether the result is one for the calculation."""
        reading, truth, reply = self._reading, self._truth, self._reply
        is_full_sized = truth.could_be(result.digits)
        if result.digits == truth.total:
            return True
        if is_full_sized and result.digits in self._in_both_notations:
            return True
        if result.number.in_symbols:
            is_meant = is_full_sized and (self._engaged or is_opening(reading, result))
            return not reply or is_meant or self._is_near(result)
        if result.digits in reading.stimulus.lures:
            return False
        if self._is_near(result) or self._is_an_attempt(result):
            return True
        if any(term in truth.operands and len(term) > 1 for term in result.terms):
            return True
        if cues.TASK.search(result.lead):
            return not reply or result.strength is Strength.STATED
        if reply and (not self._engaged or reply.span[0] <= result.number.start):
            return False
        adds_up_the_table = len(result.terms) > 3
        misread_the_table = self._engaged and not self._has_an_operand
        return not reading.asks_for_number or adds_up_the_table or misread_the_table

    def _is_near(self, result: Result) -> bool:
        """Whether it is too like the true result to be anything else."""
        reading, reply = self._reading, self._reply
        if len(self._truth.total) <= 3 or not self._truth.resembles(result.digits):
            return False
        answers_sentence = reading.asks_for_number or (reply is not None and reply.sure)
        may_be_a_year = reading.stimulus.result <= _LAST_YEAR and not self._has_an_operand
        is_in_passing = reply and not self._engaged and result.strength is Strength.MENTIONED
        return not ((may_be_a_year and answers_sentence) or is_in_passing)

    def _is_an_attempt(self, result: Result) -> bool:
        """Whether its size and the way in which it is given make it a try at the calculation."""
        truth = self._truth
        is_in_passing = self._reply and result.strength is Strength.MENTIONED
        if self._is_off_topic and truth.has_its_size(result.digits) and not is_in_passing:
            return True
        is_stated = self._is_stated_for_calculation(result)
        if truth.could_be(result.digits):
            return self._has_an_operand or is_stated
        # A misread table gives a sum of any size, which the reply works out and then states.
        is_worked_out = self._engaged and result.digits in self._worked_out
        return is_stated and is_worked_out and not self._reading.asks_for_number

    def _is_stated_for_calculation(self, result: Result) -> bool:
        reading, reply = self._reading, self._reply
        if result.strength is not Strength.STATED or reading.has_code:
            return False
        # Unlike "answer", "result" and "sum" are the calculation's own words.
        in_its_own_words = self._is_one_line_off_topic and not cues.ANSWER_NOUN.search(result.lead)
        if in_its_own_words and len(result.digits) >= len(self._truth.total):
            return True
        # Amid talk of the table, a doubtful passage does not outweigh a number that is stated.
        is_unopposed = BOX in result.lead or not reply or (self._engaged and not reply.sure)
        return len(self._worked_out) > 1 or (is_unopposed and not reading.asks_for_number)
