"""How a request ended."""

from enum import StrEnum

_COMPLETE = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "completed", "complete"}
_CUT_OFF = {"length", "max_tokens", "model_length", "max_output_tokens", "token_limit"}


class Status(StrEnum):
    DONE = "done"
    CUT_OFF = "cut_off"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @classmethod
    def after(cls, finish_reason: str) -> "Status":
        """Only a known good reason makes a reply the model's whole answer."""
        reason = finish_reason.lower().rpartition(".")[2]  # as an SDK prints FinishReason.STOP
        if reason in _COMPLETE:
            return cls.DONE
        return cls.CUT_OFF if reason in _CUT_OFF else cls.FAILED
