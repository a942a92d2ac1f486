"""Read what a Chat Completions server sends.

Any field may be absent or of another type than documented.
"""

from typing import Any

from semdec_tui.providers.faults import server_fault
from semdec_tui.providers.reply import Reply

Json = dict[str, Any]

_UPSTREAM = "upstream_inference_cost"


def read_chat(chunk: Json, reply: Reply, /) -> None:
    """A Chat Completions chunk, or a whole reply. It runs for every token, so it looks first."""
    usage, error = chunk.get("usage"), chunk.get("error")
    if "x_groq" in chunk:
        groq = table_in(chunk["x_groq"])
        usage, error = usage or groq.get("usage"), error or groq.get("error")
    if model := chunk.get("model"):
        reply.served_model = str(model)
    if usage:
        _read_usage(table_in(usage), reply)
    if choices := tables_in(chunk.get("choices")):
        choice = choices[0]
        _read_delta(table_in(choice.get("delta") or choice.get("message")), reply)
        if (logprobs := choice.get("logprobs")) not in (None, {}):
            _read_logprobs(logprobs, reply)
        error = error or choice.get("error")
        if reason := choice.get("finish_reason"):
            reply.finish_reason = str(reason)
    if error:
        raise server_fault(error)


def _read_usage(usage: Json, reply: Reply) -> None:
    written = table_in(usage.get("completion_tokens_details"))
    read = table_in(usage.get("prompt_tokens_details"))
    reply.count(
        prompt_tokens=usage.get("prompt_tokens"),
        completion_tokens=usage.get("completion_tokens"),
        reasoning_tokens=written.get("reasoning_tokens"),
        cached_tokens=usage.get("prompt_cache_hit_tokens") or read.get("cached_tokens") or None,
        cost=_cost(usage),
    )
    _count_the_rest(usage.get("total_tokens"), reply)


def _read_logprobs(logprobs: object, reply: Reply) -> None:
    """OpenAI's shape has a list of tokens for each kind of text. Any other is kept as it is."""
    parts = [table_in(logprobs).get(key) for key in ("reasoning_content", "content", "refusal")]
    usual = not table_in(logprobs).keys().isdisjoint(("reasoning_content", "content", "refusal"))
    reply.add_logprobs([e for part in parts for e in tables_in(part)] if usual else logprobs)


def _cost(usage: Json) -> object:
    """With the user's own key at OpenRouter, `cost` is only its fee."""
    if not usage.get("is_byok"):
        return usage.get("cost")
    fee, spent = usage.get("cost") or 0, table_in(usage.get("cost_details")).get(_UPSTREAM)
    return fee + spent if isinstance(fee, int | float) and isinstance(spent, int | float) else None


def _count_the_rest(total: object, reply: Reply) -> None:
    """Gemini counts thinking in the total alone."""
    usage = reply.usage
    if isinstance(total, int) and "prompt_tokens" in usage and "completion_tokens" in usage:
        written = total - usage["prompt_tokens"]
        if (thought := written - usage["completion_tokens"]) > 0:
            reply.count(completion_tokens=written, reasoning_tokens=thought)


def _read_delta(delta: Json, reply: Reply) -> None:
    thought = delta.get("reasoning_content") or delta.get("reasoning")
    # OpenRouter may send the same thought as details and as a field, so only one is read.
    if details := delta.get("reasoning_details"):
        texts = (text_in(each.get("text") or each.get("summary")) for each in tables_in(details))
        thought = "".join(texts) or thought
    if thought and isinstance(thought, str):
        reply.add_reasoning(thought)
    content = delta.get("content")
    if isinstance(content, str):
        reply.add_content(content)
    elif content:
        for part in tables_in(content):  # Mistral
            for piece in tables_in(part.get("thinking")):
                reply.add_reasoning(text_in(piece.get("text")))
            reply.add_content(text_in(part.get("text")))
    if (refusal := delta.get("refusal")) and isinstance(refusal, str):
        reply.add_refusal(refusal)


def table_in(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def tables_in(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_in(value: object) -> str:
    return value if isinstance(value, str) else ""
