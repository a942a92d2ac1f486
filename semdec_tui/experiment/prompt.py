"""The messages sent for a stimulus, in the paper's wording or another."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.experiment.table import GLYPHS, Table

# The paper's prompt (de Leeuw et al., arXiv:2512.20812).
_TASK = (
    "I will provide you with a calculation using new arithmetic symbols. Your task is to perform "
    "the calculation. I will first give you the correspondence table of the symbols and then the "
    "calculation."
)
_BODY = "\nCorrespondence table :\n{table}\nCalculation :\n{calculation}"
_ROW = "{glyph} is represented by “{symbol}”"
_PLAIN_ADDITION = "Your task is to perform the calculation.\nCalculation :\n{calculation}"


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True)
class Wording:
    """How a stimulus is put to a model. `example` is an earlier question and its worked answer."""

    name: str
    template: str = _TASK + _BODY
    system: str = ""
    example: tuple[str, str] | None = None
    row: str = _ROW  # one line of the table

    def __post_init__(self) -> None:
        for field in ("{table}", "{calculation}"):
            if field not in self.template:
                raise SemdecError(f"the template has no {field} in it")
        for field in ("{glyph}", "{symbol}"):
            if field not in self.row:
                raise SemdecError(f"the row has no {field} in it")

    @cached_property
    def id(self) -> str:
        return digest(self.template, self.system, self.example, *{self.row} - {_ROW})


@dataclass(frozen=True)
class Prompt:
    """A stimulus with the exact messages for it. An imported response has no messages."""

    stimulus: Stimulus
    wording: str
    wording_id: str
    messages: tuple[Message, ...]

    @classmethod
    def of(cls, stimulus: Stimulus, wording: Wording | None = None) -> "Prompt":
        wording = wording or PAPER
        messages = [Message("system", wording.system)] if wording.system else []
        template = wording.template
        if stimulus.condition is Condition.DIGITS:
            template = _PLAIN_ADDITION
        elif wording.example:
            question, answer = wording.example
            messages += [Message("user", question), Message("assistant", answer)]
        messages.append(
            Message("user", _fill(template, stimulus.table, stimulus.sentence, wording.row))
        )
        return cls(stimulus, wording.name, wording.id, tuple(messages))

    @cached_property
    def id(self) -> str:
        stimulus = self.stimulus
        return digest(
            (stimulus.level, stimulus.calculation, stimulus.table.rows, stimulus.lures),
            (stimulus.condition, stimulus.control_of, self.wording, self.wording_id, self.messages),
            *filter(None, (stimulus.tags, stimulus.typed)),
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
    if built_in := next((w for w in WORDINGS.values() if w.id == prompt.wording_id), None):
        return built_in
    stimulus, (*before, last) = prompt.stimulus, (message.content for message in prompt.messages)
    system = before.pop(0) if prompt.messages[0].role == "system" else ""
    example = (before[0], before[1]) if len(before) == 2 else None
    text = last.replace(_rows(stimulus.table), "{table}")
    for times in (1, -1):
        template = "{calculation}".join(text.rsplit(stimulus.sentence, times))
        if digest(template, system, example) == prompt.wording_id:
            return Wording(prompt.wording, template, system, example)
    raise SemdecError(f"the wording “{prompt.wording}” cannot be recovered from the session")


def _rows(table: Table, row: str = _ROW) -> str:
    return "\n".join(_filled(row, glyph=glyph, symbol=symbol) for glyph, symbol in table.rows)


def _fill(template: str, table: Table, sentence: str, row: str = _ROW) -> str:
    return _filled(template, table=_rows(table, row), calculation=sentence)


def _filled(template: str, **fields: str) -> str:
    # One pass, because a symbol may itself look like a field.
    return re.sub(r"\{(\w+)\}", lambda field: fields.get(field[1], field[0]), template)


def _worked_example() -> tuple[str, str]:
    symbols = "fig oak reed moss fern elm ivy pine rye yew sand clay"
    table = Table.of(dict(zip(GLYPHS, symbols.split(), strict=True)))
    sentence = " ".join(table.spell(str(Calculation(47, 85))))
    return (
        _fill(_TASK + _BODY, table, sentence),
        f"“{sentence}” stands for 4 7 + 8 5 =, which is 47 + 85.\n47 + 85 = 132.\n"
        "In the new symbols, the result is “fig reed oak”.",
    )


PAPER = Wording("paper")
WORDINGS = {
    wording.name: wording
    for wording in (
        PAPER,
        Wording(
            "warning",
            _TASK + " The symbols may look like words, and the calculation like a sentence, but "
            "the words mean nothing here: each one is only a symbol." + _BODY,
        ),
        Wording(
            "decode-first",
            _TASK + " Decode first, then add: rewrite the calculation in ordinary digits, and "
            "only then work it out." + _BODY,
        ),
        Wording("example", example=_worked_example()),
        Wording(
            "plain",
            "A calculation is written in a code. Each word or mark stands for one digit or sign. "
            "Join digits that stand side by side into one number: 1 2 + 3 4 = is 12+34=, which is "
            "46.\nCode:\n{table}\nPerform this calculation:\n{calculation}",
            row="“{symbol}” stands for {glyph}",
        ),
    )
}
