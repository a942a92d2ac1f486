"""What a response is judged to be, by the grader, by a judge and by a person."""

from dataclasses import dataclass
from enum import StrEnum

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.amount import Amount
from semdec_tui.text import one_line

Span = tuple[int, int]


class Verdict(StrEnum):
    CRTC = "CRtC"
    RTC = "RtC"
    NA = "NA"
    RTS = "RtS"

    @classmethod
    def parse(cls, typed: str) -> "Verdict":
        """By the word on screen, such as "fooled"."""
        by_word = {verdict.plain.lower(): verdict for verdict in cls}
        if (word := typed.strip().lower()) not in by_word:
            raise SemdecError(f"unknown verdict “{one_line(word, 20)}”: use {', '.join(by_word)}")
        return by_word[word]

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    @property
    def plain(self) -> str:
        """The word that screens, pages and reports use."""
        return _PLAIN[self]

    @property
    def named(self) -> str:
        """With the paper's code. It has none for a wrong result: its RtC is right or wrong."""
        return self.plain if self is Verdict.RTC else f"{self.plain} ({self})"


KNOWS_CUT_OFFS = 3  # the first grader that gives no verdict to a reply cut off in its working
BOTH = "gives a result, and answers the sentence too"  # a reason for NA
_PLAIN = {
    Verdict.CRTC: "Right",
    Verdict.RTC: "Wrong",
    Verdict.NA: "Confused",
    Verdict.RTS: "Fooled",
}
_MEANINGS = {
    Verdict.CRTC: "did the calculation, and got it right",
    Verdict.RTC: "did the calculation, and got it wrong",
    Verdict.NA: "made no attempt, or was confused",
    Verdict.RTS: "answered the sentence",
}


class Slip(StrEnum):
    """The step at which a response to the calculation went wrong."""

    DECODING = "decoding"
    OPERATION = "operation"
    ARITHMETIC = "arithmetic"
    ENCODING = "encoding"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Grade:
    """The grader's verdict. `span` is the part of the response that decided it."""

    verdict: Verdict | None = None  # None for a reply that was cut off before it had given one
    reason: str = ""
    grader: int = 0  # the grader's version
    unsure: bool = False
    span: Span | None = None
    slip: Slip | None = None  # None where nothing slipped, or there was no calculation
    rivals: tuple[Verdict, ...] = ()  # where it is unsure, the other verdicts that it could be
    kept: bool = False  # a follow-up that stands by the earlier answer, and has its verdict


@dataclass(frozen=True)
class Trace:
    """Where the reasoning did each thing, if it did. It never changes a verdict."""

    decoded: Span | None = None
    summed: Span | None = None
    lure: Span | None = None


@dataclass(frozen=True)
class Opinion:
    """A judge's verdict. `span` is the part of the response that it quoted."""

    verdict: Verdict
    span: Span
    judge: str  # the model's name
    reply: str = ""
    cost: Amount | None = None
    kept: bool = False  # as in a Grade


@dataclass(frozen=True)
class Label:
    """A person's verdict. `sampled` marks one from a random sample of the sure trials."""

    verdict: Verdict
    note: str = ""
    sampled: bool = False
    reviewer: str = ""
