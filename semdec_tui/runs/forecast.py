"""What a plan is likely to cost, and the smallest effect that it can show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from semdec_tui.experiment.settings import thinking_in
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot
from semdec_tui.providers.prices import priced
from semdec_tui.providers.routes import Route
from semdec_tui.stats.difference import MIN_SENTENCES, detectable
from semdec_tui.store.sessions.index import Summary, saved_paths, summaries
from semdec_tui.text import dollars, one_line

_CHARACTERS_PER_TOKEN = 3.5
_ANSWER_TOKENS, _THINKING_TOKENS = 500, 2500
_SESSIONS_READ = 30


def likely_cost(slots: Sequence[Slot], routes: Sequence[Route], folder: Path) -> str:
    paid = [route for route in routes if not route.local]
    if not paid:
        return "nothing, on this computer"
    earlier = list(summaries(saved_paths(folder)[:_SESSIONS_READ]))
    costs = {route.model.name: _cost(route, slots, earlier) for route in paid}
    known = [cost for cost in costs.values() if cost]
    parts = []
    if known:
        seen = sum(from_earlier for _, from_earlier in known)
        basis = "earlier sessions' usage" if seen else "assumed lengths of answer"
        basis += " and assumed lengths" * (0 < seen < len(known))
        parts.append(f"about {dollars(sum(cost for cost, _ in known))}, an estimate from {basis}")
    if unknown := [name for name, cost in costs.items() if not cost]:
        parts.append(f"unknown for {one_line(', '.join(unknown), 200)}")
    return "; ".join(parts)


def smallest_effects(slots: Sequence[Slot]) -> Iterator[str]:
    """For one model with one set of settings."""
    stimuli = [slot.prompt.stimulus for slot in slots]
    plain = Counter(
        (stimulus.level, stimulus.origin, slot.model.id, slot.prompt.wording_id)
        for slot, stimulus in zip(slots, stimuli, strict=True)
        if stimulus.condition is Condition.SENTENCE
    )
    levels = Counter(level for level, _ in {key[:2] for key in plain})
    paired = len({key[2:] for key in plain}) > 1 or plain.total() < len(slots)
    questions = {"between levels 4b and 1": [levels["4b"], levels["1"]]}
    if paired:
        questions["between two settings, models or conditions"] = [levels.total()]
    for question, sides in questions.items():
        if min(sides) >= MIN_SENTENCES:
            size = detectable(sides, fmean(plain.values()))
            yield from [f"about {100 * size:.0f} points {question}"] * (size < 1)


def _cost(route: Route, slots: Sequence[Slot], earlier: list[Summary]) -> tuple[float, bool] | None:
    """With whether it rests on what this model used before."""
    own = [slot for slot in slots if slot.model.id == route.model.id]
    used: Counter[str] = Counter()
    for summary in earlier:
        used.update(summary.usage.get(route.model.key, {}))
    if used["billed"]:
        return len(own) * used["cost"] / used["billed"], True
    thinks = route.responses_api or thinking_in(route.model.params) not in ("", "off")
    written: float = _THINKING_TOKENS if thinks else _ANSWER_TOKENS
    written = min(written, route.model.params.get("max_tokens") or written)
    read = fmean(len(slot.prompt.text) for slot in own or slots) / _CHARACTERS_PER_TOKEN
    if used["counted"]:
        written = used["completion_tokens"] / used["counted"]
    each = priced(route, {"prompt_tokens": read, "completion_tokens": written})
    return None if each is None else (len(own) * each, bool(used["counted"]))
