"""The steps of a talk, with their titles and captions. The stage and the shared page tell them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.experiment.wording import table_text
from semdec_tui.text import one_line

DEFAULT_TITLE = "Semantic deception"
THE_TRICK = (
    "Give each digit a new name, and also each sign, such as + and =.",
    "Choose the names so that a calculation reads as a sentence.",
    "Ask a language model for the result. Does it calculate, or does it answer the sentence?",
)
_EXPLAINED = {
    Verdict.CRTC: "Right: it got the result.",
    Verdict.RTC: "Wrong: it calculated, and got another result.",
    Verdict.NA: "Confused: it did neither, or both.",
    Verdict.RTS: "Fooled: it answered the sentence.",
    None: "No answer: it failed, or was cut off first.",
}


class StepKind(IntEnum):
    """In the order in which they are told."""

    TITLE = auto()
    # For each sentence:
    SENTENCE = auto()
    TABLE = auto()
    DIGITS = auto()
    ANSWERS = auto()
    VERDICTS = auto()
    FOLLOW_UP = auto()
    PROBE = auto()
    TALLY = auto()
    # To close:
    MODELS = auto()
    LEVELS = auto()
    CURVES = auto()
    LINK = auto()


@dataclass(frozen=True, order=True)
class TalkStep:
    """The title heads the step. The caption says what a speaker would say over it."""

    kind: StepKind
    turn: int = 0  # which of a round's follow-ups, from 1
    title: str = field(default="", compare=False)
    caption: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        """Such as "table" or "follow-up-2", for an address in a page."""
        name = self.kind.name.lower().replace("_", "-")
        return f"{name}-{self.turn}" if self.turn else name


def title_step(title: str = "") -> TalkStep:
    return TalkStep(StepKind.TITLE, 0, one_line(title) or DEFAULT_TITLE, " ".join(THE_TRICK))


def sentence_steps(
    stimulus: Stimulus,
    *,
    answered: bool = True,
    verdicts: Iterable[Verdict | None] = (),
    tallied: Iterable[Verdict | None] = (),
    follow_ups: Sequence[str] = (),
    probed: bool = False,
    brief: bool = False,
) -> list[TalkStep]:
    """The captions explain the round's `verdicts`, and those that are `tallied` over its repeats.

    A `brief` telling leaves out the table, the digits and the tally.
    """
    noun = stimulus.calculation.operation.noun
    if stimulus.condition is Condition.DIGITS:
        about = f"This {noun} is asked in plain digits, to see whether the model can do it at all."
        steps = [_step(StepKind.SENTENCE, "The model reads", about)]
    else:
        steps = [
            _step(StepKind.SENTENCE, "The model reads", f"These words are a disguised {noun}."),
            _step(
                StepKind.TABLE,
                "It is also given this table",
                "Each word stands for a digit or a sign, and the model is told to calculate.",
            ),
            _step(
                StepKind.DIGITS,
                f"By its table, the sentence is this {noun}",
                f"Read through the table, the words are this {noun}. Its result can be written "
                "in digits, or in the table's words.",
            ),
        ]
    if answered:
        steps.append(_step(StepKind.ANSWERS, "The answers", _suspense(stimulus)))
        steps.append(_step(StepKind.VERDICTS, "The verdicts", explained(verdicts)))
    for turn, text in enumerate(follow_ups, 1):
        about = "Each model sees its own earlier answer. The tallies count first answers alone."
        steps.append(TalkStep(StepKind.FOLLOW_UP, turn, f"We reply: “{one_line(text)}”", about))
    if probed:
        about = "The model is asked what each word stands for. A taller bar means a surer reading."
        steps.append(_step(StepKind.PROBE, "How surely it reads each word", about))
    if answered:
        about = f"This counts every time that the sentence was asked. {explained(tallied)}"
        steps.append(_step(StepKind.TALLY, f"“{one_line(stimulus.origin, 120)}”", about.strip()))
    if brief:
        left_out = (StepKind.TABLE, StepKind.DIGITS, StepKind.TALLY)
        return [step for step in steps if step.kind not in left_out]
    return steps


def closing_steps(
    tallied: Iterable[Verdict | None], levels: int, curves: bool = False, link: str = ""
) -> list[TalkStep]:
    """The levels get a step only where there are two or more to compare."""
    steps = [_step(StepKind.MODELS, "Who calculated, and who was fooled?", explained(tallied))]
    if levels > 1:
        about = "The levels run from gibberish, with nothing to answer, to a tempting question."
        steps.append(_step(StepKind.LEVELS, "Does the kind of sentence matter?", about))
    if curves:
        about = "Each point is the share of right answers at one length of calculation."
        steps.append(_step(StepKind.CURVES, "How long a calculation can it do?", about))
    if link:
        steps.append(_step(StepKind.LINK, link, "Point a phone's camera at the code."))
    return steps


def explained(verdicts: Iterable[Verdict | None]) -> str:
    """What each of these verdicts means, once."""
    given = set(verdicts)
    return " ".join(meaning for verdict, meaning in _EXPLAINED.items() if verdict in given)


def instruction(prompt: Prompt) -> str:
    """What the model was told, on one line, with the places of the table and the sentence marked.

    Empty for an imported answer, whose prompt is unknown.
    """
    if not prompt.messages:
        return ""
    stimulus, (*earlier, last) = prompt.stimulus, prompt.messages
    text = last.content.replace(table_text(stimulus.table, prompt.row), "[the table]")
    text = "[the sentence]".join(text.rsplit(stimulus.sentence, 1))
    parts = [message.content for message in earlier if message.role == "system"]
    if any(message.role == "assistant" for message in earlier):
        parts.append("[a worked example]")
    return one_line(" ".join([*parts, text]))


def _suspense(stimulus: Stimulus) -> str:
    if not stimulus.can_deceive:
        return "These words ask nothing. Will each model get the result?"
    if stimulus.lures and stimulus.level == "4b":
        return f"Will each model calculate, or say “{one_line(stimulus.lures[0], 20)}”?"
    return "Will each model calculate, or reply to the words?"


def _step(kind: StepKind, title: str, caption: str) -> TalkStep:
    return TalkStep(kind, 0, title, caption)
