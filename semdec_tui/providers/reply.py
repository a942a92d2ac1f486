"""A reply as it builds up, whichever API delivers it."""

import json
import math
from collections.abc import Callable, Iterable
from typing import Any

from semdec_tui.experiment.settings import LIMITS
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.think import Split, ThinkSplitter, split_thinking
from semdec_tui.providers.faults import SHORTEST_SECRET, Fault, Remedy

MAX_REPLY_CHARACTERS = 2_000_000
_MAX_LOGPROB_CHARACTERS = 200_000_000

OnText = Callable[["Reply", str, str, bool], None]


class Reply:
    """`on_text` gets new reasoning and answer text, or all of both with `replaces` true."""

    def __init__(self, on_text: OnText = lambda *_: None, secrets: Iterable[str] = ()) -> None:
        self.reasoning = ""
        self.answer = ""
        self.content = ""  # as it arrived, think tags included
        self.finish_reason = ""
        self.served_model = ""
        self.usage: dict[str, float] = {}
        self.sent: dict[str, Any] = {}
        self.system_text = ""
        self.size = 0  # characters so far
        self.budget_ended = False  # the server ended the reasoning, at its budget
        self.cut_off_by = ""  # what cut it off, where that was not the token limit
        self._tagged = ""  # reasoning in the content, beside that in a field of its own
        self._closer_alone = False  # it had a closing tag with no opening one
        self._held = ""  # reasoning that may be the start of the closing message
        self._on_text = on_text
        self._secrets = [secret for secret in secrets if len(secret) >= SHORTEST_SECRET]
        self._splitter = ThinkSplitter()
        self._reasoning_field = False
        self._refused = False
        self._logprobs: list[str] = []
        self._logprobs_size = 0

    @property
    def logprobs(self) -> str:
        """A JSON list of the provider's own entries, or nothing."""
        return self._redact(f"[{','.join(self._logprobs)}]") if self._logprobs else ""

    def add_logprobs(self, entries: object) -> None:
        for entry in entries if isinstance(entries, list) else [entries]:
            self._logprobs.append(json.dumps(entry, separators=(",", ":")))
            self._logprobs_size += len(self._logprobs[-1])
        if self._logprobs_size > _MAX_LOGPROB_CHARACTERS:
            raise Fault("the log-probabilities passed the limit of 200 MB", Remedy.GIVE_UP)

    def add_reasoning(self, text: str) -> None:
        self._reasoning_field = True
        self._grow(text)
        self._add(text, "")

    def add_content(self, text: str) -> None:
        self._grow(text)
        self.content += text
        self._take(self._splitter.feed(text))

    def add_refusal(self, text: str) -> None:
        self._refused = True
        self.add_content(text)

    def count(self, **amounts: object) -> None:
        for name, amount in amounts.items():
            if isinstance(amount, int | float) and math.isfinite(amount) and 0 <= amount < 2**53:
                self.usage[name] = amount

    def restate(self, reasoning: str, answer: str) -> None:
        """Part the text so far in another place."""
        self.reasoning, self.answer = self._redact(reasoning), ""
        self._on_text(self, self.reasoning, "", True)
        if answer:
            self._show("", answer)

    def close(self) -> None:
        """No more will arrive, whatever the reason."""
        self._take(self._splitter.flush())
        if self._held:
            self._show(self._held, "")
            self._held = ""
        self._settle_tagged()
        self._settle_spill()
        # A server that is cut off in its reasoning may send that again, as the content.
        if self.cut_off and self.answer and self.reasoning.strip().startswith(self.answer.strip()):
            self.restate(self.reasoning, "")
        # No reply takes no tokens, so such a count stands for one that the server does not have.
        if self.usage.get("completion_tokens") == 0 and (self.size or not any(self.usage.values())):
            self.usage = {"cost": cost} if (cost := self.usage.get("cost")) else {}
        self.content = self._redact(self.content)
        self.served_model = self._redact(self.served_model)[:200]
        self.finish_reason = self._redact(self.finish_reason)[:200]

    @property
    def cost(self) -> float | None:
        """In dollars, however it is known."""
        reported = self.usage.get("cost", self.usage.get("priced"))
        if "estimated" in self.usage:  # which is on top of whatever was reported
            return (reported or 0.0) + self.usage["estimated"]
        return reported

    @property
    def cut_off(self) -> bool:
        return Status.after(self.finish_reason) is Status.CUT_OFF

    @property
    def shortfall(self) -> str:
        """Why a complete reply holds no answer, if it holds none."""
        if self.cut_off_by:
            return self.cut_off_by
        limit = next((f" of {self.sent[key]}" for key in LIMITS if key in self.sent), "")
        cause = f"the token limit{limit} ran out before any answer: raise --max-tokens"
        return cause if self.cut_off and not self.answer.strip() else ""

    def check_complete(self) -> None:
        """Only a known good finish reason makes a reply the model's whole answer."""
        reason = self.finish_reason.lower()
        if self.cut_off:
            return
        if not reason:
            if not self.size:
                raise Fault("the server sent an empty reply")
            raise Fault("the stream stopped before the reply was finished")
        if reason == "content_filter" and not self._refused:
            raise Fault("the provider's filter stopped the reply", Remedy.GIVE_UP)
        if Status.after(reason) is Status.FAILED and not self._refused:
            raise Fault("the reply ended early, with the finish reason", detail=self.finish_reason)
        if not self.answer.strip():
            raise Fault(
                "the model reasoned but gave no answer" if self.reasoning else "the reply was empty"
            )

    def _grow(self, text: str) -> None:
        self.size += len(text)
        if self.size > MAX_REPLY_CHARACTERS:
            raise Fault(
                f"the reply passed the limit of {MAX_REPLY_CHARACTERS:,} characters", Remedy.GIVE_UP
            )

    def _take(self, split: Split) -> None:
        if not self._reasoning_field:
            if split.was_reasoning:
                self.restate(self.reasoning + self.answer, "")
            thought = split.reasoning
        else:
            if split.was_reasoning:
                self._tagged, self._closer_alone = self._tagged + self.answer, True
                self.restate(self.reasoning, "")
            self._tagged, thought = self._tagged + split.reasoning, ""
        if thought or split.answer:
            self._add(thought, split.answer)

    def _settle_tagged(self) -> None:
        """It may repeat the field, go on from it, or be an answer with a stray tag after it."""
        tagged = self._tagged.replace(self._closing_message, "")
        new, known = "".join(tagged.split()), "".join(self.reasoning.split())
        if not new or new == known or (self.cut_off and known.startswith(new)):
            return
        if new.startswith(known):
            self.restate(tagged, self.answer)
        elif self._closer_alone and self._ended_without(self.answer):
            self.restate(self.reasoning, tagged.rstrip())
        else:
            self.restate(self.reasoning + tagged.rstrip(), self.answer)

    def _settle_spill(self) -> None:
        """A model whose budget ended its reasoning may reason on, up to a second closing tag."""
        while self.budget_ended:
            spill, answer = split_thinking(self.answer)
            if answer == self.answer:
                return
            if self._ended_without(answer):
                self.restate(self.reasoning, spill.rstrip())
                return
            self.restate(self.reasoning + spill.rstrip(), answer)

    def _ended_without(self, answer: str) -> bool:
        """Whether the model ended its turn, and this is empty."""
        ended = bool(self.finish_reason) and Status.after(self.finish_reason) is Status.DONE
        return ended and not answer.strip()

    @property
    def _closing_message(self) -> str:
        return str(self.sent.get("reasoning_budget_message", "")).strip()

    def _add(self, reasoning: str, answer: str) -> None:
        """The closing message is the server's, so it is kept out of the model's reasoning."""
        if (reasoning or self._held) and (closing := self._closing_message):
            reasoning = self._held + reasoning
            if closing in reasoning:
                reasoning, self.budget_ended = reasoning.replace(closing, ""), True
            starts = range(max(0, len(reasoning) - len(closing)), len(reasoning) + 1)
            end = (
                len(reasoning)
                if answer
                else next(start for start in starts if closing.startswith(reasoning[start:]))
            )
            reasoning, self._held = reasoning[:end], reasoning[end:]
        self._show(reasoning, answer)

    def _show(self, reasoning: str, answer: str) -> None:
        self.reasoning += reasoning
        self.answer += answer
        for secret in self._secrets:
            reach = -(len(secret) + len(reasoning) + len(answer))
            if secret in self.answer[reach:] or secret in self.reasoning[reach:]:
                self.reasoning, self.answer = map(self._redact, (self.reasoning, self.answer))
                self._on_text(self, self.reasoning, self.answer, True)
                return
        self._on_text(self, reasoning, answer, False)

    def _redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        return text
