"""The `thinking` setting, in each provider's own spelling.

It lies below the providers' catalogue because a model is told from another by what is sent to it.
A model's name counts only where it decides the spelling, or where the server would accept a
setting and never show that it ignored it. Any other setting is sent, and the server may refuse it.
"""

import re
from collections.abc import Mapping

from semdec_tui.experiment.settings import THINKING, Settings, flat

Spellings = Mapping[str, Settings]  # by setting; one that is missing cannot be asked for

_BUDGET_KEYS = ("reasoning_budget_tokens", "thinking.budget_tokens")


def _efforts(**efforts: str) -> dict[str, Settings]:
    return {word: {"reasoning_effort": effort} for word, effort in efforts.items()}


def _switches(*keys: str) -> dict[str, Settings]:
    return {w: {"chat_template_kwargs": dict.fromkeys(keys, w == "on")} for w in ("on", "off")}


def _budgets(**budgets: int) -> dict[str, Settings]:
    return {w: {"thinking": {"type": "enabled", "budget_tokens": n}} for w, n in budgets.items()}


def _google(key: str, **values: object) -> dict[str, Settings]:
    return {w: {"extra_body": {"google": {"thinking_config": {key: v}}}} for w, v in values.items()}


_LEVELS = _efforts(low="low", medium="medium", high="high")
_EFFORTS = _LEVELS | _efforts(on="medium", off="none")  # as Chat Completions itself has it
_SWITCH = _switches("enable_thinking")
_ENABLED, _DISABLED = {"thinking": {"type": "enabled"}}, {"thinking": {"type": "disabled"}}
_CLAUDE_ON = _budgets(on=4096)
_CLAUDE_ALL = _CLAUDE_ON | _budgets(low=1024, medium=4096, high=16_384) | {"off": _DISABLED}
_GEMINI_OFF = _google("thinking_budget", off=0)
_LLAMACPP = _SWITCH | {
    level: {**_SWITCH["on"], "reasoning_budget_tokens": tokens}
    for level, tokens in {"low": 512, "medium": 2048, "high": 8192}.items()
}

# By provider. The first pattern that is found in a model's name counts.
_BY_PROVIDER: Mapping[str, Mapping[str, Spellings]] = {
    "openrouter": {
        "": {word: {"reasoning": {"effort": e["reasoning_effort"]}} for word, e in _EFFORTS.items()}
    },
    "deepseek": {
        "": {"on": _ENABLED, "off": _DISABLED}
        | {level: {**_ENABLED, **_LEVELS[level]} for level in ("low", "high")}
    },
    # Its endpoint hides the reasoning, and accepts a budget that models after 4.6 ignore. So the
    # models that obey a setting are listed, and one that comes out later is refused it.
    "anthropic": {
        r"claude-[34]|claude-\w+-4(?![-.]([7-9]|\d\d)\b)": _CLAUDE_ALL,
        r"sonnet-5[-.]5\b": _CLAUDE_ON | {"off": {"thinking": {"type": "between_tools"}}},
        r"claude-\w+-4|haiku-5|(opus|sonnet)-5(?![-.]\d\d?\b)": _CLAUDE_ON | {"off": _DISABLED},
        "claude": _CLAUDE_ON,
        "": _CLAUDE_ALL,
    },
    "gemini": {
        r"2\.5": _GEMINI_OFF
        | _google("thinking_budget", on=-1, low=1024, medium=8192, high=24_576),
        "": _GEMINI_OFF
        | _google("thinking_level", on="high", low="low", medium="medium", high="high"),
    },
    "groq": {"qwen3": _EFFORTS | _efforts(on="default"), "": _EFFORTS},
    "together": {
        "": _LEVELS | {word: {"reasoning": {"enabled": word == "on"}} for word in ("on", "off")}
    },
    "mistral": {"": _efforts(on="high", high="high", off="none")},
    "vllm": {
        "granite|deepseek": _LEVELS | _switches("enable_thinking", "thinking"),
        "": _LEVELS | _SWITCH,
    },
    "llamacpp": {"": _LLAMACPP},
    "local": {"": _LLAMACPP},
    "lmstudio": {"": {}},
}


def spellings(provider: str, model: str) -> Spellings:
    """What is sent for each value of `thinking` that this model can be asked for."""
    by_name = _BY_PROVIDER.get(provider, {"": _EFFORTS})
    return next(each for name, each in by_name.items() if re.search(name, model, re.IGNORECASE))


def asked_for(params: Settings) -> str:
    """The setting, where there is one. A table under that name is a provider's own parameter."""
    word = params.get("thinking")
    return word if isinstance(word, str) and word in THINKING else ""


def budget_in(params: Settings) -> int:
    """The tokens that a provider's own parameters allow for thinking, or else 0."""
    tokens = (flat(params).get(key, "") for key in _BUDGET_KEYS)
    return next((int(each) for each in tokens if each.isdecimal()), 0)
