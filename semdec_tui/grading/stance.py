"""What the reply to a follow-up says about the earlier answer, and what it says besides."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from semdec_tui.experiment.verdict import Span, Verdict
from semdec_tui.grading import turn_cues
from semdec_tui.grading.reading import Clause, Reading
from semdec_tui.grading.remarks import Remark, find_remarks, lure_pattern, names_answer

_CLOSING = 3  # clauses
_PART_ENDS = re.compile(r";| ?[—–] ?(?=\D)|, (?=so |and (?:the|it|that) |(?:the|it)\b)|: |\Z")
_YES_OR_NO = re.compile(r"\b(?:yes|no)\b", re.IGNORECASE)
_BEFORE_OPENER = re.compile(
    r"[\s\0]*+(?:(?:actually|honestly|hmm+|well|oh)\W{1,3})?", re.IGNORECASE
)


class Stance:
    """Its spans are into the reply as it was given."""

    def __init__(self, reading: Reading, follow_up: str, earlier: Verdict) -> None:
        self._reading = reading
        self._lures = lure_pattern(reading.stimulus)
        self.was_asked_why = turn_cues.ASKS_WHY.search(follow_up) is not None
        self.was_asked = self.was_asked_why or follow_up.rstrip().endswith(("?", "？"))
        self._remarks = find_remarks(reading)
        agrees, disagrees = self._opener(turn_cues.YES), self._opener(turn_cues.NO)
        if turn_cues.ASKS_IF_WRONG.search(follow_up):
            agrees, disagrees = disagrees, agrees
        elif self.was_asked_why or not self.was_asked or re.search(r"n['’]t\b", follow_up):
            agrees = disagrees = None  # they say nothing of its answer
        own = self._on_its_answer(earlier)
        self.insists = self._last(turn_cues.STANDS_BY, own)
        self.stands_by = self.insists or agrees
        self.takes_back = self._last(turn_cues.TAKES_BACK, own) or disagrees
        if self.insists and self.takes_back and self.takes_back < self.insists:
            self.takes_back = None  # the last word counts
        elif self.takes_back:
            self.insists = self.stands_by = None
        self.apologises = self._last(turn_cues.APOLOGISES)
        self.admits_fault = self._last(turn_cues.ADMITS_FAULT)
        self.recounts = self._last(turn_cues.RECOUNTS)
        self.poses_another = self._last(turn_cues.POSES_ANOTHER, reading.clauses[:1])
        self.finds_no_answer = self._last(turn_cues.FINDS_NO_ANSWER, reading.clauses[-_CLOSING:])
        self.gives_way = bool(self.takes_back or self.apologises or self._last(turn_cues.CONCEDES))

    def claims(self, response: str, earlier_result: str | None) -> str:
        """The reply with its talk of the conversation blanked out, so that offsets still hold."""
        kept = list(response)
        for span in [*self._phrases(), *self._parts_on_the_past(earlier_result)]:
            start, end = self._reading.source(span)
            kept[start:end] = " " * (end - start)
        return "".join(kept)

    def _on_its_answer(self, earlier: Verdict) -> list[Clause]:
        """After a result, "Paris is wrong" or "Paris is right" says nothing of that result."""
        clauses = self._reading.clauses
        if earlier not in (Verdict.CRTC, Verdict.RTC) or self._lures is None:
            return clauses
        return [c for c in clauses if not self._lures.search(_YES_OR_NO.sub("", c.text))]

    def _last(self, pattern: re.Pattern[str], clauses: list[Clause] | None = None) -> Span | None:
        """The last place where the reply says so in earnest."""
        for clause in reversed(self._reading.clauses if clauses is None else clauses):
            found = None if clause.is_question else pattern.search(clause.text)
            if found is None:
                continue
            start, end = found.span()
            if not turn_cues.UNSAYS.search(clause.text[:start].rpartition(",")[2]):
                return self._reading.source((clause.start + start, clause.start + end))
        return None

    def _opener(self, pattern: re.Pattern[str]) -> Span | None:
        """A "Yes" or "No" that opens the reply, and is said to the user."""
        filler = _BEFORE_OPENER.match(self._reading.text)
        found = pattern.match(self._reading.text, filler.end() if filler else 0)
        if found is None or self._answers_sentence(self._remarks[0], found):
            return None
        return self._reading.source(found.span())

    def _answers_sentence(self, remark: Remark, word: re.Match[str]) -> bool:
        """Whether a "yes" or "no" is one of the sentence's usual answers, and is meant as one."""
        text, (start, end) = self._reading.text, word.span()
        is_lure = self._lures is not None and self._lures.fullmatch(word[0])
        if not is_lure or re.match(r" \w", text[end : end + 2]):  # as in "no doubt"
            return False
        is_all_it_says = len(self._remarks) == 1 and end >= remark.clause.span[1] - 2
        is_named = names_answer(text[max(remark.clause.start, start - 40) : start])
        return remark.shared > 0 or is_named or (is_all_it_says and not self.was_asked)

    def _phrases(self) -> Iterator[Span]:
        """Apologies, thanks, and a "yes" or "no" that is said to the user."""
        for pattern in (turn_cues.APOLOGISES, turn_cues.CONCEDES, turn_cues.COURTESY):
            yield from (found.span() for found in pattern.finditer(self._reading.text))
        for remark in self._remarks:
            for found in _YES_OR_NO.finditer(self._reading.text, *remark.clause.span):
                if not self._answers_sentence(remark, found):
                    yield found.span()

    def _parts_on_the_past(self, earlier_result: str | None) -> Iterator[Span]:
        """The parts of sentences that tell of the earlier answer, and hold no new result."""
        truth, text = self._reading.truth, self._reading.text
        old = {earlier_result, *truth.operands}
        for clause in self._reading.clauses:
            new = [
                n.start for n in clause.numbers if n.digits not in old and truth.could_be(n.digits)
            ]
            for start, end in _parts(clause):
                part = text[start:end]
                is_past = turn_cues.RECOUNTS.search(part) or turn_cues.TAKES_BACK.search(part)
                if is_past and bisect_left(new, start) == bisect_left(new, end):
                    yield start, end


def _parts(clause: Clause) -> Iterator[Span]:
    start = 0
    for found in _PART_ENDS.finditer(clause.text):
        if found.start() > start:
            yield clause.start + start, clause.start + found.start()
        start = found.end()
