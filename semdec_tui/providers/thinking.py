"""The `thinking` setting, in each provider's own spelling."""

import re
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import THINKING, Settings

_LEVELS = ("low", "medium", "high")
_EFFORTS = {"on": "medium", "off": "none"} | {level: level for level in _LEVELS}
_BUDGETS = {"on": 4096, "low": 1024, "medium": 4096, "high": 16_384}

Spellings = dict[str, dict[str, Any]]  # by setting; one that is missing cannot be asked for

_EFFORT: Spellings = {word: {"reasoning_effort": effort} for word, effort in _EFFORTS.items()}
_SWITCH: Spellings = {
    word: {"chat_template_kwargs": {"enable_thinking": word == "on"}} for word in ("on", "off")
}
# llama.cpp ends the reasoning at a budget, by writing a message into it. Without one, the model
# starts to think again. It must favour neither the calculation nor the sentence.
CLOSING_MESSAGE = "\n\nMy time to think is up, so I will reply now.\n"
ANSWER_TOKENS = 1024  # the room that a budget leaves by default
_LEAST_ANSWER_TOKENS = 64
_USUAL_CAP = 4096
_BUDGETED: Spellings = _SWITCH | {
    level: _SWITCH["on"] | {"reasoning_budget_tokens": tokens}
    for level, tokens in zip(_LEVELS, (512, 2048, 8192), strict=True)
}
_ENABLED, _DISABLED = {"thinking": {"type": "enabled"}}, {"thinking": {"type": "disabled"}}
_BY_PROVIDER: dict[str, Spellings] = {
    "openrouter": {word: {"reasoning": {"effort": effort}} for word, effort in _EFFORTS.items()},
    "deepseek": {"on": _ENABLED, "off": _DISABLED}
    | {level: _ENABLED | _EFFORT[level] for level in ("low", "high")},
    "anthropic": {"off": _DISABLED}
    | {w: {"thinking": {"type": "enabled", "budget_tokens": n}} for w, n in _BUDGETS.items()},
    "gemini": {"on": _EFFORT["high"]} | {level: _EFFORT[level] for level in _LEVELS},
    "mistral": _EFFORT | {"on": _EFFORT["high"]},
    "vllm": _EFFORT | _SWITCH,
    "llamacpp": _BUDGETED,
    "local": _BUDGETED,
    "lmstudio": {},
}
_NEVER_THINKS = re.compile(r"(openai/)?(chat)?gpt-(3|4)")
_ALWAYS_THINKS = re.compile(r"(openai/)?o\d|deepseek/deepseek-r1")


def asked_for(params: Settings) -> str:
    """The setting, where there is one. A table under that name is a provider's own parameter."""
    word = params.get("thinking")
    return word if isinstance(word, str) and word in THINKING else ""


def spelled(provider: str, model: str, word: str) -> dict[str, Any] | None:
    """None where the model cannot do it. An effort is the spelling of Chat Completions itself."""
    if _NEVER_THINKS.match(model) or (word == "off" and _ALWAYS_THINKS.match(model)):
        return None
    return _BY_PROVIDER.get(provider, _EFFORT).get(word)


def fixed_budget(params: Settings) -> int:
    """The budget on llama.cpp that a level or the user's own parameter sets, or else 0."""
    tokens = {**_BUDGETED.get(asked_for(params), {}), **params}.get("reasoning_budget_tokens")
    return max(tokens, 0) if isinstance(tokens, int) else 0


def check_room(name: str, params: Settings) -> None:
    budget, limit = fixed_budget(params), params.get("max_tokens")
    if budget and isinstance(limit, int) and limit < budget + _LEAST_ANSWER_TOKENS:
        raise SemdecError(
            f"{name} may think for {budget:,} tokens, so a limit of {limit:,} leaves no room for "
            f"its answer. Use --max-tokens {budget + ANSWER_TOKENS}, or --thinking on to think "
            "within the limit"
        )


def budget_within(cap: int | None) -> dict[str, Any]:
    """What makes a model on llama.cpp stop thinking in time to answer."""
    cap = cap or _USUAL_CAP
    tokens = max(cap - ANSWER_TOKENS, cap // 2)
    return {"reasoning_budget_tokens": tokens, "reasoning_budget_message": CLOSING_MESSAGE}


def for_gemini(effort: object) -> dict[str, Any]:
    config = {"thinking_budget": 0} if effort == "none" else {"thinking_level": effort}
    return {"extra_body": {"google": {"thinking_config": config}}}
