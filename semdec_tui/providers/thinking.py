"""The `thinking` setting, in each provider's own spelling."""

import re
from collections.abc import Mapping
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import THINKING, Settings, flat

Spellings = Mapping[str, Settings]  # by setting; one that is missing cannot be asked for
ByModel = Mapping[str, Spellings]  # the first pattern that is found in a model's name counts

# llama.cpp ends the reasoning at a budget, by writing a message into it. Without one, the model
# starts to think again. It must favour neither the calculation nor the sentence.
CLOSING_MESSAGE = "\n\nMy time to think is up, so I will reply now.\n"
ANSWER_TOKENS = 1024  # the room that a budget leaves by default
_LEAST_ANSWER_TOKENS = 64
_USUAL_CAP = 4096
_BUDGET_KEYS = ("reasoning_budget_tokens", "thinking.budget_tokens")

_NEVER_THINKS = re.compile(r"(openai/)?(chat)?gpt-(3|4)")
_ALWAYS_THINKS = re.compile(r"^(openai/)?o\d|deepseek-r1|gpt-oss", re.IGNORECASE)
_THINKS_UNASKED = re.compile(
    r"gpt-([5-9]|\d\d+\b(?<!35))|deepseek-(flash|v[4-9]|reasoner)|gemini-(2\.5|[3-9])"
    r"|claude-\w+-5[-.]5|qwen3|qwq|magistral|thinking",
    re.IGNORECASE,
)


def _efforts(**efforts: str) -> dict[str, Settings]:
    return {word: {"reasoning_effort": effort} for word, effort in efforts.items()}


def _switches(*keys: str) -> dict[str, Settings]:
    return {w: {"chat_template_kwargs": dict.fromkeys(keys, w == "on")} for w in ("on", "off")}


def _google(key: str, **values: object) -> dict[str, Settings]:
    return {w: {"extra_body": {"google": {"thinking_config": {key: v}}}} for w, v in values.items()}


_LEVELS = _efforts(low="low", medium="medium", high="high")
_EFFORTS = _LEVELS | _efforts(on="medium", off="none")
_SWITCH = _switches("enable_thinking")
_ENABLED, _DISABLED = {"thinking": {"type": "enabled"}}, {"thinking": {"type": "disabled"}}
_CLAUDE = {
    word: {"thinking": {"type": "enabled", "budget_tokens": tokens}}
    for word, tokens in {"on": 4096, "low": 1024, "medium": 4096, "high": 16_384}.items()
}
_GEMINI_2_5 = _google("thinking_budget", on=-1, low=1024, medium=8192, high=24_576)

BY_EFFORT: ByModel = {"": _EFFORTS}  # the spelling of Chat Completions itself
OPENROUTER: ByModel = {
    "": {word: {"reasoning": {"effort": e["reasoning_effort"]}} for word, e in _EFFORTS.items()}
}
DEEPSEEK: ByModel = {
    "": {"on": _ENABLED, "off": _DISABLED}
    | {level: {**_ENABLED, **_LEVELS[level]} for level in ("low", "high")}
}
ANTHROPIC: ByModel = {
    r"sonnet-5[-.]5": _CLAUDE | {"off": {"thinking": {"type": "between_tools"}}},
    r"-5[-.]5": _CLAUDE,
    "": _CLAUDE | {"off": _DISABLED},
}
GEMINI: ByModel = {
    r"2\.5-flash": _GEMINI_2_5 | _google("thinking_budget", off=0),
    r"2\.5": _GEMINI_2_5,
    "": _google("thinking_level", on="high", low="low", medium="medium", high="high"),
}
GROQ: ByModel = {"qwen3": _efforts(on="default", off="none"), **BY_EFFORT}
TOGETHER: ByModel = {
    "": _LEVELS | {word: {"reasoning": {"enabled": word == "on"}} for word in ("on", "off")}
}
MISTRAL: ByModel = {"": _efforts(on="high", high="high", off="none")}
VLLM: ByModel = {
    "granite|deepseek": _LEVELS | _switches("enable_thinking", "thinking"),
    "": _LEVELS | _SWITCH,
}
LLAMACPP: ByModel = {
    "": _SWITCH
    | {
        level: {**_SWITCH["on"], "reasoning_budget_tokens": tokens}
        for level, tokens in {"low": 512, "medium": 2048, "high": 8192}.items()
    }
}


def asked_for(params: Settings) -> str:
    """The setting, where there is one. A table under that name is a provider's own parameter."""
    word = params.get("thinking")
    return word if isinstance(word, str) and word in THINKING else ""


def spelled(by_model: ByModel, model: str, word: str) -> Settings | None:
    """None where the model cannot do it."""
    if _NEVER_THINKS.match(model) or (word == "off" and _ALWAYS_THINKS.search(model)):
        return None
    own = (each for pattern, each in by_model.items() if re.search(pattern, model, re.IGNORECASE))
    return next(own, {}).get(word)


def thinks_unasked(model: str) -> bool:
    return bool(_ALWAYS_THINKS.search(model) or _THINKS_UNASKED.search(model))


def budget_in(params: Settings) -> int:
    """The tokens that a provider's own parameters allow for thinking, or else 0."""
    tokens = (flat(params).get(key, "") for key in _BUDGET_KEYS)
    return next((int(each) for each in tokens if each.isdecimal()), 0)


def check_room(name: str, params: Settings) -> None:
    budget, limit = budget_in(params), params.get("max_tokens")
    if budget and isinstance(limit, int) and limit < budget + _LEAST_ANSWER_TOKENS:
        raise SemdecError(
            f"{name} may think for {budget:,} tokens, so a limit of {limit:,} leaves no room for "
            f"its answer. Use --max-tokens {budget + ANSWER_TOKENS}, or less thinking"
        )


def budget_within(cap: int | None) -> dict[str, Any]:
    """What makes a model on llama.cpp stop thinking in time to answer."""
    cap = cap or _USUAL_CAP
    tokens = max(cap - ANSWER_TOKENS, cap // 2)
    return {"reasoning_budget_tokens": tokens, "reasoning_budget_message": CLOSING_MESSAGE}
