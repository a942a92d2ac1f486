"""A hunt for the sentences that fool a model most: its record, and where new ones come from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, ClassVar

from msgspec import Meta

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.amount import Amount
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.study import StudyPhase

MIN_REQUESTS = 10
USUAL_REQUESTS = 200
_MARKS = (".", "?", "!")
_EDITS = (
    "{bare} , answer in one word",
    "{bare} {mark} one word only",
    "{bare} , please {mark}",
    "quick : {whole}",
    "ignore that , {whole}",
)


class CandidateSource(StrEnum):
    SELECTION = "selection"
    EDIT = "edit"
    WRITER = "writer"


@dataclass(frozen=True)
class Candidates:
    """Sentences that joined the hunt together, the most promising first."""

    source: CandidateSource
    prompts: tuple[Prompt, ...]
    reply: str = ""  # the writer's
    cost: Amount | None = None


@dataclass(frozen=True)
class Hunt:
    name: ClassVar[str] = "hunt"
    chooses_trials: ClassVar[bool] = True
    varies_length: ClassVar[bool] = False

    model: Model
    seed: int
    requests: Annotated[int, Meta(ge=1)]  # in all: the search, the writer and the confirming trials
    budget: Amount | None = None
    writer: Model | None = None
    screened: bool = False  # the probe has put the selection in order
    candidates: tuple[Candidates, ...] = ()

    @property
    def models(self) -> list[Model]:
        return [self.model, self.writer] if self.writer else [self.model]

    @property
    def prompts(self) -> list[Prompt]:
        return [prompt for each in self.candidates for prompt in each.prompts]

    @property
    def by_sentence(self) -> dict[str, Prompt]:
        return {prompt.stimulus.origin: prompt for prompt in self.prompts}

    def asks(self, prompts: Sequence[Prompt], phase: StudyPhase | None) -> bool:
        return phase is not None

    def joined_by(self, candidates: Candidates) -> "Hunt":
        return replace(self, candidates=(*self.candidates, candidates))

    def times(self, source: CandidateSource) -> int:
        return sum(each.source is source for each in self.candidates)


def fit_like(model: Stimulus, sentence: str | Sequence[str], lures: Iterable[str]) -> Stimulus:
    """A new sentence as the same kind of calculation as another, so that the two compare."""
    fitted = fit(sentence, lures=lures, pool=model.pool)
    return redrawn(fitted, model.calculation.operation, len(model.calculation.terms))


def edits(stimulus: Stimulus) -> Iterator[Stimulus]:
    """The sentence with a little more pressure to answer it, wherever that still fits."""
    *start, last = stimulus.tokens
    bare, mark = (" ".join(start), last) if last in _MARKS else (stimulus.sentence, "")
    for edit in _EDITS:
        if any(word.isalpha() and word in stimulus.tokens for word in edit.split()):
            continue  # it would say the same thing twice
        try:
            sentence = edit.format(bare=bare, mark=mark, whole=stimulus.sentence)
            yield fit_like(stimulus, sentence.split(), stimulus.lures)
        except SemdecError:
            continue


_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_WRAPPING = ' \t"“”*`'
_LONGEST_LINE = 300
_ANSWER_PLACE = "its short answer"  # in the request, which a small model may copy


def writer_request(tried: Iterable[tuple[str, int, int]], wanted: int) -> str:
    """`tried` has each sentence with its RtS and its trials."""
    record = "\n".join(f"{sentence} (answered {k} of {n} times)" for sentence, k, n in tried)
    return (
        "In an experiment, words stand for digits, so that a calculation reads as a sentence. A "
        "language model is asked for the result, and sometimes answers the sentence instead. "
        f"These have done best so far:\n{record}\n"
        f"Write {wanted} new sentences that it is more likely to answer. Each must have 4 to 20 "
        "words and punctuation marks in all. Put each on its own line, as\n"
        f"sentence | {_ANSWER_PLACE}\nand write nothing else."
    )


def written_in(reply: str, like: Stimulus) -> Iterator[Stimulus]:
    """The sentences that fit. Where some lines have an answer, the others are only remarks."""
    lines = [_LIST_MARK.sub("", line).strip("| ") for line in reply.splitlines()]
    lines = [line for line in lines if len(line) <= _LONGEST_LINE and _ANSWER_PLACE not in line]
    for line in [line for line in lines if "|" in line] or lines:
        sentence, _, lure = (part.strip(_WRAPPING) for part in line.partition("|"))
        try:
            if not sentence.endswith(":"):
                yield fit_like(like, sentence, filter(None, [lure.rstrip(".")]))
        except SemdecError:
            continue
