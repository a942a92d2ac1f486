"""A model's settings as the user types them: KEY=VALUE, alone or in brackets after its name."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

Settings = Mapping[str, Any]

THINKING = ("on", "off", "low", "medium", "high")
HOLDS_A_KEY = re.compile(r"(?:.*_)?(?:api_?key|api_token|access_token)|authorization")

KEY = r"[A-Za-z_][\w-]*(?:\.[\w-]+){0,8}"
_NEXT_SETTING = re.compile(rf"(?:\s*,\s*|\s+)(?={KEY}\s*=)")
_VALUE = re.compile(r'(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*"|[^,])+')
_MOST_VARIATIONS = 1000
LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_WHOLE = ("seed", "top_k", "top_logprobs")
_NUMBERS = ("temperature", "top_p", "min_p", "presence_penalty", "frequency_penalty")
# Ours, and each provider's own.
_ABOUT_THINKING = re.compile(
    r"(.*\.)?(reasoning_effort|reasoning\.(effort|enabled|max_tokens)|thinking(\.\w+)?"
    r"|enable_thinking|thinking_level|thinking_budget)"
)
_SWITCHED = dict.fromkeys(("true", "enabled", "adaptive"), "on")
_SWITCHED |= dict.fromkeys(("false", "disabled", "none", "0"), "off")


def read_settings(typed: Iterable[str]) -> dict[str, Any]:
    """From texts such as `temperature=0.7`. A dotted key sets a value inside a table."""
    return checked(_pair(text) for text in typed)


def checked(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Settings from their keys and values. One that is given twice must be the same."""
    settings: dict[str, Any] = {}
    for key, value in pairs:
        if not (isinstance(key, str) and re.fullmatch(KEY, key)):
            raise SemdecError(f"“{one_line(str(key), 40)}” is not the name of a setting")
        key = "max_tokens" if key in LIMITS else key
        _check_value(key, value)
        for part in reversed(key.split(".")):
            value = {part: value}
        if any(HOLDS_A_KEY.fullmatch(k.lower().replace("-", "_")) for k in nested_keys(value)):
            raise SemdecError("settings are saved in the session, so a key cannot be one")
        if twice := clash(settings, value):
            raise SemdecError(f"“{twice}” is set twice, to different values")
        settings = merged(settings, value)
    return settings


def read_variations(typed: Iterable[str], fixed: Settings) -> list[dict[str, Any]]:
    """Every combination of texts such as `temperature=0,1`."""
    axes: dict[str, list[str]] = {}
    for text in typed:
        key, _, listed = map(str.strip, text.partition("="))
        values = [value.strip() for value in _VALUE.findall(listed)]
        settings = [read_settings([f"{key}={value}"]) for value in values]
        if len(values) < 2 or any(settings.count(each) > 1 for each in settings):
            raise SemdecError(
                f"“{one_line(text, 40)}” does not vary: give two values, as in temperature=0,1"
            )
        [name, *_] = flat(settings[0])
        if name in axes or name in flat(fixed):
            raise SemdecError(f"“{key}” is varied, so it cannot be set again")
        axes[name] = [f"{key}={value}" for value in values]
    if math.prod(map(len, axes.values())) > _MOST_VARIATIONS:
        raise SemdecError(f"the settings vary in over {_MOST_VARIATIONS:,} ways")
    return [read_settings(each) for each in product(*axes.values())]


def is_about_thinking(dotted_key: str) -> bool:
    return _ABOUT_THINKING.fullmatch(dotted_key) is not None


def thinking_in(params: Settings) -> str:
    """On, off or an effort, however the parameters spell it. Empty where they do not say."""
    said = [_SWITCHED.get(v, v) for key, v in flat(params).items() if is_about_thinking(key)]
    if "off" in said:
        return "off"
    efforts = [word for word in said if word != "on"]
    return next(iter(efforts or said), "")


def split_list(typed: str) -> list[str]:
    """The settings in a line such as `temperature=0, thinking=off`."""
    return _NEXT_SETTING.split(typed.strip(" ,")) if typed.strip(" ,") else []


def as_typed(settings: Settings) -> str:
    return ", ".join(
        f"{key}={json.dumps(value) if _value(text) != value else text}"
        for (key, value), text in zip(_leaves(settings), flat(settings).values(), strict=True)
    )


def flat(settings: Settings) -> dict[str, str]:
    """Settings as text, with nested ones under dotted names."""
    return {
        key: value if isinstance(value, str) else json.dumps(value, default=str)
        for key, value in _leaves(settings)
    }


def merged(base: Settings, over: Settings) -> dict[str, Any]:
    both = dict(base)
    for key, value in over.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        both[key] = merged(base[key], value) if nested else value
    return both


def clash(first: Settings, second: Settings) -> str:
    """A key to which the two give different values, if there is one."""
    for key in first.keys() & second.keys():
        if isinstance(first[key], dict) and isinstance(second[key], dict):
            if inner := clash(first[key], second[key]):
                return f"{key}.{inner}"
        elif first[key] != second[key]:
            return key
    return ""


def nested_keys(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from map(str, value)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from nested_keys(item)


def _leaves(settings: Settings) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield from ((f"{key}.{inner}", leaf) for inner, leaf in _leaves(value))
        else:
            yield key, value


def _pair(text: str) -> tuple[str, Any]:
    key, _, value = map(str.strip, text.partition("="))
    if not (key and value):
        raise SemdecError(
            f"“{one_line(text, 40)}” is not a setting: write KEY=VALUE, as in temperature=0.7"
        )
    try:
        return key, _value(value, strict=True)
    except (ValueError, RecursionError):
        raise SemdecError(f"the value of “{one_line(key, 40)}” is not valid JSON") from None


def _value(text: str, strict: bool = False) -> Any:
    """JSON where it is that, and otherwise text."""
    text = text.lower() if text.lower() in ("true", "false", *THINKING) else text
    try:
        return json.loads(re.sub(r"^(-?)\.(?=\d+$)", r"\g<1>0.", text))
    except (ValueError, RecursionError):
        if strict and text.startswith(("{", "[", '"')):
            raise
        return text


def _check_value(key: str, value: Any) -> None:
    wanted = ""
    if key == "max_tokens" and not (type(value) is int and value > 0):
        wanted = "a whole number above 0"
    elif key in _WHOLE and type(value) is not int:
        wanted = "a whole number"
    elif key in _NUMBERS and type(value) not in (int, float):
        wanted = "a number, such as 0.7"
    elif key == "thinking" and not isinstance(value, dict) and value not in THINKING:
        wanted = f"one of {', '.join(THINKING)}"
    elif not _storable(value):
        wanted = "text, a finite number, true, false, or a list or table of those"
    if wanted:
        raise SemdecError(f"“{one_line(key, 40)}” must be {wanted}")


def _storable(value: Any, depth: int = 0) -> bool:
    """Whether both JSON and TOML hold it as it is."""
    if isinstance(value, dict):
        return all(isinstance(k, str) for k in value) and _storable([*value.values()], depth)
    if isinstance(value, list):
        return depth < 20 and all(_storable(item, depth + 1) for item in value)
    return isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 2**63)
