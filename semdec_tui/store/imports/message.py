"""The text in another tool's messages, whose content is text or a list of parts."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class ReplyText(NamedTuple):
    answer: str
    reasoning: str


def text_in(content: object) -> str:
    if isinstance(content, list):
        return _joined(at(part, "text") or at(part, "refusal") for part in content)
    return content if isinstance(content, str) else ""


def reply_in(content: object) -> ReplyText:
    """From Inspect's parts, a chat message's, or the output of the Responses API.

    What a model says on the way to a final answer is commentary, which is kept as reasoning.
    """
    if not isinstance(content, list):
        return ReplyText(text_in(content), "")
    said = [(_phase(part), _said(part)) for part in content]
    has_final_answer = any(text.strip() for phase, text in said if phase != "commentary")
    answer, reasoning = [], []
    for part, (phase, text) in zip(content, said, strict=True):
        reasoning.append(_thought(part))
        if phase == "commentary" and has_final_answer:
            reasoning.append(text)
        else:
            answer.append(text)
    return ReplyText(_joined(answer), _joined(reasoning))


def at(value: Any, *path: Any) -> Any:
    """What lies at a path of keys and indexes, or None."""
    for key in path:
        try:
            value = value[key] if isinstance(value, dict | list) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value


def list_at(value: Any, *path: Any) -> list[Any]:
    return found if isinstance(found := at(value, *path), list) else []


def _phase(part: object) -> object:
    return at(part, "phase") or at(part, "internal", "message_phase")


def _said(part: object) -> str:
    return text_in(at(part, "content") if at(part, "type") == "message" else [part])


def _thought(part: object) -> str:
    if at(part, "type") not in ("reasoning", "thinking"):
        return ""
    # Redacted reasoning is ciphertext, and only its summary can be read.
    keys = ["summary"] if at(part, "redacted") else ["reasoning", "thinking", "content", "summary"]
    return next(filter(None, (text_in(at(part, key)) for key in keys)), "")


def _joined(texts: Iterable[object]) -> str:
    """With a blank line between them, or "40896" twice would be one number."""
    return "\n\n".join(text for text in texts if isinstance(text, str) and text)
