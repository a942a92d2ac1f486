"""The settings under which another tool asked a model. They are part of what the model is."""

import json
import re
from typing import Any

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.settings import THINKING
from semdec_tui.store.typed.fields import Fields, plain_key
from semdec_tui.text import one_line

_SHAPES_A_REPLY = re.compile(
    r"temperature|top_?[pk]|min_p|penalty|max\w*tokens|num_(predict|ctx)|think|reason|effort"
    r"|verbosity|^stop|logit_?bias|best_of|response_?(format|schema)|system_?(message|instruction)"
    r"|extra_?body|passthrough|chat_template",
    re.IGNORECASE,
)
# A key is never stored, and a seed or a user's id may differ for each request.
_LEFT_OUT = re.compile(
    r"key|secret|password|auth|credential|header|token$|seed|^user$|metadata", re.IGNORECASE
)
_DEEPEST = 5
_LONGEST = 60
_COLUMNS = ("temperature", "top_p", "max_tokens", "reasoning_effort", "thinking")
_SWITCH = {
    **{word: word for word in THINKING},
    **dict.fromkeys(("true", "yes", "1", "1.0", "enabled"), "on"),
    **dict.fromkeys(("false", "no", "0", "0.0", "disabled"), "off"),
}


def tool_settings(*configs: object) -> dict[str, Any]:
    """Those that shape a reply. Where two configs give one, the later counts."""
    settings: dict[str, Any] = {}
    for config in configs:
        settings |= _kept(config, depth=0, shapes_a_reply=False)
    return settings


def column_settings(row: Fields) -> dict[str, Any]:
    """A column such as `temperature` is a setting, so that its values are never pooled."""
    settings: dict[str, Any] = {}
    for key, cell in row.items():
        name, text = plain_key(key), "" if cell is None else str(cell).strip().lower()
        if name not in _COLUMNS or not text:
            continue
        if name != "thinking":
            settings[name] = _number(name, text)
        elif text in _SWITCH:  # under that name, some tools keep the reasoning itself
            settings[name] = _SWITCH[text]
    return settings


def _kept(config: object, depth: int, shapes_a_reply: bool) -> dict[str, Any]:
    """All that lies inside a setting, such as `extra_body`, is part of it."""
    kept: dict[str, Any] = {}
    for key, value in config.items() if isinstance(config, dict) else ():
        if value is None or _LEFT_OUT.search(key) or depth == _DEEPEST:
            continue
        wanted = shapes_a_reply or bool(_SHAPES_A_REPLY.search(key))
        if isinstance(value, dict):
            if inner := _kept(value, depth + 1, wanted):
                kept[key] = inner
        elif wanted:
            kept[key] = _short(value)
    return kept


def _short(value: object) -> object:
    """A setting is shown in its model's name."""
    if isinstance(value, int | float) and abs(value) < 2**63:
        return value
    if isinstance(value, list) and any(isinstance(each, dict | list) for each in value):
        return digest(value)[:6]  # it may hold a key
    text = value if isinstance(value, str) else json.dumps(value)
    return text if len(text) <= _LONGEST else f"{one_line(text, 24)} {digest(text)[:6]}"


def _number(name: str, text: str) -> object:
    """As a spreadsheet may write it. Any other value keeps its rows apart as it is."""
    if name == "max_tokens":
        text = re.sub(r"[.,'\s](?=\d{3}\b)", "", text)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return _short(text)
    return _short(int(number) if number.is_integer() else number)
