"""A server's slots, and the start of a prompt that each has read.

A slot keeps what it last read, and llama.cpp reads on from the first token that differs. Slots
share nothing, so the first reading of a start is saved to a file and copied to the others.
"""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.prompt import Message

if TYPE_CHECKING:
    from semdec_tui.providers.embedded.llama import Llama


class Slots:
    def __init__(self, number: int) -> None:
        self._free = list(range(number))
        self._room = asyncio.Semaphore(number)
        self._holds: dict[int, str] = {}
        self._saved: set[str] = set()
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[int]:
        async with self._room:
            slot = self._free.pop()  # the last one used, which has most of a repeated prompt
            try:
                yield slot
            finally:
                self._free.append(slot)

    async def read_start(
        self, llama: "Llama", slot: int, rendered: str, messages: Sequence[Message]
    ) -> None:
        """Have the slot hold what this prompt shares with others: all before its table."""
        opening = messages[-1].content.strip().partition("\n")[0]
        start = digest(rendered[: rendered.rfind(opening) + len(opening)])
        if self._holds.pop(slot, None) != start:
            # This only saves time, so on a full disk the request reads its own prompt.
            with contextlib.suppress(SemdecError):
                async with self._reading[start]:
                    if start in self._saved:
                        await llama.restore_reading(slot, start)
                    else:
                        await llama.save_reading(slot, rendered, start)
                        self._saved.add(start)
        self._holds[slot] = start
