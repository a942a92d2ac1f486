"""A server's slots, what each has read, and the context that they share.

A slot keeps what it last read, and llama.cpp reads on from the first token that differs. Slots
share no reading, so the first reading of a start is saved to a file and copied to the others.
"""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.prompt import Message

if TYPE_CHECKING:
    from semdec_tui.providers.embedded.llama import Llama


@dataclass
class Seat:
    """What one request holds of a server."""

    slot: int = 0
    tokens: int = 0  # of the shared context


class Slots:
    def __init__(self, number: int, context: int) -> None:
        self._free = list(range(number))
        self._any_free = asyncio.Semaphore(number)
        self._context = self._unclaimed = context
        self._claims_in_turn = asyncio.Lock()
        self._released = asyncio.Event()
        self._texts: defaultdict[int, str] = defaultdict(str)  # what each has read and written
        self._saved: set[str] = set()
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[Seat]:
        async with self._any_free:
            seat = Seat(self._free.pop())
            try:
                yield seat
            finally:
                self._free.append(seat.slot)
                self._unclaimed += seat.tokens
                self._released.set()

    async def claim(self, seat: Seat, tokens: int) -> None:
        """Wait for room. Long conversations that overfill the context would all fail at once."""
        tokens = min(tokens, self._context)
        async with self._claims_in_turn:
            while self._unclaimed + seat.tokens < tokens:
                self._released.clear()
                await self._released.wait()
            self._unclaimed -= tokens - seat.tokens
            seat.tokens = tokens

    async def read(
        self, llama: "Llama", seat: Seat, rendered: str, messages: Sequence[Message]
    ) -> None:
        """Move to the slot that has read most of this text, and give it at least the start."""
        self._free.append(seat.slot)
        seat.slot = max(reversed(self._free), key=lambda n: _in_common(self._texts[n], rendered))
        self._free.remove(seat.slot)
        start = _shared_start(rendered, messages)
        if not self._texts.pop(seat.slot, "").startswith(start):
            file = digest(start)
            # This only saves time, so on a full disk the request reads its own prompt.
            with contextlib.suppress(SemdecError):
                async with self._reading[file]:
                    if file in self._saved:
                        await llama.restore_reading(seat.slot, file)
                    else:
                        await llama.save_reading(seat.slot, rendered, file)
                        self._saved.add(file)
        self._texts[seat.slot] = rendered

    def wrote(self, seat: Seat, answer: str) -> None:
        self._texts[seat.slot] += answer


def _in_common(first: str, second: str) -> int:
    """How many characters the two begin with."""
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _shared_start(rendered: str, messages: Sequence[Message]) -> str:
    """All before the prompt's table. The prompt has several lines, and a follow-up only one."""
    asked = [message.content.strip() for message in messages if message.role == "user"]
    prompt = next((text for text in reversed(asked) if "\n" in text), asked[-1])
    return rendered[: max(0, rendered.rfind(prompt)) + len(prompt.partition("\n")[0])]
