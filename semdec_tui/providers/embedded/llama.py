"""The endpoints that a llama.cpp server has beside Chat Completions."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import httpx2

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.prompt import Message
from semdec_tui.text import one_line

_SAMPLING = ("temperature", "top_k", "top_p", "min_p", "repeat_penalty")
_TIMED_TOKENS = 8
# A template's own punctuation: special tokens, and the names of roles beside them.
_FRAME = re.compile(r"(?:<[|｜/]?[\w▁]+[|｜]?>|\[/?[A-Z_]+\])(?:(?:system|user)\b)?")


class Llama:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http

    @classmethod
    def at(cls, address: str, key: str) -> "Llama":
        """A server on this computer."""
        headers = {"Authorization": f"Bearer {key}"}
        http = httpx2.AsyncClient(
            base_url=address, headers=headers, timeout=None, trust_env=False, verify=False
        )
        return cls(http)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def defaults(self) -> tuple[dict[str, float], int]:
        """Its sampling unless told, and the tokens that one slot can hold."""
        settings = (await self._call("/props"))["default_generation_settings"]
        return {name: round(settings["params"][name], 6) for name in _SAMPLING}, settings["n_ctx"]

    async def count_tokens(self, text: str) -> int:
        return len(
            (await self._call("/tokenize", {"content": text, "add_special": True}))["tokens"]
        )

    async def speed(self) -> float:
        """Tokens a second, for one answer at a time."""
        body = {"prompt": "Hello", "n_predict": _TIMED_TOKENS, "ignore_eos": True}
        return float((await self._call("/completion", body))["timings"]["predicted_per_second"])

    async def rendered(self, messages: Sequence[Message], params: Mapping[str, Any]) -> str:
        """The text that the model reads, once its chat template has been applied."""
        body = {**params, "messages": [message._asdict() for message in messages]}
        return str((await self._call("/apply-template", body))["prompt"])

    async def save_reading(self, slot: int, text: str, file: str) -> None:
        await self._call("/completion", {"prompt": text, "n_predict": 0, "id_slot": slot})
        await self._call(f"/slots/{slot}?action=save", {"filename": file})

    async def restore_reading(self, slot: int, file: str) -> None:
        await self._call(f"/slots/{slot}?action=restore", {"filename": file})

    async def _call(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        try:
            response = await self._http.request("GET" if body is None else "POST", path, json=body)
        except httpx2.TransportError:
            raise SemdecError("the connection was lost") from None
        if response.is_error:
            raise SemdecError(f"the server refused the request: {one_line(response.text, 300)}")
        return response.json()


def added_system_text(rendered: str, messages: Sequence[Message]) -> str:
    """What the chat template put before the user's first words."""
    first = next(message.content for message in messages if message.role != "system")
    head, found, _ = rendered.partition(first.strip())
    if messages[0].role == "system":
        head = head.replace(messages[0].content.strip(), "", 1)
    return _FRAME.sub("", head).strip() if found else ""
