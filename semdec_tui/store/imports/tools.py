"""The results of Inspect, llm, promptfoo and OpenAI's batches, as rows."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.store.imports.message import at, list_at, reply_in, text_in
from semdec_tui.store.imports.settings import tool_settings
from semdec_tui.text import one_line

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # Inspect compresses its logs with Zstandard

LogRecord = dict[str, Any]

# What our own Inspect task says of each sample.
_METADATA = ("sentence", "calculation", "table", "level", "lures", "condition", "origin", "wording")


def rows_in(document: object) -> list[Any] | None:
    """The rows of a document that holds a whole run."""
    if at(document, "eval", "task") is not None:
        return _from_inspect(document)
    if isinstance(results := at(document, "results", "results"), list):
        return _from_promptfoo(results, list_at(document, "config", "providers"))
    return document if isinstance(document, list) else None


def inspect_log(path: Path, limit: int) -> LogRecord:
    """A `.eval` file, in the shape of Inspect's JSON log."""
    try:
        with zipfile.ZipFile(path) as log:
            members = {each.filename: each for each in log.infolist()}  # the last of a name counts
            if sum(each.file_size for each in members.values()) > limit:
                raise SemdecError(f"{path} unpacks to over the limit of {limit // 1000**2} MB")
            header = members.get("header.json") or members["_journal/start.json"]
            samples = [name for name in members if re.fullmatch(r"samples/.+\.json", name)]
            return {
                **json.loads(log.read(header)),
                "samples": [json.loads(log.read(name)) for name in samples],
            }
    except SemdecError:
        raise
    except OSError as error:
        raise SemdecError(f"cannot read {path}: {error.strerror}") from error
    except Exception as error:  # each method of compression has errors of its own
        raise SemdecError(f"{path} is not an Inspect log: {one_line(str(error), 80)}") from error


def is_request(record: object) -> bool:
    return at(record, "custom_id") is not None and at(record, "body") is not None


def as_row(record: LogRecord, requests: Mapping[str, LogRecord]) -> LogRecord:
    """A record of no tool that we know is a row already."""
    if "custom_id" in record and not isinstance(record.get("response"), str | int | float):
        return _from_batch(record, requests.get(str(record["custom_id"])))
    return _from_llm(record) if "response_json" in record else record


def _settings(*configs: object) -> LogRecord:
    settings = tool_settings(*configs)
    return {"tool_settings": settings} if settings else {}


def _usage(
    prompt: object, completion: object, reasoning: object, priced: object = None
) -> LogRecord:
    """A tool works out a price from a list, and gives 0 where it knows none."""
    usage = {"prompt_tokens": prompt, "completion_tokens": completion}
    usage |= {"reasoning_tokens": reasoning, "priced": priced or None}
    given = {key: value for key, value in usage.items() if value is not None}
    return {"tool_usage": given} if given else {}


def _from_llm(record: LogRecord) -> LogRecord:
    ending = record["response_json"]
    reason = at(ending, "finish_reason") or at(ending, "stop_reason")
    reason = reason or at(ending, "choices", 0, "finish_reason")
    reason = reason or at(ending, "candidates", 0, "finishReason")
    reason = reason or at(ending, "incomplete_details", "reason")
    details = record.get("token_details")
    usage = _usage(
        record.get("input_tokens"), record.get("output_tokens"), _reasoning_tokens(details)
    )
    row = {"finish_reason": reason} | _settings(record.get("options_json")) | usage | record
    # llm runs the messages of the Responses API together.
    output = list_at(ending, "output")
    messages = [text_in(at(item, "content")) for item in output if at(item, "type") == "message"]
    if len(messages) > 1 and all(messages):
        reply = reply_in(output)
        row |= {"response": reply.answer, "reasoning": reply.reasoning}
    return row


def _reasoning_tokens(usage: object) -> object:
    details = at(usage, "completion_tokens_details") or at(usage, "output_tokens_details")
    return at(details, "reasoning_tokens")


def _from_inspect(log: object) -> list[LogRecord]:
    """A row for each choice of each sample."""
    rows = []
    configs = at(log, "eval", "model_args"), at(log, "eval", "model_generate_config")
    settings = _settings(*configs, at(log, "plan", "config"))
    for sample in list_at(log, "samples"):
        ours = at(sample, "metadata", "sentence") and at(sample, "metadata", "calculation")
        stimulus = {key: at(sample, "metadata", key) for key in _METADATA} if ours else {}
        choices = list_at(sample, "output", "choices")
        # The usage is that of all the choices together.
        usage = _inspect_usage(at(sample, "output", "usage")) if len(choices) == 1 else {}
        for choice in choices or [None]:
            reply, reason = reply_in(at(choice, "message", "content")), at(choice, "stop_reason")
            row = {
                "id": at(sample, "id"),
                "repeat": at(sample, "epoch"),
                # As it was asked for, since a request that failed names no model.
                "model": at(log, "eval", "model") or at(sample, "output", "model"),
                "served_model": at(sample, "output", "model") if choice else None,
                "prompt": at(sample, "messages") or at(sample, "input"),
                "response": reply.answer,
                "reasoning": reply.reasoning,
                "finish_reason": None if reason == "unknown" else reason,
                "error": at(sample, "error", "message") or at(sample, "output", "error"),
            }
            rows.append(row | stimulus | settings | usage)
    return rows


def _inspect_usage(usage: object) -> LogRecord:
    """Inspect counts cached tokens apart from the rest of the prompt."""
    keys = "input_tokens", "input_tokens_cache_read", "input_tokens_cache_write"
    counts = [tokens for key in keys if type(tokens := at(usage, key)) is int]
    return _usage(
        sum(counts) if counts else None,
        at(usage, "output_tokens"),
        at(usage, "reasoning_tokens"),
        at(usage, "total_cost"),
    )


def _from_promptfoo(results: list[Any], providers: list[Any]) -> list[LogRecord]:
    def name(provider: object) -> str:
        return str(at(provider, "label") or at(provider, "id") or provider)

    def column(result: object) -> tuple[str, str]:
        return name(at(result, "provider")), str(at(result, "prompt", "label"))

    def sample(result: object) -> str:
        return str(
            [at(result, *key) for key in (["promptIdx"], ["prompt"], ["response", "output"])]
        )

    # A provider that is listed twice is told from its twin only by the order of the columns.
    numbers = {n: column(each) for each in results if type(n := at(each, "promptIdx")) is int}
    seen = {sample(each) for each in results if not at(each, "response", "cached")}
    rows = []
    for result in results:
        model, output = name(at(result, "provider")), at(result, "response", "output")
        alike = sorted(number for number in numbers if numbers[number] == column(result))
        twin = alike.index(result["promptIdx"]) if at(result, "promptIdx") in alike else 0
        listed = [_settings(at(each, "config")) for each in providers if name(each) == model]
        settings = at(listed, twin) or {}
        row = settings | {
            "id": at(result, "id"),
            "model": f"{model} #{twin + 1}" if settings in listed[:twin] else model,
            "prompt": at(result, "prompt", "raw"),
            "response": _promptfoo_answer(output),
            "finish_reason": at(result, "response", "finishReason"),
            # With an output, its `error` is only an assertion that failed.
            "error": None if output else at(result, "response", "error") or at(result, "error"),
        }
        tokens = at(result, "response", "tokenUsage")
        row |= _usage(
            at(tokens, "prompt"),
            at(tokens, "completion"),
            at(tokens, "completionDetails", "reasoning"),
            at(result, "cost"),
        )
        if str(output).startswith("Thinking: "):
            row["opens_on_reasoning"] = True
        if at(result, "response", "cached") and sample(result) in seen:
            row |= {"status": "cancelled", "error": "promptfoo repeated a reply from its cache"}
        seen.add(sample(result))
        rows.append(row)
    return rows


def _promptfoo_answer(output: object) -> object:
    """Text, a message's parts, or structured output."""
    if isinstance(output, dict | list):
        return reply_in(output).answer or json.dumps(output)
    return "" if output is None else output


def _from_batch(result: LogRecord, request: LogRecord | None) -> LogRecord:
    if request is None and not {"sentence", "prompt"} & result.keys():
        name = one_line(str(result["custom_id"]), 40)
        raise SemdecError(f"no request is “{name}”: name the batch's input file with --requests")
    body = at(result, "response", "body")
    message = at(body, "choices", 0, "message")
    reply = reply_in(at(message, "content") or at(body, "output"))  # or the Responses API's
    row = {
        "model": at(request, "body", "model") or at(body, "model"),
        "prompt": at(request, "body", "messages") or at(request, "body", "input"),
        "system": at(request, "body", "instructions"),
        "response": reply.answer or at(message, "refusal") or "",
        "reasoning": at(message, "reasoning_content") or reply.reasoning or None,
        "finish_reason": at(body, "choices", 0, "finish_reason")
        or at(body, "incomplete_details", "reason"),
        "error": at(result, "error", "message") or at(body, "error", "message"),
    }
    tokens = at(body, "usage")
    row |= _settings(at(request, "body")) | _usage(
        at(tokens, "prompt_tokens") or at(tokens, "input_tokens"),
        at(tokens, "completion_tokens") or at(tokens, "output_tokens"),
        _reasoning_tokens(tokens),
    )
    own = {key: value for key, value in result.items() if key not in ("response", "error")}
    return {key: value for key, value in row.items() if value is not None} | own
