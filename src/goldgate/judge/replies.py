"""Reads a chat model's verdict: from one field of one JSON object, or not at all."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import exp
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from goldgate.phrasing import quote

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_VERDICT_OPENS = re.compile(r'[{,]\s*"verdict"\s*:\s*"?')


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    reason: Annotated[str, Meta(pattern=r"\S")]
    verdict: str
    confidence: Annotated[float, Meta(ge=0, le=1)] = 1.0


def reply_schema(verdicts: Collection[str]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {
            "reason": {"type": "string"},
            "verdict": {"type": "string", "enum": list(verdicts)},
            "confidence": {"type": "number"},
        },
        "required": ["reason", "verdict", "confidence"],
        "additionalProperties": False,
    }


class _Token(Struct, frozen=True):
    token: str
    logprob: float
    top: dict[str, float] | None = None


def read_reply(text: str, verdicts: Collection[str], subject: str) -> Reply:
    """Raises ValueError, saying what is wrong. Nothing is ever searched for inside prose."""
    text = text.strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    try:
        fields = json.loads(text, object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, RecursionError):
        raise ValueError("it is not one JSON object") from None
    if isinstance(fields, dict) and type(fields.get("verdict")) is int:
        fields["verdict"] = str(fields["verdict"])
    reply = msgspec.convert(fields, Reply)
    # JSON escapes can spell half a character, which no run file could hold.
    reason = reply.reason.encode(errors="replace").decode()
    matches = [verdict for verdict in verdicts if verdict.casefold() == reply.verdict.strip().casefold()]
    if reply.verdict not in verdicts and len(matches) != 1:
        raise ValueError(f"the verdict is not one of {', '.join(map(quote, verdicts))}")
    if "".join(text.split()) in "".join(subject.split()):
        raise ValueError("it is a copy of a verdict inside the text being judged")
    return Reply(reason, reply.verdict if reply.verdict in verdicts else matches[0], reply.confidence)


def verdict_chances(
    logprobs: Sequence[Mapping[str, Any]], verdicts: Collection[str], given: str
) -> dict[str, float] | None:
    """Each verdict's probability at the token where the model chose. None if that token does not tell."""
    try:
        tokens = msgspec.convert(logprobs, list[_Token])
    except msgspec.ValidationError:
        return None
    openings = list(_VERDICT_OPENS.finditer("".join(token.token for token in tokens)))
    if not openings:
        return None
    # Any reasoning comes first, so the last opening is the reply's own.
    offset = openings[-1].end()
    for token in tokens:
        if offset < len(token.token):
            chances = _chances_at(token, offset, verdicts)
            return chances if given in chances else None
        offset -= len(token.token)
    return None


def _chances_at(token: _Token, offset: int, verdicts: Collection[str]) -> dict[str, float]:
    lead = token.token[:offset]
    mass: defaultdict[str, float] = defaultdict(float)
    for text, logprob in {**(token.top or {}), token.token: token.logprob}.items():
        start = text[offset:].casefold()
        if not (start and text.startswith(lead)):
            continue
        begun = [v for v in verdicts if f'{v}"'.casefold().startswith(start[: len(v) + 1])]
        if len(begun) > 1:
            return {}
        if begun:
            mass[begun[0]] += exp(min(logprob, 0.0))
    total = sum(mass.values())
    # Without the alternatives, the chosen token would always look certain.
    if not total or not token.top:
        return {}
    return {verdict: share / total for verdict, share in mass.items()}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("it gives a key twice")
    return fields
