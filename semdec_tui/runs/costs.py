"""What one model's requests may cost at worst, and what each one did cost."""

import math
from collections.abc import Mapping

from semdec_tui.providers.prices import priced
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.routes import Route

# Tokens in a reply that no limit bounds: to reserve before it, and to charge if no usage comes.
_RESERVED_TOKENS = 32_768
_GUESSED_TOKENS, _GUESSED_THINKING_TOKENS = 8192, 16_384
_TEMPLATE_TOKENS = 256  # that a server may put around a prompt
_MOST_CHARACTERS_PER_TOKEN = 20
# Providers charge from one to about eight times as much for writing a token as for reading one.
_WRITING_RATIOS = (1, 10)


class Costs:
    """A prompt's size is in bytes, since no token is shorter than one."""

    def __init__(self, route: Route, forecast: float = 0.0) -> None:
        self._route, self._forecast = route, forecast
        self._limit = route.token_limit
        self.charged = 0  # attempts
        self._dearest: float | None = None
        self._longest = 0.0  # reply, in tokens
        self._template = float(_TEMPLATE_TOKENS)
        self._markup = 1.0  # what the server has billed, over the price that we know
        self._rates: dict[int, float] = {}  # where we know none: dollars a token read, by ratio
        self._worst: dict[int, float] = {}  # by size, until the next charge

    @property
    def likely(self) -> float:
        return self._forecast if self._dearest is None else self._dearest

    def is_bounded(self, size: int) -> bool:
        """Whether the worst case is certain, and no guess."""
        worst = self.worst(size)
        return worst == 0 or (self._limit is not None and worst < math.inf)

    def worst(self, size: int) -> float:
        """Infinite while nothing tells the model's price."""
        if size not in self._worst:
            if self._limit:
                written = max(self._limit, self._longest)  # a server may ignore the limit
            else:
                written = max(_RESERVED_TOKENS, 2 * self._longest)
            price = self._price(size + self._template, written)
            self._worst[size] = math.inf if price is None else price
        return self._worst[size]

    def charge(self, reply: Reply, size: int, ended_well: bool) -> float | None:
        """For an attempt that reached the model. Notes in its usage how it was priced."""
        usage = reply.usage
        if usage.get("cost") == 0 and not self._route.believes_zero_cost:
            del usage["cost"]
        if "cost" not in usage and (price := priced(self._route, usage)) is not None:
            usage["priced"] = price
        reported = reply.cost
        is_final = bool(reply.finish_reason) and reported is not None and _counts_the_text(reply)
        if is_final:
            self._learn(usage, size)
        if not (is_final and ended_well):
            guess = self._guess(reply, size, is_final)
            if guess is not None and guess > (reported or 0):
                usage["estimated"] = guess - (reported or 0)
        if reply.cost is not None:
            self.charged += 1
            self._dearest = max(reply.cost, self._dearest or 0.0)
        return reply.cost

    def _guess(self, reply: Reply, size: int, is_final: bool) -> float | None:
        """At least the text that arrived. A model whose stream broke may have written on."""
        if is_final:
            written = min(reply.size, self._limit or reply.size)
        else:
            usual = _GUESSED_THINKING_TOKENS if self._route.thinks else _GUESSED_TOKENS
            written = self._limit or max(usual, reply.size)
        price = self._price(reply.usage.get("prompt_tokens") or size + self._template, written)
        return self._dearest if price is None else price

    def _learn(self, usage: Mapping[str, float], size: int) -> None:
        self._worst.clear()
        read, written = usage.get("prompt_tokens", 0), usage.get("completion_tokens", 0)
        self._longest = max(self._longest, written)
        self._template = max(self._template, read - size)
        if "cost" not in usage or not written:
            return
        if known := priced(self._route, usage):
            self._markup = max(self._markup, usage["cost"] / known)
        for ratio in _WRITING_RATIOS:
            rate = usage["cost"] / (read + ratio * written)
            self._rates[ratio] = max(rate, self._rates.get(ratio, 0.0))

    def _price(self, read: float, written: float) -> float | None:
        """At the known price, or else at the highest that the server's bills so far allow."""
        known = priced(self._route, {"prompt_tokens": read, "completion_tokens": written})
        if known is not None:
            return known * self._markup
        billed = (rate * (read + ratio * written) for ratio, rate in self._rates.items())
        return max(billed, default=None)


def _counts_the_text(reply: Reply) -> bool:
    """Some servers report usage as they go, and the last report can be lost."""
    written = reply.usage.get("completion_tokens")
    return written is None or written * _MOST_CHARACTERS_PER_TOKEN >= reply.size
