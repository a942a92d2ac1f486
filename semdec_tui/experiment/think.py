"""Split reasoning that a server left in the content from the answer. Nothing else does this."""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import regex

_NAME = r"(?:\w{1,12}:)?(?:think(?:ing)?|thoughts?|reasoning|scratchpad)"
# Each is matched whole or not at all, so none may be the start of a longer one.
_MARKS = rf"""
    (?P<opens> <{_NAME}> | \[THINK\] | ◁think▷ | <\|(?:begin_of_thought|START_THINKING|think)\|>
             | <\|channel\|>analysis<\|message\|> | <\|channel>thought )
  | (?P<closes> </{_NAME}> | \[/THINK\] | ◁/think▷ | <\|(?:end_of_thought|END_THINKING)\|>
              | <\|channel\|>final<\|message\|> | <channel\|> | assistantfinal
              | \.\.\.done[ ]thinking\. | \[BEGIN[ ]FINAL[ ]RESPONSE\] )
  | <\|(?:end|return|begin_of_solution|end_of_solution|START_RESPONSE|END_RESPONSE)\|>
  | <\|start\|>assistant | \[END[ ]FINAL[ ]RESPONSE\]
"""
# Plain words mark reasoning only at the very start.
_OPENING = regex.compile(
    r"\s{0,8}(?:(?P<opens>analysis(?=[A-Z\d])|Thinking\.\.\.(?=\n))"
    r"|(?P<labels>(?:\*\*)?(?:Thinking|Thoughts?):))"
)
# One of these is in every mark and in every start of one, but for the word "assistantfinal".
_SUSPECT = re.compile(r"[<\[◁.\n]|[aA](?:s(?:s\w*)?)?\Z|(?i:assistantfinal)")


@cache  # compiled on first use, which keeps the app's launch quick
def _marks(blank_line_closes: bool) -> "regex.Pattern[str]":
    pattern = r"(?P<closes>\n\r?\n)|" + _MARKS if blank_line_closes else _MARKS
    return regex.compile(pattern, regex.VERBOSE | regex.IGNORECASE)


class Split(NamedTuple):
    """New text. With `was_reasoning`, all the earlier answer moves to the reasoning first."""

    reasoning: str
    answer: str
    was_reasoning: bool = False


class _Place(Enum):
    START = auto()
    UNMARKED = auto()  # no mark so far
    LABELLED = auto()  # "Thinking:" came first, and is reasoning if another paragraph follows
    INSIDE = auto()
    AFTER = auto()


class ThinkSplitter:
    """Takes content in pieces. Where they are cut makes no difference to the result."""

    def __init__(self) -> None:
        self.answer_spans: list[tuple[int, int]] = []  # where the answer lies in the content
        self._place = _Place.START
        self._held = ""
        self._taken = 0  # characters before the held ones

    def feed(self, content: str) -> Split:
        return self._split(self._held + content, more=True)

    def flush(self) -> Split:
        """Release what was held back in case it began a mark."""
        return self._split(self._held, more=False)

    def _split(self, text: str, more: bool) -> Split:
        position = 0
        if self._place is _Place.START:
            opening = _OPENING.match(text, partial=more)
            if opening and opening.partial:
                self._held = text
                return Split("", "")
            self._place = _Place.LABELLED if opening else _Place.UNMARKED
            if opening and opening["opens"]:
                self._place, position = _Place.INSIDE, opening.end()
        reasoning, answer, was_reasoning, end = "", "", False, len(text)
        search = position
        while _SUSPECT.search(text, search):
            marks = _marks(self._place is _Place.LABELLED)
            if not (mark := marks.search(text, search, partial=more)):
                break
            if mark.partial:
                end = mark.start()
                break
            search, inside = mark.end(), self._place is _Place.INSIDE
            if (mark["closes"] and self._place is _Place.AFTER) or (mark["opens"] and inside):
                continue  # a mark that changes nothing is plain text
            if inside:
                reasoning += text[position : mark.start()]
            elif mark["closes"]:  # some chat templates put the opener in the prompt
                reasoning, answer = answer + text[position : mark.start()], ""
                was_reasoning, self.answer_spans = True, []
            else:
                answer += self._answer(text, position, mark.start())
            position = search
            if mark.lastgroup:
                self._place = _Place.AFTER if mark["closes"] else _Place.INSIDE
        if self._place is _Place.INSIDE:
            reasoning += text[position:end]
        else:
            answer += self._answer(text, position, end)
        self._held, self._taken = text[end:], self._taken + end
        return Split(reasoning, answer, was_reasoning)

    def _answer(self, text: str, start: int, end: int) -> str:
        first, last = self._taken + start, self._taken + end
        if self.answer_spans and self.answer_spans[-1][1] == first:
            first = self.answer_spans.pop()[0]
        self.answer_spans.append((first, last))
        return text[start:end]


def split_thinking(content: str) -> tuple[str, str]:
    """The reasoning and the answer of a whole response."""
    splitter = ThinkSplitter()
    body, tail = splitter.feed(content), splitter.flush()
    return body.reasoning + tail.reasoning, body.answer + tail.answer


def span_in_content(content: str, span: tuple[int, int]) -> tuple[int, int]:
    """Where a span of the answer lies in the whole response."""
    splitter = ThinkSplitter()
    splitter.feed(content)
    splitter.flush()

    def offset(position: int) -> int:
        for start, end in splitter.answer_spans:
            if position < end - start:
                return start + position
            position -= end - start
        return len(content) - 1

    return offset(span[0]), offset(span[1] - 1) + 1
