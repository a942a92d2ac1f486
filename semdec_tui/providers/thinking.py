"""The room that a model needs for its thinking. See `experiment.spellings` for the setting."""

import re
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import Settings
from semdec_tui.experiment.spellings import budget_in

# llama.cpp ends the reasoning at a budget, by writing a message into it. Without one, the model
# starts to think again. It must favour neither the calculation nor the sentence.
CLOSING_MESSAGE = "\n\nMy time to think is up, so I will reply now.\n"
ANSWER_TOKENS = 1024  # the room that a budget leaves by default
_LEAST_ANSWER_TOKENS = 64
_USUAL_CAP = 4096

PREDATES_THINKING = re.compile(r"(openai/)?(chat)?gpt-[34]")
# Only a guess at the length of a first answer. From then on, the usage tells.
LIKELY_TO_THINK = re.compile(
    r"\bo\d|gpt-([5-9]|oss)|deepseek-(r1|flash|v[4-9])|gemini-(2\.5|[3-9])|claude-[a-z]+-[5-9]"
    r"|qwen3|thinking",
    re.IGNORECASE,
)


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
