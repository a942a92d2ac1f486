"""One llama.cpp server, from its start to its end."""

import asyncio
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.embedded.child import Child
from semdec_tui.providers.embedded.slots import Seat, Slots
from semdec_tui.text import one_line

if TYPE_CHECKING:
    from semdec_tui.providers.embedded.llama import Llama

# A key may be in a variable of any name, so the server gets only what Python and llama.cpp read.
_NEEDED = re.compile(
    r"PATH|HOME|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|TMPDIR|TE?MP|LANG|LC_\w+"
    r"|PYTHON(PATH|HOME|USERBASE|UTF8)|(DY)?LD_\w+|(GGML|G?OMP|VK)_\w+|\w+_VISIBLE_DEVICES"
)
# OpenMP's threads spin for milliseconds at every step, on the core that the thread they wait for
# needs as soon as another program is busy.
_BRIEF_SPIN = {"GOMP_SPINCOUNT": "1000"}
_LOGGED_ERROR = re.compile(r"[\d.]+ E (?:\w+ +)?(?:\w+: )?(.+)")


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    llama: "Llama"
    slots: Slots
    sampling: Mapping[str, float]  # what it uses unless told
    context: int  # the most tokens that one conversation can have
    seat: Seat = field(default_factory=Seat)  # of a lease

    async def prepare(self, messages: Sequence[Message], params: Mapping[str, Any]) -> str:
        """Ready a slot for a prompt. Gives the system text that the model's template adds."""
        from semdec_tui.providers.embedded.llama import added_system_text

        rendered = await self.llama.rendered(messages, params)
        if (tokens := await self.llama.count_tokens(rendered)) >= self.context:
            raise SemdecError(self.outgrown(tokens))
        await self.slots.claim(self.seat, min(tokens + params.get("max_tokens", 0), self.context))
        await self.slots.read(self.llama, self.seat, rendered, messages)
        return added_system_text(rendered, messages)

    def outgrown(self, tokens: float) -> str:
        return (
            f"the conversation has outgrown the model's context: it is {tokens:,.0f} tokens long, "
            f"and the model holds {self.context:,}. Run the sentence again to start afresh"
        )


@dataclass(frozen=True)
class Capacity:
    threads: int
    slots: int
    context: int  # tokens for each slot, prompt included


class Server:
    """Starts at once, in a task of its own, so that no caller's cancellation disturbs it."""

    def __init__(self, path: Path, capacity: Capacity, on_loaded: Callable[[str], None]) -> None:
        self.capacity = capacity
        self._on_loaded = on_loaded  # hears where it runs, and how fast
        self.users = 0  # requests that hold a slot or wait for one
        self._path = path
        self._endpoint: Endpoint | None = None
        self._end: str | None = None
        self._settled = asyncio.Event()
        self.life = asyncio.create_task(self._live())
        self.life.add_done_callback(lambda _: self._settled.set())

    @property
    def ended(self) -> bool:
        return self._end is not None

    @property
    def running(self) -> bool:
        return self._endpoint is not None and not self.ended

    async def started(self) -> Endpoint:
        await self._settled.wait()
        if self._endpoint is None:
            raise SemdecError(f"cannot load {one_line(str(self._path))}: {self._end}")
        return self._endpoint

    async def death(self, patience: float) -> str | None:
        await asyncio.wait([self.life], timeout=patience)
        return self._end

    def stop(self) -> None:
        if not self.ended:
            self._end = "the embedded server was stopped"
            self.life.cancel()

    async def _live(self) -> None:
        try:
            async with AsyncExitStack() as stack:
                await self._serve(stack)
        except (SemdecError, OSError) as error:
            self._end = self._end or str(error)

    async def _serve(self, stack: AsyncExitStack) -> None:
        key = secrets.token_urlsafe(32)
        readings = tempfile.TemporaryDirectory(prefix="semdec-tui-", ignore_cleanup_errors=True)
        folder = stack.enter_context(readings)
        job = {"path": str(self._path), "alias": self._path.stem, "key": key, "folder": folder}
        env = {name: value for name, value in os.environ.items() if _NEEDED.fullmatch(name)}
        child = await Child.start("serve", job | asdict(self.capacity), _BRIEF_SPIN | env)
        stack.push_async_callback(child.stop)
        if message := await child.receive():
            from semdec_tui.providers.embedded.llama import Llama  # HTTP would slow the launch

            llama = Llama.at(message["address"], key)
            stack.push_async_callback(llama.aclose)
            (sampling, context), speed = await llama.defaults(), await llama.speed()
            slots = Slots(self.capacity.slots, self.capacity.slots * self.capacity.context)
            self._endpoint = Endpoint(
                f"{message['address']}/v1", key, llama, slots, sampling, context
            )
            self._settled.set()
            device = f"a GPU ({', '.join(message['gpus'])})" if message["gpus"] else "the CPU"
            self._on_loaded(f"on {device}, and writes {speed:,.1f} tokens a second")
        ending = f"the embedded server {await child.ending()}"
        self._end = ending if message else _cause(child.log) or ending


def _cause(log: list[str]) -> str | None:
    """Why it did not start: llama.cpp's first error, else the end of a traceback."""
    if log and "libgomp" in log[-1]:
        return "llama.cpp needs the system's OpenMP library: install libgomp1 or libgomp"
    for line in log:
        if error := _LOGGED_ERROR.fullmatch(line):
            return error[1]
    return log[-1] if "Traceback (most recent call last):" in log else None
