"""The exact messages that are sent for a stimulus."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.fit import with_fillers_from
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.wording import (
    DECODE_FIRST,
    IN_DIGITS,
    PAPER,
    ROW,
    WORDINGS,
    Wording,
    filled,
    table_text,
)


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True)
class Prompt:
    """A stimulus with the exact messages for it. An imported response has no messages."""

    stimulus: Stimulus
    wording: str
    wording_id: str
    messages: tuple[Message, ...]
    # The parts of its wording that cannot be read back from the messages.
    row: str = ROW
    digits: str = IN_DIGITS

    @classmethod
    def of(cls, stimulus: Stimulus, wording: Wording = PAPER) -> "Prompt":
        stimulus = with_fillers_from(stimulus, wording.fillers)
        messages = [Message("system", wording.system)] if wording.system else []
        template = wording.template
        if wording == DECODE_FIRST and stimulus.calculation.operation is not Operation.ADD:
            template = template.replace("then add", "then calculate")
        if stimulus.condition is Condition.DIGITS:
            template = wording.digits
        else:
            for question, answer in wording.examples:
                messages += [Message("user", question), Message("assistant", answer)]
        table = table_text(stimulus.table, wording.row)
        messages += [Message("user", filled(template, table=table, calculation=stimulus.sentence))]
        return cls(stimulus, wording.name, wording.id, tuple(messages), wording.row, wording.digits)

    @cached_property
    def id(self) -> str:
        stimulus = self.stimulus
        return digest(
            (stimulus.level, stimulus.calculation, stimulus.table.rows, stimulus.lures),
            (stimulus.condition, stimulus.control_of, self.wording, self.wording_id, self.messages),
            *filter(None, (stimulus.tags, stimulus.typed, stimulus.spelling, stimulus.pool)),
        )

    @cached_property
    def messages_id(self) -> str:
        """Equal for two prompts that a model could not tell apart."""
        return digest(self.messages)

    @property
    def text(self) -> str:
        """A lone message as it is; several, each under its role."""
        if len(self.messages) == 1:
            return self.messages[0].content
        return "\n\n".join(f"[{role}]\n{content}" for role, content in self.messages)


def wording_of(prompt: Prompt) -> Wording:
    """A session keeps the messages alone, and its wording's id shows whether a guess is right."""
    stimulus, (*before, last) = prompt.stimulus, (message.content for message in prompt.messages)
    system = before.pop(0) if prompt.messages[0].role == "system" else ""
    examples = tuple(zip(before[::2], before[1::2], strict=False))
    text = last.replace(table_text(stimulus.table, prompt.row), "{table}")
    templates = ("{calculation}".join(text.rsplit(stimulus.sentence, n)) for n in (1, -1))
    guesses = [*filter(None, [WORDINGS.get(prompt.wording)])] + [
        Wording(prompt.wording, template, system, examples, prompt.row, prompt.digits)
        for template in templates
        if "{table}" in template and "{calculation}" in template
    ]
    if found := next((guess for guess in guesses if guess.id == prompt.wording_id), None):
        return found
    raise SemdecError(f"the wording “{prompt.wording}” cannot be recovered from the session")
