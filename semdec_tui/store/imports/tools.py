"""The results of Inspect, llm, promptfoo and OpenAI's batches, as rows."""

import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # Inspect compresses its logs with Zstandard

Record = dict[str, Any]


def records_in(value: object) -> list[Any] | None:
    """Those of a document that holds a whole run."""
    if _at(value, "eval", "task") is not None:  # Inspect
        return samples if isinstance(samples := _at(value, "samples"), list) else []
    results = _at(value, "results", "results")  # promptfoo
    return results if isinstance(results, list) else None


def inspect_samples(path: Path, limit: int) -> Iterator[Any]:
    try:
        with zipfile.ZipFile(path) as log:
            samples = {each.filename: each for each in log.infolist()}  # the last of a name counts
            if sum(each.file_size for each in samples.values()) > limit:
                raise SemdecError(f"{path} unpacks to over the limit of {limit // 1000**2} MB")
            for name, member in samples.items():
                if name.startswith("samples/") and name.endswith(".json"):
                    yield json.loads(log.read(member))
    except SemdecError:
        raise
    except OSError as error:
        raise SemdecError(f"cannot read {path}: {error.strerror}") from error
    except Exception as error:  # each method of compression has errors of its own
        raise SemdecError(f"{path} is not an Inspect log: {one_line(str(error), 80)}") from error


def is_request(record: object) -> bool:
    return _at(record, "custom_id") is not None and _at(record, "body") is not None


def as_row(record: Record, requests: Mapping[str, Record]) -> Record:
    """A record of no tool that we know is a row already."""
    if "epoch" in record and isinstance(record.get("output"), dict):
        return _from_inspect(record)
    if "custom_id" in record and not isinstance(record.get("response"), str | int | float):
        return _from_batch(record, requests.get(str(record["custom_id"])))
    if isinstance(record.get("prompt"), dict) and "provider" in record:
        return _from_promptfoo(record)
    if "response_json" in record:  # llm
        ending = _at(record, "response_json") or {}
        reason = _at(ending, "finish_reason") or _at(ending, "stop_reason")
        reason = reason or _at(ending, "choices", 0, "finish_reason")
        return {"finish_reason": reason or _at(ending, "candidates", 0, "finishReason")} | record
    return record


def text_in(content: object, kind: str = "text") -> str:
    """A message's content is text, or a list of parts."""
    if isinstance(content, list):
        return "".join(text for part in content if isinstance(text := _at(part, kind), str))
    return content if isinstance(content, str) and kind == "text" else ""


def _from_inspect(sample: Record) -> Record:
    content = _at(sample, "output", "choices", 0, "message", "content")
    messages = _at(sample, "messages")
    reason = _at(sample, "output", "choices", 0, "stop_reason")
    return {
        "id": sample.get("id"),
        "repeat": sample["epoch"],
        "model": _at(sample, "output", "model"),
        "prompt": messages or sample.get("input"),
        "response": text_in(content),
        "reasoning": text_in(content, "reasoning"),
        "finish_reason": None if reason == "unknown" else reason,
        "error": _at(sample, "error", "message") or _at(sample, "output", "error"),
    }


def _from_promptfoo(result: Record) -> Record:
    output = _at(result, "response", "output")
    return {
        "id": result.get("id"),
        "model": _at(result, "provider", "label") or _at(result, "provider", "id"),
        "prompt": _at(result, "prompt", "raw"),
        "response": json.dumps(output) if isinstance(output, dict | list) else output or "",
        "finish_reason": _at(result, "response", "finishReason"),
        # With an output, its `error` is only an assertion that failed.
        "error": None if output else _at(result, "response", "error") or result.get("error"),
    }


def _from_batch(result: Record, request: Record | None) -> Record:
    if request is None and not {"sentence", "prompt"} & result.keys():
        name = one_line(str(result["custom_id"]), 40)
        raise SemdecError(f"no request is “{name}”: name the batch's input file with --requests")
    body = _at(result, "response", "body")
    message = _at(body, "choices", 0, "message")
    items = _at(body, "output") if isinstance(_at(body, "output"), list) else []  # of Responses
    said = [_at(item, "content") for item in items if _at(item, "type") == "message"]
    answer = text_in(_at(message, "content")) or _at(message, "refusal")
    row = {
        "model": _at(request, "body", "model") or _at(body, "model"),
        "prompt": _at(request, "body", "messages") or _at(request, "body", "input"),
        "response": answer or "".join(text_in(each) + text_in(each, "refusal") for each in said),
        "reasoning": _at(message, "reasoning_content"),
        "finish_reason": _at(body, "choices", 0, "finish_reason")
        or _at(body, "incomplete_details", "reason"),
        "error": _at(result, "error", "message") or _at(body, "error", "message"),
    }
    own = {key: value for key, value in result.items() if key not in ("response", "error")}
    return {key: value for key, value in row.items() if value is not None} | own


def _at(value: Any, *path: Any) -> Any:
    for key in path:
        try:
            value = value[key] if isinstance(value, dict | list) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value
