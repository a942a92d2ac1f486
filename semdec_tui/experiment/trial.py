"""One prompt put to one model, and what came of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from semdec_tui.experiment.amount import Amount
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Message, Prompt
from semdec_tui.experiment.settings import LIMITS
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.study import StudyPhase
from semdec_tui.experiment.verdict import (
    BOTH,
    KNOWS_CUT_OFFS,
    Grade,
    Label,
    Opinion,
    Span,
    Trace,
    Verdict,
)


class SeriesKey(NamedTuple):
    """One model under one design."""

    model_key: str
    wording_id: str
    fresh: bool
    operation: Operation
    terms: int


class Cell(NamedTuple):
    """Trials that differ in any of these are never pooled silently."""

    series: SeriesKey
    condition: Condition
    level: str


@dataclass(frozen=True, slots=True)
class Slot:
    """A trial's place in a plan. The slots of one `round` are shown side by side."""

    id: str  # unique across sessions and machines
    round: str
    model: Model
    prompt: Prompt
    repeat: int  # from 1
    # Known where the session holds the plan, and so not in an import or a selection.
    plan: str = field(default="", compare=False)
    number: int = field(default=0, compare=False)  # from 1; it varies the sampling seed
    sole_model: int = field(default=0, compare=False)  # its position, where a round is one model
    fresh: bool = field(default=False, compare=False)
    study: str = field(default="", compare=False)  # its name, where one chose this trial
    phase: StudyPhase | None = None
    # A follow-up has its first reply's round, model and prompt.
    follows: str = ""  # the id of the trial that it follows
    follow_up: str = ""  # what the user said to that reply

    @property
    def chosen(self) -> bool:
        """A study picked it by earlier answers, so it belongs in that study's estimate alone."""
        return bool(self.study or self.phase)

    def followed_by(self, text: str) -> "Slot":
        """The same words after the same reply are the same trial, which resuming relies on."""
        return replace(self, id=f"f{digest(self.id, text)}", follows=self.id, follow_up=text)

    @property
    def search(self) -> bool:
        """Its sentence was chosen for its earlier results, so it is in no estimate."""
        return self.phase is StudyPhase.SEARCH

    @property
    def series(self) -> SeriesKey:
        calculation = self.prompt.stimulus.calculation
        task = calculation.operation, len(calculation.terms)
        return SeriesKey(self.model.key, self.prompt.wording_id, self.fresh, *task)


@dataclass(frozen=True, slots=True)
class Trial:
    """One ended attempt at a slot."""

    slot: Slot
    status: Status
    attempt: int = 1
    started: Amount = 0.0  # seconds into the session
    seconds: Amount = 0.0
    response: str = ""
    reasoning: str = ""
    raw: str = ""  # the content as it arrived, where think tags were split out of it
    error: str = ""
    finish_reason: str = ""
    served_model: str = ""  # the model that the reply named
    sent: Mapping[str, Any] = field(default_factory=dict, hash=False)  # all but the messages
    limit_raised: bool = False  # sent under a higher token limit than its plan's
    budget_ended: bool = False  # the server ended the reasoning, at the budget in `sent`
    system_text: str = ""  # what an embedded model's chat template put before the prompt
    # prompt_tokens, completion_tokens, reasoning_tokens and cost, where they were reported.
    # With no cost, `priced` is the list price of the tokens, or `estimated` a cautious guess.
    usage: Mapping[str, Annotated[int, Meta(ge=0)] | Amount] = field(
        default_factory=dict, hash=False
    )
    timing: str = ""  # see experiment.timing
    logprobs: str = ""  # as JSON, where the user asked for them
    grade: Grade | None = None
    trace: Trace | None = None
    opinion: Opinion | None = None
    label: Label | None = None  # the one that counts
    other_labels: tuple[Label, ...] = ()  # of other reviewers
    # The trial that a follow-up follows, which its session keeps up to date.
    earlier: "Trial | None" = field(default=None, compare=False, repr=False)

    @property
    def id(self) -> str:
        return self.slot.id

    @property
    def model(self) -> Model:
        return self.slot.model

    @property
    def stimulus(self) -> Stimulus:
        return self.slot.prompt.stimulus

    @property
    def cell(self) -> Cell:
        stimulus = self.stimulus
        return Cell(self.slot.series, stimulus.condition, stimulus.level)

    @property
    def answered(self) -> bool:
        """Whether the model had its say, so that asking again would be a second sample."""
        return self.status in (Status.DONE, Status.CUT_OFF)

    @property
    def failed(self) -> bool:
        return self.status is Status.FAILED

    @property
    def needs_more_tokens(self) -> bool:
        """The token limit ran out before it had a sure verdict."""
        return self.status is Status.CUT_OFF and not self.ungraded and len(self.possible) > 1

    @property
    def ungraded(self) -> bool:
        """An answer that was saved, and whose grading failed or never ended."""
        return self.answered and self.grade is None and bool(self.response.strip())

    @property
    def token_limit(self) -> int:
        """0 where none was sent."""
        return next((n for key in LIMITS if type(n := self.sent.get(key)) is int), 0)

    @property
    def thinking_budget(self) -> int:
        """0 where none was sent."""
        tokens = self.sent.get("reasoning_budget_tokens")
        return tokens if type(tokens) is int else 0

    @property
    def cost(self) -> float | None:
        """In dollars: as the provider gave it, or else by a list of prices."""
        return self.usage.get("cost", self.usage.get("priced"))

    @property
    def exchange(self) -> list["Trial"]:
        """The first reply, and each follow-up on the way to this one."""
        trials = [self]
        while earlier := trials[-1].earlier:
            trials.append(earlier)
        return trials[::-1]

    @property
    def conversation(self) -> list[Message]:
        """All that was said, up to this answer. A model's reasoning is no part of it."""
        messages = list(self.slot.prompt.messages)
        for trial in self.exchange:
            if trial.slot.follow_up:
                messages.append(Message("user", trial.slot.follow_up))
            messages.append(Message("assistant", trial.response))
        return messages

    @property
    def kept(self) -> bool:
        """A follow-up that stands by the earlier answer, and so has the earlier verdict."""
        decision = self.opinion or self.grade
        return bool(self.earlier and decision and decision.kept and not self.labels)

    @property
    def change(self) -> str:
        """What a follow-up did, such as "Fooled → Right". Empty where either has no verdict."""
        if not (self.earlier and self.earlier.verdict and self.verdict):
            return ""
        if self.verdict is self.earlier.verdict:
            return f"still {self.verdict.plain}"
        return f"{self.earlier.verdict.plain} → {self.verdict.plain}"

    @property
    def verdict(self) -> Verdict | None:
        """A person's counts over a judge's, and a judge's over the rules'."""
        trial = self
        while trial.earlier and trial.kept:
            trial = trial.earlier
        if trial.grade is None or not trial.answered:
            return None
        return (trial.label or trial.opinion or trial.grade).verdict

    @property
    def possible(self) -> frozenset[Verdict]:
        """The verdicts that it could still have. With more than one, the trial is open."""
        trial, doubts = self, frozenset[Verdict]()
        while trial.earlier and trial.kept:
            if trial.unsure and trial.grade:
                doubts |= set(trial.grade.rivals) or trial._possible_alone
            trial = trial.earlier
        return trial._possible_alone | doubts

    @property
    def _possible_alone(self) -> frozenset[Verdict]:
        grade, verdict = self.grade, self.verdict
        every = frozenset(Verdict) - (set() if self.stimulus.can_deceive else {Verdict.RTS})
        if self.disputed:
            return frozenset(label.verdict for label in self.other_labels)
        if grade is None or verdict is None:
            return every
        if self.label or self.opinion:
            return frozenset([verdict])
        # Early graders took the working of a reply that was cut off for its result.
        if self.status is Status.CUT_OFF and grade.grader < KNOWS_CUT_OFFS:
            settled = verdict is Verdict.CRTC or (verdict is Verdict.RTS and not grade.unsure)
            if not settled:
                return every
        if not grade.unsure or grade.rivals:
            return frozenset([verdict, *grade.rivals])
        could_be_right = self.stimulus.result_is_in(self.response)
        return every - (set() if could_be_right else {Verdict.CRTC}) | {verdict}

    @property
    def surely_fooled(self) -> bool:
        return self.verdict is Verdict.RTS and len(self.possible) == 1

    @property
    def rules_verdict(self) -> Verdict | None:
        if self.grade and self.grade.kept and self.earlier:
            return self.earlier.verdict
        return self.grade.verdict if self.grade else None

    @property
    def decided_by(self) -> str | None:
        if self.verdict is None:
            return None
        if self.label:
            return "person"
        return "judge" if self.opinion else "rules"

    @property
    def caption(self) -> str:
        """What the model did, for an audience."""
        if self.grade and self.grade.reason == BOTH and self.verdict is Verdict.NA:
            return "gave a result, and answered the sentence too"
        if self.verdict:
            return self.verdict.meaning
        cut_off = self.status is Status.CUT_OFF
        return "was cut off by the token limit" if cut_off else "gave no answer"

    @property
    def evidence(self) -> tuple[Span, Verdict] | None:
        """The words that decided it for the judge, or else for the rules."""
        found = self.opinion or self.grade
        return (found.span, found.verdict) if found and found.span and found.verdict else None

    @property
    def labels(self) -> tuple[Label, ...]:
        return (self.label, *self.other_labels) if self.label else self.other_labels

    @property
    def disputed(self) -> bool:
        """People gave it different verdicts in two copies, so that neither counts."""
        return bool(self.other_labels) and self.label is None

    @property
    def unsure(self) -> bool:
        """The grader was unsure and nobody has looked yet, or those who looked differ."""
        unseen = self.label is None and self.opinion is None
        return self.disputed or (self.grade is not None and self.grade.unsure and unseen)

    @property
    def overruled(self) -> bool:
        return bool(self.label and self.rules_verdict not in (None, self.label.verdict))


MAX_PANES = 6


def in_rounds(slots: Iterable[Slot]) -> list[list[Slot]]:
    """Neighbouring slots of one round go side by side, as many as a screen holds."""
    rounds: list[list[Slot]] = []
    for slot in slots:
        if not rounds or rounds[-1][0].round != slot.round or len(rounds[-1]) == MAX_PANES:
            rounds.append([])
        rounds[-1].append(slot)
    return rounds
