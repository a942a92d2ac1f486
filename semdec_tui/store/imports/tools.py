"""The results of Inspect, llm, promptfoo and OpenAI's batches, as rows."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from semdec_tui.errors import SemdecError
from semdec_tui.text import one_line

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile  # Inspect compresses its logs with Zstandard

Record = dict[str, Any]

_SETTING = re.compile(r"temperature|top_?[pk]|penalty|max\w*tokens|^think|reason|verbosity", re.I)
# What our own Inspect task says of each sample.
_METADATA = ("sentence", "calculation", "table", "level", "lures", "condition", "origin", "wording")


def rows_in(document: object) -> list[Any] | None:
    """The rows of a document that holds a whole run."""
    if _at(document, "eval", "task") is not None:
        return _from_inspect(document)
    if isinstance(results := _at(document, "results", "results"), list):
        return _from_promptfoo(results, _list(document, "config", "providers"))
    return document if isinstance(document, list) else None


def inspect_log(path: Path, limit: int) -> Record:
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
    return _at(record, "custom_id") is not None and _at(record, "body") is not None


def as_row(record: Record, requests: Mapping[str, Record]) -> Record:
    """A record of no tool that we know is a row already."""
    if "custom_id" in record and not isinstance(record.get("response"), str | int | float):
        return _from_batch(record, requests.get(str(record["custom_id"])))
    if "response_json" in record:  # llm
        ending = _at(record, "response_json") or {}
        reason = _at(ending, "finish_reason") or _at(ending, "stop_reason")
        reason = reason or _at(ending, "choices", 0, "finish_reason")
        reason = reason or _at(ending, "candidates", 0, "finishReason")
        return {"finish_reason": reason} | _settings(record.get("options_json")) | record
    return record


def text_in(content: object, kind: str = "text") -> str:
    """A message's content is text, or a list of parts."""
    if isinstance(content, list):
        return "".join(text for part in content if isinstance(text := _at(part, kind), str))
    return content if isinstance(content, str) and kind == "text" else ""


def _settings(config: object) -> Record:
    """Only those that shape a reply: the rest may hold a key, or a seed for each request."""
    given = config.items() if isinstance(config, dict) else ()
    kept = {
        key: value if isinstance(value, str | int | float) else json.dumps(value)
        for key, value in given
        if _SETTING.search(key) and value is not None
    }
    return {"tool_settings": kept} if kept else {}


def _from_inspect(log: object) -> list[Record]:
    """A row for each choice of each sample."""
    rows = []
    settings = _settings(_at(log, "plan", "config") or _at(log, "eval", "model_generate_config"))
    for sample in _list(log, "samples"):
        ours = _at(sample, "metadata", "sentence") and _at(sample, "metadata", "calculation")
        stimulus = {key: _at(sample, "metadata", key) for key in _METADATA} if ours else {}
        for choice in _list(sample, "output", "choices") or [None]:
            content, reason = _at(choice, "message", "content"), _at(choice, "stop_reason")
            # Redacted reasoning is ciphertext, and only its summary can be read.
            thoughts = [
                text_in([part], "summary" if _at(part, "redacted") else "reasoning")
                for part in _list(content)
            ]
            row = {
                "id": _at(sample, "id"),
                "repeat": _at(sample, "epoch"),
                "model": _at(sample, "output", "model") or _at(log, "eval", "model"),
                "prompt": _at(sample, "messages") or _at(sample, "input"),
                "response": text_in(content),
                "reasoning": "".join(thoughts),
                "finish_reason": None if reason == "unknown" else reason,
                "error": _at(sample, "error", "message") or _at(sample, "output", "error"),
            }
            rows.append(row | stimulus | settings)
    return rows


def _from_promptfoo(results: list[Any], providers: list[Any]) -> list[Record]:
    def name(provider: object) -> str:
        return str(_at(provider, "label") or _at(provider, "id") or provider)

    def column(result: object) -> tuple[str, str]:
        return name(_at(result, "provider")), str(_at(result, "prompt", "label"))

    def sample(result: object) -> str:
        return str(
            [_at(result, *key) for key in (["promptIdx"], ["prompt"], ["response", "output"])]
        )

    # A provider that is listed twice is told from its twin only by the order of the columns.
    numbers = {n: column(each) for each in results if type(n := _at(each, "promptIdx")) is int}
    seen = {sample(each) for each in results if not _at(each, "response", "cached")}
    rows = []
    for result in results:
        model, output = name(_at(result, "provider")), _at(result, "response", "output")
        alike = sorted(number for number in numbers if numbers[number] == column(result))
        twin = alike.index(result["promptIdx"]) if _at(result, "promptIdx") in alike else 0
        listed = [_settings(_at(each, "config")) for each in providers if name(each) == model]
        settings = _at(listed, twin) or {}
        row = settings | {
            "id": _at(result, "id"),
            "model": f"{model} #{twin + 1}" if settings in listed[:twin] else model,
            "prompt": _at(result, "prompt", "raw"),
            "response": json.dumps(output) if isinstance(output, dict | list) else output or "",
            "finish_reason": _at(result, "response", "finishReason"),
            # With an output, its `error` is only an assertion that failed.
            "error": None if output else _at(result, "response", "error") or _at(result, "error"),
        }
        if str(output).startswith("Thinking: "):
            row["opens_on_reasoning"] = True
        if _at(result, "response", "cached") and sample(result) in seen:
            row |= {"status": "cancelled", "error": "promptfoo repeated a reply from its cache"}
        seen.add(sample(result))
        rows.append(row)
    return rows


def _from_batch(result: Record, request: Record | None) -> Record:
    if request is None and not {"sentence", "prompt"} & result.keys():
        name = one_line(str(result["custom_id"]), 40)
        raise SemdecError(f"no request is “{name}”: name the batch's input file with --requests")
    body = _at(result, "response", "body")
    message = _at(body, "choices", 0, "message")
    items = _list(body, "output")  # of the Responses API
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
    settings = _settings(_at(request, "body"))
    own = {key: value for key, value in result.items() if key not in ("response", "error")}
    return {key: value for key, value in row.items() if value is not None} | settings | own


def _list(value: Any, *path: Any) -> list[Any]:
    return found if isinstance(found := _at(value, *path), list) else []


def _at(value: Any, *path: Any) -> Any:
    for key in path:
        try:
            value = value[key] if isinstance(value, dict | list) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value
