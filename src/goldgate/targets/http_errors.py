"""Categorises a failed HTTP call: by the body first, since providers reuse statuses, then by status."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from goldgate.network import parse_retry_after
from goldgate.phrasing import one_line, shorten
from goldgate.records.responses import Response, as_text
from goldgate.records.results import ErrorCategory
from goldgate.targets.base import TargetError
from goldgate.targets.http import ServerReply, parse_json
from goldgate.targets.pacing.quota import Quota, parse_duration, read_quotas, report_quotas

_CODES: dict[ErrorCategory, set[str]] = {
    "billing": {
        "billing_error",
        "billing_hard_limit_reached",
        "billing_not_active",
        "credit_balance_exhausted",
        "enforced_spend_limit_reached",
        "insufficient_quota",
        "organization_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
        "project_spend_limit_exceeded",
    },
    "blocked": {
        "bio_policy",
        "content_filter",
        "content_policy_violation",
        "cyber_policy",
        "image_content_policy_violation",
        "misalignment_policy_violation",
        "responsibleaipolicyviolation",
    },
    "authentication": {
        "api_key_invalid",
        "authentication_error",
        "invalid_api_key",
        "permission_denied",
        "permission_error",
        "unauthenticated",
    },
    "rate_limit": {"rate_limit_error", "rate_limit_exceeded", "resource_exhausted"},
    "timeout": {"deadline_exceeded", "timeout_error"},
    "transport": {"api_error", "overloaded_error", "unavailable"},
}
_STATUSES: dict[int, ErrorCategory] = {
    401: "authentication",
    402: "billing",
    403: "authentication",
    407: "authentication",
    408: "timeout",
    409: "transport",
    424: "transport",  # Bedrock's ModelErrorException
    429: "rate_limit",
    504: "timeout",
}
_OUT_OF_MONEY = re.compile(
    r"API usage limits|credit balance is too low|prepayment credits|insufficient quota"
    r"|quota (is |has been )?exhausted|exceeded your current quota",
    re.IGNORECASE,
)
_FLAGGED = re.compile(r"requires moderation|was flagged|flagged as potentially violating", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|too long|too many tokens|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_BAD_SETTING = re.compile(
    r"(unsupported|unknown|unrecognized)[ _](parameter|value|request argument|name|field|model)"
    r"|extra inputs are not permitted|model_not_found|not a valid model|invalid model|deploymentnotfound"
    r"|model identifier is invalid|on-demand throughput isn.t supported",
    re.IGNORECASE,
)
_MESSAGE_KEYS = ("error", "message", "Message", "detail")
_WAIT_IN_WORDS = re.compile(r"(try again|retry) (in|after) (?=\d)", re.IGNORECASE)
_DAILY = re.compile(r"per[ _-]?day|daily (quota|limit|rate)", re.IGNORECASE)
_PER_MINUTE = re.compile(r"per[ _-]?(min|sec)", re.IGNORECASE)
_AN_HOUR_S = 3600
_NO_IMAGES = re.compile(r"image input|image_url|multimodal|support (images|vision)", re.IGNORECASE)


def reply_error(reply: ServerReply, sent_settings: Collection[str] = ()) -> TargetError:
    """For a reply whose status is not 2xx. A 400 that names one of `sent_settings` would meet every case."""
    try:
        body = parse_json(reply.body)
    except ValueError:
        body = " ".join(re.sub(r"<[^<>]*>", " ", reply.text).split())
    return body_error(body, reply.status, reply.headers, sent_settings)


def body_error(
    body: Any,
    status: int = 200,
    headers: Mapping[str, str] | None = None,
    sent_settings: Collection[str] = (),
    otherwise: ErrorCategory = "transport",
) -> TargetError:
    """`otherwise` is the category of an error inside a 200 that says nothing of its kind."""
    headers = headers or {}
    error = _error_part(body)
    codes = {code.lower() for code in _values_of(error, ("code", "type", "status", "reason", "error_code"))}
    message = _message(error)
    heading = f"HTTP {status}" if status >= 300 else f"an error inside HTTP {status}"
    if status < 300:
        status = next((int(code) for code in sorted(codes) if re.fullmatch(r"[45]\d\d", code)), status)
    delay_s = _retry_delay_s(headers, error, message)
    passed_on = _headers_in(error)
    report_quotas(passed_on)
    passes = _quota_passes(error, message, delay_s, read_quotas({**headers, **passed_on}))
    category = _category_by_body(codes, message, status, passes) or _category_by_status(status, otherwise)
    if category == "rate_limit" and passes is False:
        category = "billing"
    retryable = (
        category in ("rate_limit", "timeout", "transport") and headers.get("x-should-retry") != "false"
    )
    evidence = " ".join((message, *codes, *_values_of(error, ("param",))))
    return TargetError(
        category,
        f"{heading}: {one_line(shorten(message, 500)) or 'no explanation was given'}",
        retryable=retryable or (category == "schema" and headers.get("x-should-retry") == "true"),
        retry_after_s=delay_s,
        stops_run=category == "schema" and _meets_every_case(status, evidence, sent_settings),
        response=Response(refused=True) if category == "blocked" else None,
    )


def _category_by_body(
    codes: set[str], message: str, status: int, passes: bool | None
) -> ErrorCategory | None:
    for category in ("billing", "blocked"):
        if codes & _CODES[category]:
            return category
    # Gemini calls its per-minute limit a quota, and OpenRouter's 402 may pass: both then say so.
    if status == 402 or _OUT_OF_MONEY.search(message):
        return "rate_limit" if passes and status != 400 else "billing"
    # Whatever else its message mentions, such as the name of a model.
    if status == 429 or codes & _CODES["rate_limit"]:
        return "rate_limit"
    if _FLAGGED.search(message):
        return "blocked"
    if _NO_IMAGES.search(message) or "exceed_context_size_error" in codes:
        return "schema"
    if status < 300 and codes & {"invalid_request_error", "invalid_prompt", "context_length_exceeded"}:
        return "schema"
    return next((category for category, known in _CODES.items() if codes & known), None)


def _category_by_status(status: int, otherwise: ErrorCategory) -> ErrorCategory:
    if status < 300:
        return otherwise
    return _STATUSES.get(status, "transport" if status >= 500 else "schema")


def _meets_every_case(status: int, evidence: str, sent_settings: Collection[str]) -> bool:
    if _TOO_LONG.search(evidence) or _NO_IMAGES.search(evidence):
        return False
    if status in (404, 405, 415) or _BAD_SETTING.search(evidence):
        return True
    return any(re.search(rf"\b{re.escape(name)}\b", evidence) for name in sent_settings)


def _error_part(body: Any) -> Any:
    if isinstance(body, list) and len(body) == 1:
        body = body[0]
    return body["error"] if isinstance(body, dict) and isinstance(body.get("error"), dict) else body


def _message(error: Any) -> str:
    if not isinstance(error, dict):
        return as_text(error)
    texts = [error[key] for key in _MESSAGE_KEYS if isinstance(error.get(key), str)]
    return ": ".join(filter(None, (*texts, _upstream_message(error)))) or as_text(error)


def _upstream_message(error: dict[str, Any]) -> str:
    """OpenRouter says only "Provider returned error", and passes on the provider's body as text."""
    raw = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
    try:
        return _message(_error_part(parse_json(raw) if isinstance(raw, str) else raw))
    except ValueError:
        return as_text(raw)


def _values_of(error: Any, keys: Collection[str], depth: int = 3) -> Iterator[str]:
    """The scalars under any of `keys`, in the error or in its details."""
    if not depth:
        return
    if isinstance(error, list):
        for item in error:
            yield from _values_of(item, keys, depth - 1)
    elif isinstance(error, dict):
        for key, value in error.items():
            if key in keys and isinstance(value, str | int):
                yield str(value)
            elif key in ("details", "innererror", "metadata", "violations"):
                yield from _values_of(value, keys, depth - 1)


def _retry_delay_s(headers: Mapping[str, str], error: Any, message: str) -> float | None:
    """The most exact of the ways in which a wait is asked for."""
    said = _WAIT_IN_WORDS.search(message)
    waits = (
        parse_retry_after(headers.get("retry-after-ms", ""), unit_s=0.001),
        parse_retry_after(headers.get("Retry-After", "").removesuffix("s")),
        parse_duration(next(_values_of(error, ("retryDelay",)), "")),
        parse_duration(message[said.end() :]) if said else None,
    )
    return next((seconds for seconds in waits if seconds is not None), None)


def _headers_in(error: Any) -> dict[str, str]:
    """OpenRouter may put them in the body."""
    metadata = error.get("metadata") if isinstance(error, dict) else None
    headers = metadata.get("headers") if isinstance(metadata, dict) else None
    return headers if isinstance(headers, dict) else {}


def _quota_passes(error: Any, message: str, delay_s: float | None, quotas: list[Quota]) -> bool | None:
    """Whether a limit that was met lifts soon enough to wait for. None if the reply does not say."""
    # Gemini words both kinds alike, and gives a day's quota a delay of seconds too.
    if names := " ".join(_values_of(error, ("quotaId",), depth=5)):
        return not _DAILY.search(names)
    if delay_s is not None:
        # A day's quota that refills as it goes soon has room for one call, and never for a run.
        return not _DAILY.search(message)
    resets = [quota.reset_s for quota in quotas if quota.reset_s and quota.remaining == 0]
    if _DAILY.search(message) or max(resets, default=0) > _AN_HOUR_S:
        return False
    return True if resets or _PER_MINUTE.search(message) else None
