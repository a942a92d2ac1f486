"""Stop sending when the money is spent, with every model at the same place in the plan."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import anyio

from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.text import dollars

_Batch = tuple[str, int, str]


class Budget:
    """Admits a sentence for all its models, conditions and wordings at once, or not at all."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.ended = ""  # why no more is sent
        self.unpriced = False
        self._spent: defaultdict[str, float] = defaultdict(float)  # by model
        self._answers: Counter[str] = Counter()
        self._batches: dict[_Batch, list[Slot]] = {}  # those not yet admitted
        self._open: dict[str, Slot] = {}
        self._stopped: set[str] = set()
        self._moved: anyio.Event | None = None

    def expect(self, slots: Iterable[Slot]) -> None:
        for slot in slots:
            self._batches.setdefault(_batch(slot), []).append(slot)

    async def admit(self, slot: Slot) -> bool:
        while _batch(slot) in self._batches and not self.ended:
            batch = [s for s in self._batches[_batch(slot)] if s.model.id not in self._stopped]
            coming = Counter(each.model.id for each in (*self._open.values(), *batch))
            likely = sum(n * self._spent[m] / (self._answers[m] or 1) for m, n in coming.items())
            # Until each model has a cost, one sentence goes at a time.
            known = all(self._answers[model] for model in coming) or not self._open
            if known and sum(self._spent.values()) + likely <= self.limit * (1 + 1e-9):
                del self._batches[_batch(slot)]
                self._open |= {each.id: each for each in batch}
            elif self._open:
                self._moved = self._moved or anyio.Event()
                await self._moved.wait()
            else:
                self.ended = f"the budget of {dollars(self.limit)} is spent"
        return _batch(slot) not in self._batches

    def note(self, trial: Trial, final: bool) -> None:
        """A failed attempt is billed too."""
        self._spent[trial.model.id] += trial.cost or 0.0
        self._answers[trial.model.id] += trial.answered
        if trial.answered and trial.cost is None:
            self.unpriced = True
            self.ended = (
                f"the price of {trial.model.name} is unknown, so no budget can be kept: "
                "give it an alias with price = { input = …, output = … } in the config"
            )
        if final:
            self._open.pop(trial.id, None)
        self._wake()

    def drop(self, model_id: str) -> None:
        self._stopped.add(model_id)
        self._open = {key: slot for key, slot in self._open.items() if slot.model.id != model_id}
        self._wake()

    def _wake(self) -> None:
        if self._moved:
            self._moved.set()
            self._moved = None


def _batch(slot: Slot) -> _Batch:
    return slot.plan or slot.id, slot.repeat, slot.prompt.stimulus.origin
