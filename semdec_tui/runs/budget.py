"""What each request costs, and whether the next one still fits in the user's budget."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

import anyio

from semdec_tui.providers.prices import priced
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route
from semdec_tui.text import dollars

# For a reply whose length nobody told us, where no token limit bounds it.
_CAUTIOUS_TOKENS, _CAUTIOUS_THINKING_TOKENS = 8192, 16_384
_CHARACTERS_PER_TOKEN = 2  # digits and symbols take many
_ANSWERS_PER_OPEN_REQUEST = 4  # so that a few cheap answers cannot let many dear ones through


class Budget:
    """Admits a batch of requests whole or not at all, so that a run stops in balance."""

    def __init__(self, limit: float | None = None) -> None:
        self.limit = limit
        self.forecast: Mapping[str, float] = {}  # a request's cost by model, until one is known
        self.spent = 0.0
        self.ended = ""  # why no more is sent
        self.unpriced = False
        self._dearest: dict[str, float] = {}  # by model
        self._charged: Counter[str] = Counter()
        self._open: dict[Hashable, list[Route]] = {}  # what is left of each admitted batch
        self._waiting: dict[Hashable, None] = {}  # in the order that they came
        self._admitted: set[Hashable] = set()
        self._stopped: set[str] = set()
        self._moved: anyio.Event | None = None

    async def admit(self, batch: Hashable, routes: Sequence[Route]) -> bool:
        """Waits its turn, and while open requests may yet leave room for it."""
        while self.limit is not None and batch not in self._admitted:
            new = [route for route in routes if route.model.id not in self._stopped]
            if self.ended:
                return False
            self._waiting[batch] = None
            first, needed = next(iter(self._waiting)) == batch, sum(map(self._likely, new))
            if first and self._paced(new) and self._fits(needed, self._open_routes):
                del self._waiting[batch]
                self._admitted.add(batch)
                self._open[batch] = new
                self._wake()
            elif self._open_routes or not first:
                self._moved = self._moved or anyio.Event()
                await self._moved.wait()
            else:
                self._end(needed)
        return True

    def allows_retry(self) -> bool:
        """An open request holds its place already, so the only question is whether all fit."""
        needed = sum(map(self._likely, self._open_routes))
        if not (fits := not self.unpriced and self._fits(needed, [])):
            self._end(needed)
        return fits

    def release(self, batch: Hashable, route: Route) -> None:
        if route in self._open.get(batch, ()):
            self._open[batch].remove(route)
            if not self._open[batch]:
                del self._open[batch]
        self._wake()

    def drop(self, route: Route) -> None:
        """Its model sends nothing more."""
        self._stopped.add(route.model.id)
        self._open = {key: [r for r in own if r != route] for key, own in self._open.items()}
        self._wake()

    def charge(self, route: Route, reply: Reply, prompt_size: int) -> None:
        """Count an attempt that reached the model, and note in its usage how it was priced."""
        model, usage = route.model.id, reply.usage
        if route.price and usage.get("cost") == 0:  # many servers send that for want of a price
            del usage["cost"]
        if "cost" not in usage:
            if (price := priced(route, usage)) is not None:
                usage["priced"] = price
            elif (guess := self._cautious(route, prompt_size, reply.size)) is not None:
                usage["estimated"] = guess
        if reply.cost is not None:
            self.spent += reply.cost
            self._charged[model] += 1
            self._dearest[model] = max(reply.cost, self._dearest.get(model, 0.0))
        elif self.limit is not None:
            self.unpriced = True
            self.ended = (
                f"the price of {route.model.name} is unknown, so no budget can be kept: "
                "give it an alias with price = { input = …, output = … } in the config"
            )

    @property
    def _open_routes(self) -> list[Route]:
        return [route for routes in self._open.values() for route in routes]

    def _likely(self, route: Route) -> float:
        return self._dearest.get(route.model.id, self.forecast.get(route.model.id, 0.0))

    def _cautious(self, route: Route, prompt_size: int = 0, reply_size: int = 0) -> float | None:
        usual = _CAUTIOUS_THINKING_TOKENS if route.thinks else _CAUTIOUS_TOKENS
        written = route.token_limit or max(usual, reply_size / _CHARACTERS_PER_TOKEN)
        tokens = {
            "prompt_tokens": prompt_size / _CHARACTERS_PER_TOKEN,
            "completion_tokens": written,
        }
        known = priced(route, tokens), self._dearest.get(route.model.id)
        return max((each for each in known if each is not None), default=None)

    def _fits(self, amount: float, beside: Sequence[Route]) -> bool:
        """Whether it fits even if every request beside it turns out dear."""
        each = Counter(beside).items()
        held = sum(n * max(self._cautious(route) or 0, self._likely(route)) for route, n in each)
        return self.limit is None or self.spent + held + amount <= self.limit * (1 + 1e-9)

    def _paced(self, new: Sequence[Route]) -> bool:
        paid = [route.model.id for route in self._open_routes if not route.local]
        coming = Counter(paid + [route.model.id for route in new if not route.local])
        return not paid or all(
            number <= 1 + self._charged[model] // _ANSWERS_PER_OPEN_REQUEST
            for model, number in coming.items()
        )

    def _end(self, needed: float) -> None:
        limit = dollars(self.limit or 0)
        self.ended = self.ended or (
            f"the budget of {limit} is spent, or too little is left for the next request"
            if self.spent
            else f"the first requests may cost {dollars(needed)}, and the budget is {limit}"
        )
        self._wake()

    def _wake(self) -> None:
        if self._moved:
            self._moved.set()
            self._moved = None
