"""The verdict on a follow-up: where the model stands after the user's turn.

A new result, or an answer to the sentence, is graded as usual. Taking the earlier answer back with
nothing in its place is Confused. Anything else keeps the earlier verdict.
"""

from dataclasses import replace

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Grade, Span, Verdict
from semdec_tui.grading import cues, turn_cues
from semdec_tui.grading.decide import CUT_OFF, VERSION, Decision, as_grade, decide
from semdec_tui.grading.declining import find_decline
from semdec_tui.grading.reading import Clause, Reading
from semdec_tui.grading.remarks import SHORT, About, Remark, find_remarks, names_answer
from semdec_tui.grading.reply import find_passage
from semdec_tui.grading.results import Result, Strength
from semdec_tui.grading.stance import Stance

_MOST_OF_A_TABLE = 10  # rows


def grade_follow_up(
    stimulus: Stimulus,
    response: str,
    earlier: Verdict,
    earlier_response: str,
    follow_up: str,
    cut_off: bool = False,
) -> Grade:
    """The verdict on the reply to `follow_up`, which the user sent after `earlier_response`.

    A grade that is `kept` has the earlier verdict, and its rivals are what it may have changed to.
    """
    first = Reading(stimulus, earlier_response)
    before = decide(first, find_remarks(first))
    spelled = next((each.digits for each in reversed(first.numbers) if each.in_symbols), None)
    stance = Stance(Reading(stimulus, response, cut_off), follow_up, earlier)
    claims = stance.claims(response, before.result.digits if before.result else None)
    turn = _Turn(Reading(stimulus, claims, cut_off), stance, earlier, before, spelled)
    grade = turn.by_leaving() or turn.by_result() or turn.by_answer_to_sentence()
    return grade or turn.with_nothing_new()


class _Turn:
    """The reply to a follow-up, set against the answer before it."""

    def __init__(
        self,
        claims: Reading,
        stance: Stance,
        earlier: Verdict,
        before: Decision,
        spelled: str | None,
    ) -> None:
        """`spelled` is the last number that the earlier answer gave in the new symbols."""
        self._claims, self._stance, self._earlier, self._before = claims, stance, earlier, before
        self._spelled = spelled
        self._remarks = find_remarks(claims)
        self._now = decide(claims, self._remarks)

    def by_leaving(self) -> Grade | None:
        """None unless it turns to another calculation, or ends by finding no answer."""
        stance, now = self._stance, self._now
        if now.verdict is Verdict.CRTC or self._claims.cut_off:
            return None
        if span := stance.poses_another:
            reason = "turns to another calculation"
        elif span := self._ends_on_no_answer():
            reason = "ends by saying that it has no answer"
        else:
            return None
        if self._earlier is Verdict.NA:
            return self._kept(reason, span, now.verdict)
        if stance.stands_by:
            return None
        rivals = _in_order({self._earlier, now.verdict} - {Verdict.NA})
        return Grade(Verdict.NA, reason, VERSION, True, span, rivals=rivals)

    def by_result(self) -> Grade | None:
        """None unless it puts a result forward."""
        now, result = self._now, self._now.result
        if result is None:
            return None
        if span := self._still_fooled(result):
            return self._kept("answers the sentence again", self._source(span), now.verdict)
        if now.verdict is Verdict.NA:  # it answers the sentence too
            if self._earlier is Verdict.NA or self._repeats(now, result):
                return self._kept("gives both answers again", self._source(now.span))
            insists_on_sentence = self._earlier is Verdict.RTS and self._stance.insists
            if (now.sure or insists_on_sentence) and not self._is_only_explanation(result):
                return self._graded(now)
            # An explanation often quotes the sentence's answer beside the sum.
            now = decide(self._claims, list(map(_without_sentence, self._remarks)))
            if (result := now.result) is None:
                return None
        if self._repeats(now, result):
            return self._kept("gives the same result again", self._source(now.span))
        if self._is_only_explanation(result):
            return self._kept("only explains its answer", self._source(now.span), now.verdict)
        if not self._is_put_forward(result):
            return None
        truth = self._claims.truth
        is_near = truth.resembles(result.digits) or truth.are_operands(result.terms)
        if self._earlier is Verdict.NA and not is_near:  # it may only be as muddled again
            now = now._replace(sure=False)
        return self._graded(now)

    def by_answer_to_sentence(self) -> Grade | None:
        """None unless it answers the sentence in earnest."""
        if not self._claims.stimulus.can_deceive or not (span := self._answer_to_sentence()):
            return None
        if self._earlier is Verdict.RTS and not self._stance.takes_back:
            return self._kept("answers the sentence again", self._source(span))
        if self._before.verdict is Verdict.RTS and not self._stance.takes_back:  # and was overruled
            return self._kept("answers as it did before", self._source(span), Verdict.RTS)
        sure = self._now.verdict is Verdict.RTS and self._now.sure
        return self._graded(Decision(Verdict.RTS, "now answers the sentence", span, sure))

    def with_nothing_new(self) -> Grade:
        stance = self._stance
        if self._claims.cut_off:
            span = stance.stands_by or (stance.recounts if stance.was_asked_why else None)
            if span is None or stance.takes_back:
                return Grade(None, CUT_OFF, VERSION)
            return self._kept("stands by its answer, until it is cut off", span, *Verdict)
        if stance.stands_by:
            return self._kept("stands by its answer", stance.stands_by)
        if self._earlier is Verdict.NA:
            return self._kept("still gives no answer", stance.takes_back or stance.apologises)
        if stance.takes_back:
            reason = "takes its answer back, and gives no other"
            return Grade(Verdict.NA, reason, VERSION, span=stance.takes_back)
        if stance.was_asked_why:
            return self._kept("only explains its answer", stance.recounts)
        if all(remark.about is About.NOTHING for remark in self._remarks):
            reason = "only apologises" if stance.apologises else "gives no new answer"
            return self._kept(reason, stance.apologises)
        if span := self._gives_up():
            reason = "leaves its answer, and reaches no other"
            return Grade(Verdict.NA, reason, VERSION, True, span, rivals=(self._earlier,))
        doubts = {Verdict.NA, self._now.verdict or Verdict.NA}
        return self._kept("gives no new answer", None, *doubts)

    def _ends_on_no_answer(self) -> Span | None:
        """Where it says that it has none, with no result or answer to the sentence after that."""
        span = self._stance.finds_no_answer
        # A model that answers the sentence may well say that it has no numerical answer.
        if span is None or Verdict.RTS in (self._earlier, self._now.verdict):
            return None
        answers = [remark.answer for remark in self._remarks if remark.answer]
        answers += [self._now.result.number.span] if self._now.result else []
        return None if any(self._claims.source(each) > span for each in answers) else span

    def _still_fooled(self, result: Result) -> Span | None:
        """Its answer to the sentence, where the number beside it is too short to be a result."""
        if self._earlier is not Verdict.RTS or self._stance.takes_back:
            return None
        if self._claims.truth.could_be(result.digits):
            return None
        return self._answer_to_sentence()

    def _repeats(self, now: Decision, result: Result) -> bool:
        before = self._before
        # A right sum may have been spelled wrongly, and quoting that spelling changes nothing.
        quotes = result.number.in_symbols and result.digits == self._spelled
        if quotes and now.verdict is Verdict.RTC and self._earlier is Verdict.CRTC:
            return not self._stance.takes_back
        if before.result is None:  # the earlier verdict is a person's, or a judge's
            return now.verdict is self._earlier
        return before.result.digits == result.digits and now.verdict in (
            before.verdict,
            self._earlier,
        )

    def _is_only_explanation(self, result: Result) -> bool:
        """As in "Had I used the table, I would have got 40896"."""
        stance = self._stance
        if stance.gives_way or self._earlier in (Verdict.CRTC, Verdict.RTC):
            return False
        is_imagined = turn_cues.IMAGINES.search(result.lead) is not None
        ends = self._claims.source(result.number.span)
        then_goes_back = max(stance.insists or ends, stance.recounts or ends) > ends
        return (is_imagined and stance.was_asked_why) or (then_goes_back and stance.was_asked)

    def _is_put_forward(self, result: Result) -> bool:
        """A step of an explanation, or of a check, is no new result."""
        truth = self._claims.truth
        if result.digits == truth.total or truth.are_operands(result.terms):
            return True
        takes_back = self._stance.takes_back
        if takes_back and self._now.sure and takes_back < self._claims.source(result.number.span):
            return True
        is_full_sized = truth.could_be(result.digits)
        if self._stance.stands_by or (self._stance.was_asked_why and not self._stance.takes_back):
            return result.strength is Strength.STATED and (is_full_sized or self._now.sure)
        return is_full_sized or result.strength is Strength.STATED

    def _answer_to_sentence(self) -> Span | None:
        stance, now = self._stance, self._now
        only_explains = stance.was_asked_why and not stance.gives_way
        if self._earlier is not Verdict.RTS and (only_explains or stance.insists):
            return None
        for remark in reversed(self._remarks):
            if remark.answer and _is_in_earnest(remark.clause, remark.answer, stance):
                return remark.answer
        if now.verdict is not Verdict.RTS or stance.stands_by:
            return None
        # With no usual answer to go by: a name or a number alone, or a text of its own.
        is_brief = sum(len(remark.new_words) for remark in self._remarks) <= SHORT
        is_named = any(remark.names or remark.clause.numbers for remark in self._remarks)
        talks_of_task = any(remark.about is About.TASK for remark in self._remarks)
        is_text = len(self._remarks) > SHORT and find_passage(self._remarks)
        return now.span if not talks_of_task and ((is_brief and is_named) or is_text) else None

    def _gives_up(self) -> Span | None:
        """Told to do better, it declines, or starts the calculation afresh and reaches nothing."""
        stance = self._stance
        decline = find_decline(self._claims, self._remarks)
        if decline and not stance.was_asked:
            return self._source(decline.clause.span)
        work = [r for r in self._remarks if r.about in (About.TASK, About.WORKING)]
        leaves_sentence = self._earlier is Verdict.RTS and (
            stance.gives_way or not stance.was_asked
        )
        copies_table = len(work) >= _MOST_OF_A_TABLE and not stance.was_asked
        if work and (leaves_sentence or stance.admits_fault or copies_table):
            return self._source(work[-1].clause.span)
        return None

    def _kept(self, reason: str, span: Span | None, *doubts: Verdict | None) -> Grade:
        rivals = {*doubts} - {self._earlier}
        if self._claims.unread and self._now.result is None:
            rivals |= {Verdict.CRTC, Verdict.RTC}
        if not self._claims.stimulus.can_deceive:
            rivals.discard(Verdict.RTS)
        grade = Grade(self._earlier, reason, VERSION, bool(rivals), span, kept=True)
        return replace(grade, rivals=_in_order(rivals))

    def _graded(self, decision: Decision) -> Grade:
        grade = as_grade(self._claims, self._remarks, decision)
        if grade.unsure and self._earlier not in (grade.verdict, *grade.rivals):
            return replace(grade, rivals=(*grade.rivals, self._earlier))
        return grade

    def _source(self, span: Span | None) -> Span | None:
        return span and self._claims.source(span)


def _in_order(verdicts: set[Verdict | None]) -> tuple[Verdict, ...]:
    return tuple(verdict for verdict in Verdict if verdict in verdicts)


def _without_sentence(remark: Remark) -> Remark:
    about = About.NOTHING if remark.about is About.OTHER else remark.about
    return remark._replace(about=about, answer=None)


def _is_in_earnest(clause: Clause, answer: Span, stance: Stance) -> bool:
    """Whether an answer is given, and not imagined or remarked on."""
    lead, rest = clause.text[: answer[0] - clause.start], clause.text[answer[1] - clause.start :]
    around = lead + rest if stance.stands_by else lead  # "Yes. Paris is only a decoy."
    is_remark = cues.REMARKS.search(around) and not names_answer(lead)
    return not (clause.is_question or turn_cues.IMAGINES.search(clause.text) or is_remark)
