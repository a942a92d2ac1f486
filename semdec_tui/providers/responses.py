"""The Responses API, where one turn can hold several messages."""

from collections.abc import Sequence

from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.faults import server_fault
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.wire import Json, table_in, tables_in, text_in

PHASE = "phase"


def as_input(messages: Sequence[Message], with_phase: bool) -> list[Json]:
    """A model that is sent its own answer with no phase may take it for commentary."""
    return [
        message._asdict() | {PHASE: "final_answer"}
        if with_phase and message.role == "assistant"
        else message._asdict()
        for message in messages
    ]


class ResponsesReader:
    """For one reply. Commentary counts as reasoning, and a blank line parts any two texts."""

    def __init__(self) -> None:
        self._part: object = None  # the one that text last arrived in
        self._message = 0  # the number of the message that is open
        self._is_commentary = False
        self._commentary = ""

    def read(self, event: Json, reply: Reply, /) -> None:
        """An event, or a whole reply."""
        delta = text_in(event.get("delta"))
        match event.get("type"):
            case "response.output_item.added":
                self._open(table_in(event.get("item")))
            case "response.output_text.delta":
                self._say(delta, _place(event), reply)
                reply.add_logprobs(tables_in(event.get("logprobs")))
            case "response.refusal.delta":
                self._say(delta, _place(event), reply, refuses=True)
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                reply.add_reasoning(delta)
            case "response.reasoning_summary_part.added" if reply.reasoning:
                reply.add_reasoning("\n\n")
            case "response.completed" | "response.incomplete" | "response.failed" as kind:
                status = kind.removeprefix("response.")
                self._end(table_in(event.get("response")) | {"status": status}, reply)
            case "error":
                raise server_fault(event)
            case None:
                for item in tables_in(event.get("output")):
                    self._read_item(item, reply)
                self._end(event, reply)

    def _open(self, item: Json) -> None:
        self._message += 1
        self._is_commentary = item.get(PHASE) == "commentary"

    def _read_item(self, item: Json, reply: Reply) -> None:
        self._open(item)
        parts = tables_in(item.get("content"))
        if item.get("type") == "reasoning":
            for part in (*tables_in(item.get("summary")), *parts):
                reply.add_reasoning(_gap_after(reply.reasoning) + text_in(part.get("text")))
            return
        for place, part in enumerate(parts):
            refusal = text_in(part.get("refusal"))
            self._say(refusal or text_in(part.get("text")), place, reply, refuses=bool(refusal))
            reply.add_logprobs(tables_in(part.get("logprobs")))

    def _say(self, text: str, place: object, reply: Reply, refuses: bool = False) -> None:
        if not text:
            return
        is_new, self._part = self._part != (self._message, place), (self._message, place)
        if self._is_commentary and not refuses:
            self._commentary += _gap_after(self._commentary) + text if is_new else text
            reply.add_reasoning(_gap_after(reply.reasoning) + text if is_new else text)
        else:
            add = reply.add_refusal if refuses else reply.add_content
            add(_gap_after(reply.content) + text if is_new else text)

    def _end(self, response: Json, reply: Reply) -> None:
        usage = table_in(response.get("usage"))
        reply.count(
            prompt_tokens=usage.get("input_tokens"),
            completion_tokens=usage.get("output_tokens"),
            reasoning_tokens=table_in(usage.get("output_tokens_details")).get("reasoning_tokens"),
            cached_tokens=table_in(usage.get("input_tokens_details")).get("cached_tokens") or None,
        )
        reply.served_model = text_in(response.get("model"))
        why_incomplete = table_in(response.get("incomplete_details")).get("reason")
        reply.finish_reason = text_in(why_incomplete or response.get("status"))
        if response.get("error"):
            raise server_fault(response["error"])
        if reply.finish_reason == "completed" and self._commentary and not reply.content:
            # It is all that the model said to the user.
            reply.restate(reply.reasoning.removesuffix(self._commentary).rstrip(), "")
            reply.add_content(self._commentary)


def _place(event: Json) -> object:
    """Some proxies give each event an item id of its own, so the index counts first."""
    return event.get("output_index", event.get("item_id")), event.get("content_index")


def _gap_after(text: str) -> str:
    return "\n\n" if text else ""
