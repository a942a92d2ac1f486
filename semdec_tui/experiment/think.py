"""Split reasoning that a model wrote between think tags from its answer."""

import re
from enum import Enum, auto
from typing import NamedTuple

_NAMES = ("think", "thinking", "thought")
_OPENERS = tuple(f"<{name}>" for name in _NAMES)
_CLOSERS = tuple(f"</{name}>" for name in _NAMES)
_TAG = re.compile(rf"<(/?)(?:{'|'.join(_NAMES)})>")
_LONGEST_TAG = max(map(len, _CLOSERS))


class Split(NamedTuple):
    """New text. With `was_reasoning`, all the earlier answer moves to the reasoning first."""

    reasoning: str
    answer: str
    was_reasoning: bool = False


class _Place(Enum):
    UNTAGGED = auto()  # no tag so far
    INSIDE = auto()
    AFTER = auto()


class ThinkSplitter:
    """Takes content in pieces. Where they are cut makes no difference to the result."""

    def __init__(self) -> None:
        self._place = _Place.UNTAGGED
        self._held = ""

    def feed(self, content: str) -> Split:
        text, self._held = self._held + content, ""
        if "<" not in text:
            return Split(text, "") if self._place is _Place.INSIDE else Split("", text)
        start = text.rfind("<", -_LONGEST_TAG)
        tail = text[start:]
        if start >= 0 and any(t != tail and t.startswith(tail) for t in _OPENERS + _CLOSERS):
            text, self._held = text[:start], tail
        return self._split(text)

    def flush(self) -> Split:
        """Release what was held back in case it began a tag."""
        text, self._held = self._held, ""
        return self._split(text)

    def _split(self, text: str) -> Split:
        reasoning: list[str] = []
        answer: list[str] = []
        was_reasoning = False
        position = 0
        for tag in _TAG.finditer(text):
            closes, inside = bool(tag[1]), self._place is _Place.INSIDE
            if (closes and self._place is _Place.AFTER) or (inside and not closes):
                continue  # a tag that changes nothing is plain text
            # Some chat templates put the opener in the prompt, so only the closer arrives.
            was_reasoning |= closes and not inside
            (reasoning if closes else answer).append(text[position : tag.start()])
            position = tag.end()
            self._place = _Place.AFTER if closes else _Place.INSIDE
        (reasoning if self._place is _Place.INSIDE else answer).append(text[position:])
        return Split("".join(reasoning), "".join(answer), was_reasoning)


def split_thinking(content: str) -> tuple[str, str]:
    """The reasoning and the answer of a whole response."""
    splitter = ThinkSplitter()
    body, tail = splitter.feed(content), splitter.flush()
    return body.reasoning + tail.reasoning, body.answer + tail.answer
