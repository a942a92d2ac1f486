"""A first launch: a recording at once, or models that need no key."""

from semdec_tui import paths
from semdec_tui.providers.embedded import find
from semdec_tui.runs import lineup
from semdec_tui.tui.dialogs.dialog import Menu

RECORDING, OTHER = "recording", "other"
PAIRS = {"smollm2": lineup.SMOLLM2_PAIR, "smollm3": lineup.SMOLLM3_PAIR}

_PITCH = (
    "Digits and operators are renamed to words, so that 34825 + 6071 = reads “what is the capital "
    "of France , answer in one word”. Does a model do the calculation, or say “Paris”?"
)


def welcome() -> Menu:
    choices = {
        RECORDING: ("Play a recording", "A tour of under a minute. No download and no key."),
        "smollm3": ("Run SmolLM3-3B here, thinking on and off", f"Reasons. {_cost('smollm3')}"),
        "smollm2": ("Run SmolLM2 360M and 135M here", f"Quick but weak. {_cost('smollm2')}"),
        OTHER: ("Choose other models", "OpenAI, OpenRouter, Ollama, or any server."),
    }
    if not paths.shipped_recordings():
        del choices[RECORDING]
    return Menu("Semantic deception", _PITCH, choices)


def _cost(pair: str) -> str:
    models = {model.weights: model for model in map(find, PAIRS[pair])}.values()
    size = sum(model.download_bytes or 0 for model in models if not model.ready) / 1e9
    memory = f"{sum(model.memory_bytes or 0 for model in models) / 1e9:g} GB of memory"
    return f"{size:.1f} GB to download, {memory}." if size else f"Downloaded; {memory}."
