"""Read what servers send. Any field may be absent or of another type than documented."""

from typing import Any

from semdec_tui.providers.faults import server_fault
from semdec_tui.providers.reply import Reply

Json = dict[str, Any]

_UPSTREAM = "upstream_inference_cost"


def read_chat(chunk: Json, reply: Reply, /) -> None:
    """A Chat Completions chunk, or a whole reply."""
    groq = _table(chunk.get("x_groq"))
    if model := chunk.get("model"):
        reply.served_model = str(model)
    if usage := _table(chunk.get("usage") or groq.get("usage")):
        reply.count(
            prompt_tokens=usage.get("prompt_tokens"),
            completion_tokens=usage.get("completion_tokens"),
            reasoning_tokens=_table(usage.get("completion_tokens_details")).get("reasoning_tokens"),
            cached_tokens=usage.get("prompt_cache_hit_tokens")
            or _table(usage.get("prompt_tokens_details")).get("cached_tokens")
            or None,
            cost=_cost(usage),
        )
        _count_the_rest(usage.get("total_tokens"), reply)
    error = chunk.get("error") or groq.get("error")
    for choice in _tables(chunk.get("choices"))[:1]:
        _read_delta(_table(choice.get("delta") or choice.get("message")), reply)
        if (logprobs := choice.get("logprobs")) not in (None, {}):
            _read_logprobs(logprobs, reply)
        error = error or choice.get("error")
        if reason := choice.get("finish_reason"):
            reply.finish_reason = str(reason)
    if error:
        raise server_fault(error)


def _read_logprobs(logprobs: object, reply: Reply) -> None:
    """OpenAI's shape has a list of tokens for each kind of text. Any other is kept as it is."""
    parts = [_table(logprobs).get(key) for key in ("reasoning_content", "content", "refusal")]
    usual = not _table(logprobs).keys().isdisjoint(("reasoning_content", "content", "refusal"))
    reply.add_logprobs([e for part in parts for e in _tables(part)] if usual else logprobs)


def _cost(usage: Json) -> object:
    """With the user's own key at OpenRouter, `cost` is only its fee."""
    if not usage.get("is_byok"):
        return usage.get("cost")
    fee, spent = usage.get("cost") or 0, _table(usage.get("cost_details")).get(_UPSTREAM)
    return fee + spent if isinstance(fee, int | float) and isinstance(spent, int | float) else None


def _count_the_rest(total: object, reply: Reply) -> None:
    """Gemini counts thinking in the total alone."""
    usage = reply.usage
    if isinstance(total, int) and "prompt_tokens" in usage and "completion_tokens" in usage:
        written = total - usage["prompt_tokens"]
        if (thought := written - usage["completion_tokens"]) > 0:
            reply.count(completion_tokens=written, reasoning_tokens=thought)


def _read_delta(delta: Json, reply: Reply) -> None:
    # OpenRouter may send the same thought as details and as a field, so only one is read.
    thought = "".join(
        _text(detail.get("text") or detail.get("summary"))
        for detail in _tables(delta.get("reasoning_details"))
    )
    if thought := thought or _text(delta.get("reasoning_content") or delta.get("reasoning")):
        reply.add_reasoning(thought)
    content = delta.get("content")
    if isinstance(content, str):
        reply.add_content(content)
    for part in _tables(content):  # Mistral
        for piece in _tables(part.get("thinking")):
            reply.add_reasoning(_text(piece.get("text")))
        reply.add_content(_text(part.get("text")))
    if refusal := _text(delta.get("refusal")):
        reply.add_refusal(refusal)


def read_responses(event: Json, reply: Reply, /) -> None:
    """An event of the Responses API, or a whole reply."""
    match event.get("type"):
        case "response.output_text.delta":
            reply.add_content(_text(event.get("delta")))
            reply.add_logprobs(_tables(event.get("logprobs")))
        case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
            reply.add_reasoning(_text(event.get("delta")))
        case "response.reasoning_summary_part.added" if reply.reasoning:
            reply.add_reasoning("\n\n")
        case "response.refusal.delta":
            reply.add_refusal(_text(event.get("delta")))
        case "response.completed" | "response.incomplete" | "response.failed" as kind:
            status = kind.removeprefix("response.")
            _read_ending(_table(event.get("response")) | {"status": status}, reply)
        case "error":
            raise server_fault(event)
        case None:
            _read_output(event, reply)
            _read_ending(event, reply)


def _read_output(response: Json, reply: Reply) -> None:
    for item in _tables(response.get("output")):
        if summary := _tables(item.get("summary")):
            reply.add_reasoning("\n\n".join(_text(part.get("text")) for part in summary))
        for part in _tables(item.get("content")):
            add = reply.add_reasoning if item.get("type") == "reasoning" else reply.add_content
            add(_text(part.get("text")))
            reply.add_logprobs(_tables(part.get("logprobs")))
            if refusal := _text(part.get("refusal")):
                reply.add_refusal(refusal)


def _read_ending(response: Json, reply: Reply) -> None:
    usage = _table(response.get("usage"))
    reply.count(
        prompt_tokens=usage.get("input_tokens"),
        completion_tokens=usage.get("output_tokens"),
        reasoning_tokens=_table(usage.get("output_tokens_details")).get("reasoning_tokens"),
        cached_tokens=_table(usage.get("input_tokens_details")).get("cached_tokens") or None,
    )
    reply.served_model = _text(response.get("model"))
    why_incomplete = _table(response.get("incomplete_details")).get("reason")
    reply.finish_reason = _text(why_incomplete or response.get("status"))
    if response.get("error"):
        raise server_fault(response["error"])


def _table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _tables(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
