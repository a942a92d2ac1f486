"""How likely a model finds the tokens of an answer that it did not choose."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.faults import Fault, Remedy
from semdec_tui.providers.gateway import Connection
from semdec_tui.providers.routes import Route
from semdec_tui.providers.wire import Json

_ONLY = "only embedded models, llama.cpp and vLLM give the probabilities of a given text"
_MOST_LISTED = 50_000  # a token that is rarer still counts as the last of these
_CLOSE_THINKING = "\n</think>\n\n"  # for a template that has no switch
_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


def cannot_score(route: Route) -> str:
    """Why not, where that is known unasked. A bare URL may be any server."""
    return "" if route.provider.scored_by else f"{route.model.name} cannot be probed: {_ONLY}"


class Scorer:
    """Scores what follows one prompt. Tokens are the server's own numbers."""

    def __init__(self, connection: Connection, timeout: float | None) -> None:
        self._connection, self._timeout = connection, timeout
        self._root = connection.client.url.removesuffix("/v1")
        self._prompt: list[int] = []
        self.system_text = ""

    async def read(self, messages: Sequence[Message]) -> None:
        raise NotImplementedError

    async def tokens(self, text: str) -> list[int]:
        raise NotImplementedError

    async def after(self, answer: Sequence[int], token: int) -> dict[int, float]:
        """The log-probability of `token` as the answer's next, and of the likeliest others."""
        try:
            found = {int(k): float(v) for k, v in (await self._after(answer, token)).items()}
            if not all(value <= 1e-3 for value in (found[token], *found.values())):
                raise ValueError
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Fault("the server sent no probabilities", Remedy.STOP_MODEL) from None
        # A token that has no chance at all would make a mean infinite.
        return {each: max(value, math.log(1e-40)) for each, value in found.items()}

    async def _after(self, answer: Sequence[int], token: int) -> Mapping[Any, Any]:
        raise NotImplementedError

    async def _call(self, path: str, body: Json) -> Json:
        model = {"model": self._connection.route.model.requested}
        return await self._connection.client.call(self._root + path, model | body, self._timeout)

    async def _tokenize(self, body: Json) -> list[int]:
        tokens = (await self._call("/tokenize", body)).get("tokens")
        if not (tokens and isinstance(tokens, list) and all(type(t) is int for t in tokens)):
            raise Fault("the server sent no tokens", Remedy.STOP_MODEL)
        return tokens


class _LlamaCpp(Scorer):
    async def read(self, messages: Sequence[Message]) -> None:
        body = {"messages": [message._asdict() for message in messages], **_NO_THINKING}
        text = (await self._call("/apply-template", body)).get("prompt")
        if not isinstance(text, str):
            raise Fault("the server sent no prompt", Remedy.STOP_MODEL)
        if text.rstrip().endswith("<think>"):
            text += _CLOSE_THINKING
        if endpoint := self._connection.endpoint:
            self.system_text = await endpoint.prepare(messages, _NO_THINKING)
        self._prompt = await self._tokenize({"content": text, "add_special": True})

    async def tokens(self, text: str) -> list[int]:
        return await self._tokenize({"content": text})

    async def _after(self, answer: Sequence[int], token: int) -> Mapping[Any, Any]:
        if found := await self._picking(token, answer, 200):
            return found
        # It keeps nothing for a token that ends inside a character, but lists it beside another.
        [whole, *_] = await self.tokens("a")
        found = await self._picking(whole, answer, _MOST_LISTED)
        return {token: min(found.values())} | found

    async def _picking(self, token: int, answer: Sequence[int], listed: int) -> dict[Any, Any]:
        # The bias picks the token, and the probabilities are those from before it.
        body: Json = {"prompt": [*self._prompt, *answer], "logit_bias": [[token, 1000]]}
        body |= {"n_predict": 1, "n_probs": listed, "temperature": 0, "cache_prompt": True}
        if endpoint := self._connection.endpoint:
            body["id_slot"] = endpoint.seat.slot
        picked = (await self._call("/completion", body)).get("completion_probabilities") or []
        return {e["id"]: e["logprob"] for one in picked[:1] for e in (*one["top_logprobs"], one)}


class _Vllm(Scorer):
    async def read(self, messages: Sequence[Message]) -> None:
        body = {"messages": [message._asdict() for message in messages], **_NO_THINKING}
        self._prompt = await self._tokenize(body | {"add_generation_prompt": True})
        openings = [await self.tokens(text) for text in ("<think>", "<think>\n")]
        if any(self._prompt[-len(opening) :] == opening for opening in openings):
            self._prompt += await self.tokens(_CLOSE_THINKING)

    async def tokens(self, text: str) -> list[int]:
        return await self._tokenize({"prompt": text, "add_special_tokens": False})

    async def _after(self, answer: Sequence[int], token: int) -> Mapping[Any, Any]:
        body = {"prompt": [*self._prompt, *answer, token], "max_tokens": 1, "prompt_logprobs": 20}
        last = (await self._call("/v1/completions", body))["choices"][0]["prompt_logprobs"][-1]
        return {each: entry["logprob"] for each, entry in last.items()}


_SCORERS: Mapping[str, type[Scorer]] = {"llamacpp": _LlamaCpp, "vllm": _Vllm}


async def scorer_for(
    connection: Connection, messages: Sequence[Message], timeout: float | None
) -> Scorer:
    protocols = connection.route.provider.scored_by
    for protocol in protocols:
        scorer = _SCORERS[protocol](connection, timeout)
        try:
            await scorer.read(messages)
        except Fault as fault:
            if len(protocols) == 1 or fault.unreachable or fault.remedy is Remedy.WAIT:
                raise
        else:
            return scorer
    raise Fault(f"it cannot be probed: {_ONLY}", Remedy.STOP_MODEL)
