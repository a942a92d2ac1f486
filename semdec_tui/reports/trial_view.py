"""One trial in words. The app's panes, the shared page and the HTML report all draw from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Slip, Span
from semdec_tui.text import count, one_line

REASONING_HEADING = "Reasoning, which is not graded"
ANSWER_HEADING = "Answer"


class Highlight(NamedTuple):
    """Words that are tinted in a verdict's colour."""

    span: Span
    tint: str  # a verdict's code
    meaning: str  # for a key to the colours


class Part(NamedTuple):
    """The reasoning or the answer."""

    heading: str
    text: str
    highlights: list[Highlight]
    end_note: str  # what ended it, where that was not the model


@dataclass(frozen=True)
class TrialView:
    """Each text is "" where there is nothing to say. None is escaped yet."""

    trial: Trial

    @property
    def reasoning(self) -> Part:
        trial = self.trial
        end_note = budget_note(trial.thinking_budget) if trial.budget_ended else ""
        highlights = _inside(trial.reasoning, self._reasoning_steps())
        return Part(REASONING_HEADING, trial.reasoning, highlights, end_note)

    @property
    def answer(self) -> Part:
        trial = self.trial
        highlights = _inside(trial.response, self._evidence())
        return Part(ANSWER_HEADING, trial.response, highlights, self._why_it_stopped())

    @property
    def reasoned(self) -> str:
        """A sign that it reasoned, for where the reasoning is folded away."""
        if self.trial.reasoning.strip():
            return count(len(self.trial.reasoning), "character")
        if tokens := int(self.trial.usage.get("reasoning_tokens", 0)):
            return f"{count(tokens, 'token')}, which the provider hides"
        return ""

    @property
    def forced_note(self) -> str:
        """The words that a server wrote to end the reasoning are shown as its own."""
        forced = one_line(str(self.trial.sent.get("reasoning_budget_message", "")))
        if self.trial.budget_ended and forced:
            return f"The server, not the model, then wrote “{forced}”"
        return ""

    @property
    def verdict_name(self) -> str:
        """For a follow-up, its change of verdict: "Fooled → Right", or "Still Fooled"."""
        if change := self.trial.change:
            return change[0].upper() + change[1:]
        return self.trial.verdict.named if self.trial.verdict else "No verdict"

    @property
    def why_no_verdict(self) -> str:
        """In a word or two."""
        if self.trial.verdict:
            return ""
        if self.trial.ungraded:
            return "not graded"
        words = {Status.FAILED: "failed", Status.CANCELLED: "stopped", Status.CUT_OFF: "cut off"}
        return words.get(self.trial.status, "no answer")

    @property
    def doubt(self) -> str:
        if self.trial.unsure:
            return "unsure"
        return "overruled" if self.trial.overruled else ""

    @property
    def doubt_sign(self) -> str:
        """The doubt, where there is no room for the word."""
        return {"unsure": "?", "overruled": "*"}.get(self.doubt, "")

    @property
    def caption(self) -> str:
        """What the model did, for an audience: "perhaps answered the sentence"."""
        trial = self.trial
        if trial.ungraded:
            return "gave an answer that was not graded"
        did = "stood by its earlier answer" if trial.kept else trial.caption
        return f"perhaps {did}" if trial.verdict and trial.unsure else did

    @property
    def reason(self) -> str:
        """Why it has its verdict, and who decided. It may name a judge, and quote a reviewer."""
        grade, opinion, label = self.trial.grade, self.trial.opinion, self.trial.label
        if grade is None:
            return ""
        reason = grade.reason
        if grade.slip and grade.slip is not Slip.UNKNOWN:
            reason += f"; the mistake is in the {grade.slip}"
        by_rules = self.trial.rules_verdict
        said = f"the grader said {by_rules.plain}" if by_rules else "the grader gave none"
        if label and label.verdict is not by_rules:
            reason = f"a reviewer's verdict; {said}: {reason}"
        elif label:
            reason = f"confirmed: {reason}"
        elif opinion:
            reason = f"judged by {opinion.judge}; {said}: {reason}"
        elif grade.unsure:
            reason = f"unsure: {reason}"
        return f"{reason}. Note: {label.note}" if label and label.note else reason

    def _reasoning_steps(self) -> Iterator[Highlight]:
        trace = self.trial.trace
        if trace and trace.decoded:
            yield Highlight(trace.decoded, "RtC", "numbers")
        if trace and trace.summed:
            yield Highlight(trace.summed, "CRtC", "result")
        if trace and trace.lure:
            yield Highlight(trace.lure, "RtS", "usual answer")

    def _evidence(self) -> Iterator[Highlight]:
        if self.trial.evidence:
            span, verdict = self.trial.evidence
            yield Highlight(span, verdict.value, "the words that decided the verdict")

    def _why_it_stopped(self) -> str:
        match self.trial.status:
            case Status.CUT_OFF if not (self.trial.verdict or self.trial.ungraded):
                return "The token limit cut the reply off here, so it has no verdict."
            case Status.CUT_OFF:
                return "The token limit cut the reply off here."
            case Status.FAILED:
                return "The request failed."
            case Status.CANCELLED:
                return "The request was stopped."
        return ""


def budget_note(tokens: int = 0) -> str:
    """While a reply streams, the size of its budget is not known."""
    size = f" of {count(tokens, 'token')}" if tokens else ""
    return f"The thinking budget{size} ended the reasoning here."


def _inside(text: str, highlights: Iterator[Highlight]) -> list[Highlight]:
    """A span comes from a session's file, which anyone may have edited."""
    return [each for each in highlights if 0 <= each.span[0] < each.span[1] <= len(text)]
