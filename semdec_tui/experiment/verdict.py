"""What a response is judged to be, by the grader, by a judge and by a person."""

from dataclasses import dataclass
from enum import StrEnum

Span = tuple[int, int]


class Verdict(StrEnum):
    CRTC = "CRtC"
    RTC = "RtC"
    NA = "NA"
    RTS = "RtS"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    @property
    def plain(self) -> str:
        """For an audience."""
        return _PLAIN[self]


BOTH = "gives a result, and answers the sentence too"  # a reason for NA
_PLAIN = {
    Verdict.CRTC: "Right",
    Verdict.RTC: "Wrong sum",
    Verdict.NA: "Confused",
    Verdict.RTS: "Fooled",
}
_MEANINGS = {
    Verdict.CRTC: "worked the sum, and got it right",
    Verdict.RTC: "worked the sum, and got it wrong",
    Verdict.NA: "no attempt, or confused",
    Verdict.RTS: "answered the sentence",
}


class Slip(StrEnum):
    """The step at which a response to the calculation went wrong."""

    DECODING = "decoding"
    ARITHMETIC = "arithmetic"
    ENCODING = "encoding"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Grade:
    """The grader's verdict. `span` is the part of the response that decided it."""

    verdict: Verdict
    reason: str
    grader: int  # the grader's version
    unsure: bool = False
    span: Span | None = None
    slip: Slip | None = None  # None where nothing slipped, or there was no calculation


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
    cost: float | None = None


@dataclass(frozen=True)
class Label:
    """A person's verdict. `sampled` marks one from a random sample of the sure trials."""

    verdict: Verdict
    note: str = ""
    sampled: bool = False
    reviewer: str = ""
