"""Keep to the user's budget: every attempt reserves its worst case before it is sent."""

import bisect
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import anyio

from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.runs.costs import Costs
from semdec_tui.text import dollars

_ROUNDING = 1 + 1e-9
_LEAST_AMOUNT = 1e-8  # dollars
_ROLE_BYTES = 16  # what a server puts around each message
_ANSWERS_PER_OPEN_REQUEST = 4  # so that a few short answers cannot let many endless ones through


@dataclass(frozen=True, slots=True, eq=False)
class Turn:
    """A request's place in the order that the money is spent in."""

    route: Route
    size: int  # of its prompt, in bytes
    place: int

    def continued(self, messages: Sequence[Message]) -> "Turn":
        """For a follow-up, which is paid for before any later first reply."""
        return Turn(self.route, _size(messages), self.place)


class Budget:
    def __init__(self, limit: float | None = None) -> None:
        self.limit = limit
        self.forecast: Mapping[str, float] = {}  # a request's cost by model, until one is known
        self.spent = 0.0
        self.ended = ""  # why no more is sent
        self.unpriced = False
        self._turns = 0
        self._costs: dict[str, Costs] = {}  # by model, as are the next three
        self._unsent: defaultdict[str, list[int]] = defaultdict(list)  # places, in order
        self._largest: defaultdict[str, int] = defaultdict(int)  # prompt
        self._dropped: set[str] = set()
        self._reserved: dict[Turn, float] = {}  # by the open attempts that are not free
        self._changed: anyio.Event | None = None

    @property
    def left(self) -> float | None:
        """What a command that goes on may still spend: 0 once that is too little for a request."""
        if self.limit is None:
            return None
        if self.ended and not self.unpriced:
            return 0.0
        left = self.limit - self.spent
        return left if left >= _LEAST_AMOUNT else 0.0

    def line_up(self, route: Route, messages: Sequence[Message]) -> Turn:
        """Earlier turns are paid for first, so that a fast model cannot take a slow one's share."""
        self._turns += 1
        model, size = route.model.id, _size(messages)
        if model not in self._costs:
            self._costs[model] = Costs(route, self.forecast.get(model, 0.0))
        if self.limit is not None and model not in self._dropped:
            self._unsent[model].append(self._turns)
            self._largest[model] = max(size, self._largest[model])
        return Turn(route, size, self._turns)

    async def reserve(self, turn: Turn) -> bool:
        """Whether an attempt may be sent. Waits while others may yet leave room for it."""
        if self.limit is None:
            return True
        costs = self._costs[turn.route.model.id]
        while not (self.ended or turn.route.model.id in self._dropped):
            worst, ahead = costs.worst(turn.size), self._worst_ahead_of(turn)
            is_bounded = costs.is_bounded(turn.size)
            fits = self._fits(sum(self._reserved.values()) + ahead + worst)
            if fits and (is_bounded or self._keeps_pace(turn)):
                return self._open(turn, worst)
            if self._reserved or ahead:
                self._changed = self._changed or anyio.Event()
                await self._changed.wait()
            elif not is_bounded and self.spent < self.limit and self._fits(costs.likely):
                return self._open(turn, worst)  # alone, since nothing fits beside its worst case
            else:
                self.end(worst if is_bounded else costs.likely)
        return False

    def charge(self, turn: Turn, reply: Reply, ended_well: bool) -> None:
        """For an attempt that reached the model."""
        cost = self._costs[turn.route.model.id].charge(reply, turn.size, ended_well)
        if cost is not None:
            self.spent += cost
        elif self.limit is not None:
            self.unpriced = True
            self.ended = (
                f"the price of {turn.route.model.name} is unknown, so no budget can be kept: "
                "give it an alias with price = { input = …, output = … } in the config"
            )

    def release(self, turn: Turn) -> None:
        self._reserved.pop(turn, None)
        self._wake()

    def drop(self, route: Route) -> None:
        """Its model sends nothing more."""
        self._dropped.add(route.model.id)
        self._unsent.pop(route.model.id, None)
        self._wake()

    def dearest_request(self) -> float:
        """The highest worst case that is certain: so much may have to be left unspent."""
        sizes = [(self._costs[model], size) for model, size in self._largest.items()]
        return max((costs.worst(n) for costs, n in sizes if costs.is_bounded(n)), default=0.0)

    def end(self, needed: float = 0.0) -> None:
        """`needed` is what the next request may cost."""
        if self.ended:
            return
        limit = dollars(self.limit or 0)
        if needed and self.limit and not self.spent:
            self.ended = f"the next request may cost {dollars(needed)}, and the budget is {limit}"
        elif self.limit:
            self.ended = f"the budget of {limit} is spent, or too little is left for a request"
        else:
            self.ended = "the budget is spent"
        self._wake()

    def _fits(self, amount: float) -> bool:
        return self.spent + amount <= (math.inf if self.limit is None else self.limit * _ROUNDING)

    def _worst_ahead_of(self, turn: Turn) -> float:
        total = 0.0
        for model, places in self._unsent.items():
            if earlier := bisect.bisect_left(places, turn.place):
                total += earlier * self._costs[model].worst(self._largest[model])
        return total

    def _keeps_pace(self, turn: Turn) -> bool:
        model = turn.route.model.id
        already_open = sum(each.route.model.id == model for each in self._reserved)
        return already_open <= self._costs[model].charged // _ANSWERS_PER_OPEN_REQUEST

    def _open(self, turn: Turn, worst: float) -> bool:
        places = self._unsent[turn.route.model.id]
        index = bisect.bisect_left(places, turn.place)
        if places[index : index + 1] == [turn.place]:  # a retry has left the line already
            del places[index]
        if worst:
            self._reserved[turn] = worst
        self._wake()
        return True

    def _wake(self) -> None:
        if self._changed:
            self._changed.set()
            self._changed = None


def _size(messages: Sequence[Message]) -> int:
    return sum(len(each.content.encode(errors="replace")) + _ROLE_BYTES for each in messages)
