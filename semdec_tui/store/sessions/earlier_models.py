"""What the model records of format versions 1 to 3 left unsaid."""

from typing import Any

from semdec_tui.experiment.model import THINKING_SUFFIX, Reasoning

# The providers of those versions. A later record says this itself, from the catalogue.
_REASONING = dict.fromkeys(
    ("local", "llamacpp", "vllm", "ollama", "deepseek", "mistral"), Reasoning.SHOWN
) | {"anthropic": Reasoning.HIDDEN}


def completed(record: dict[str, Any]) -> dict[str, Any]:
    provider = str(record.get("provider"))
    base = str(record.get("name")).partition(" (")[0]
    assumed = {
        "base": base.removesuffix(THINKING_SUFFIX) if provider == "local" else base,
        "reasoning": _REASONING.get(provider, Reasoning.UNKNOWN),
        "seed_name": "random_seed" if provider == "mistral" else "seed",
    }
    return assumed | record
