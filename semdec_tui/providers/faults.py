"""What went wrong with a request, in plain words, and what to do next."""

import json
import math
import re
import time
from collections.abc import Iterable, Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from semdec_tui.text import one_line

_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded"
    r"|credit balance is too low|reached your specified( \w+)? API usage limits",
    re.IGNORECASE,
)
_DAILY = re.compile(r"per[ _-]?(day|month)|(daily|monthly) (\w+ )?(quota|limit)", re.IGNORECASE)
_RETRY_DELAY = re.compile(r'"retryDelay": "(\d{1,9}(?:\.\d+)?)s"')
_BAD_KEY = re.compile(r"invalid_api_key|api.key.(is )?(not valid|invalid)|valid api key", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|no endpoints found|(invalid|unknown|not a valid)[ _]model"
    r"|model\b.{0,80}\b(not found|not exist|decommissioned)",
    re.IGNORECASE,
)
_MODERATED = re.compile(r"moderat|flagged|content.filter|content.policy", re.IGNORECASE)
_POLICY_CODES = ("invalid_prompt", "bio_policy", "misalignment_policy_violation")
_TOO_LONG = re.compile(
    r"context_length_exceeded|exceed_context_size|prompt is too long|maximum context length",
    re.IGNORECASE,
)
_MASKED_KEY = re.compile(r"[\w-]*\*{4,}[\w-]+")
_LONGEST_WAIT = 600
# A shorter key, such as a local server's "none", is likely to be an ordinary word in an answer.
SHORTEST_SECRET = 8


class Remedy(Enum):
    RETRY = auto()
    SLOW_DOWN = auto()  # retry, and hold back the provider's other requests meanwhile
    WAIT = auto()  # the server is still loading its model, so this was no attempt
    RESEND = auto()  # at once, without something that transport had added
    GIVE_UP = auto()  # on this trial
    STOP_MODEL = auto()


class Fault(Exception):
    def __init__(
        self,
        cause: str,
        remedy: Remedy = Remedy.RETRY,
        *,
        detail: str = "",
        retry_after: float | None = None,
        rejected: str = "",
        unreachable: bool = False,
        billed: bool = True,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.detail = detail  # the server's own words, which may quote a key
        self.retry_after = retry_after
        self.rejected = rejected  # for a bad request: the text that may name a parameter
        self.unreachable = unreachable
        self.about_key = False  # another key may mend it
        self.billed = billed and not unreachable  # the model may have begun its work

    def describe(self, secrets: Iterable[str]) -> str:
        """One line that is safe to store and show."""
        detail = self.detail
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) > 2:
                detail = detail.replace(secret, "[redacted]")
        detail = _MASKED_KEY.sub("[redacted]", one_line(detail[:4000], 400))
        return f"{self.cause}: {detail}" if detail else self.cause


def server_fault(body: object, status: int = 0, headers: Mapping[str, str] | None = None) -> Fault:
    """The fault for an error status or, with no `status`, for an error inside a reply."""
    error, in_stream = _unwrap(body), not status
    detail = _message(error)
    code = error.get("code") if isinstance(error, dict) else None
    if not status and re.fullmatch(r"[45]\d\d", str(code)):
        status = int(str(code))
    kind = f"{code} {error.get('type')}" if isinstance(error, dict) else ""
    clues = f"{kind} {detail[:2000]}"
    particulars = json.dumps(error.get("details")) if isinstance(error, dict) else ""
    wait = _retry_after(headers or {})
    if wait is None and (delay := _RETRY_DELAY.search(particulars)):
        wait = float(delay[1])

    # Inside a stream, a refusal of the request itself has no status, and comes before any work.
    refuses_request = code in _POLICY_CODES or "invalid_request" in kind or _TOO_LONG.search(clues)
    billed = in_stream and not refuses_request

    def fault(cause: str, remedy: Remedy, rejected: str = "") -> Fault:
        cause += f" (HTTP {status})" if status else ""
        return Fault(
            cause, remedy, detail=detail, retry_after=wait, rejected=rejected, billed=billed
        )

    if status == 402 or _SPENT.search(clues):
        return fault("the account's credit or quota is spent", Remedy.STOP_MODEL)
    if status == 429 or "rate_limit" in kind:
        if _DAILY.search(f"{clues} {particulars}"):
            return fault("the day's quota is spent", Remedy.STOP_MODEL)
        if wait and wait > _LONGEST_WAIT:
            return fault(f"rate limited for the next {wait / 60:,.0f} minutes", Remedy.STOP_MODEL)
        return fault("rate limited", Remedy.SLOW_DOWN)
    if status == 503 and "loading model" in clues.lower():
        return fault("the server is loading its model", Remedy.WAIT)
    if status in (408, 409) or status >= 500:
        wait = wait and min(wait, _LONGEST_WAIT)
        return fault("the server had a fault", Remedy.RETRY)
    if code in _POLICY_CODES or (status in (0, 400, 403) and _MODERATED.search(clues)):
        return fault("the provider's filter blocked the prompt", Remedy.GIVE_UP)
    if _TOO_LONG.search(clues):
        return fault("the conversation does not fit in the model's context", Remedy.GIVE_UP)
    if status in (401, 403) or _BAD_KEY.search(clues):
        refusal = fault("the key was refused", Remedy.STOP_MODEL)
        refusal.about_key = True
        return refusal
    if status in (404, 405, 410) or _NO_MODEL.search(clues):
        return fault("the server has no such model or path", Remedy.STOP_MODEL)
    if 300 <= status < 400:
        return fault(
            "the server redirected the request: use its final URL",
            Remedy.STOP_MODEL,
        )
    if status or refuses_request:
        param = error.get("param") if isinstance(error, dict) else None
        return fault("the server refused the request", Remedy.GIVE_UP, str(param or detail))
    return fault("the server reported an error", Remedy.RETRY)


def _unwrap(body: object) -> object:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    return (body.get("error") or body) if isinstance(body, dict) else body


def _message(error: object) -> str:
    if isinstance(error, dict):
        message = error.get("message") or error.get("detail")
        if "loc" in error:  # a validation error, whose `input` would repeat the whole request
            return f"{error['loc']}: {error.get('msg')}"
        # OpenRouter's own message is only "Provider returned error".
        metadata = error.get("metadata")
        upstream = _message(metadata.get("raw")) if isinstance(metadata, dict) else ""
        own = _message(message) if message else json.dumps(error)
        return f"{own}: {upstream}" if upstream else own
    if isinstance(error, list):
        return "; ".join(map(_message, error))
    text = "" if error is None else str(error)
    if text.lstrip().startswith("<"):
        title = re.search(r"<title>([^<]*)<", text[:4000], re.IGNORECASE)
        return f"a web page{f' titled “{title[1]}”' if title else ''}"
    return text


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif "," in value:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        else:
            seconds = float(value)
    except ValueError:
        return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
