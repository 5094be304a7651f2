"""Joins the pieces of a stream into whole tool calls and blocks.

Numbers alone do not say which pieces belong together. Some servers put every call at index 0, some count up
with each piece, and some give no ids, one id to all, or a new one each time. So the content decides too.
"""

from collections.abc import Iterable
from typing import Any

from goldgate.records.responses import as_text
from goldgate.targets.http import parse_json

_Piece = dict[str, Any]
_TEXTS = ("text", "thinking", "summary", "signature")


def join_pieces(pieces: Iterable[_Piece]) -> list[_Piece]:
    """A piece may have an `index`, `id` and `type`; that of a call also a `name` and `arguments` as text."""
    wholes: list[_Piece] = []
    for piece in pieces:
        whole = _nearest(piece, wholes)
        if whole is None or _is_another(piece, whole):
            wholes.append(whole := {})
        elif _opens_more_arguments(piece, whole):
            is_same_place = not _differ(piece, whole, "index")
            wholes.append(whole := {"name": whole.get("name")} if is_same_place else {})
        _extend(whole, piece)
    for whole in wholes:
        if "arguments" in whole:
            whole["arguments"] = _arguments(whole)
    return wholes


def join_chat_calls(pieces: Iterable[_Piece]) -> list[_Piece]:
    """For `tool_calls` in the form of Chat Completions."""
    calls = join_pieces(piece | (piece.get("function") or {}) | {"type": "function"} for piece in pieces)
    for call in calls:
        call.pop("index", None)
        call["function"] = {"name": call.pop("name", None) or None, "arguments": call.pop("arguments", "")}
    return calls


def _nearest(piece: _Piece, wholes: list[_Piece]) -> _Piece | None:
    """The newest whole with the piece's id and index, else with its id, else its index, else any."""
    return max(
        reversed(wholes), key=lambda w: (_agree(piece, w, "id"), _agree(piece, w, "index")), default=None
    )


def _is_another(piece: _Piece, whole: _Piece) -> bool:
    other_id, other_index = _differ(piece, whole, "id"), _differ(piece, whole, "index")
    if _differ(piece, whole, "type") or (piece.get("data") and whole.get("data")):
        return True
    if not piece.get("name"):
        if piece.get("arguments"):
            return other_id and other_index and not _is_open(whole)
        return other_id or (other_index and not _is_open(whole))
    if _differ(piece, whole, "name"):
        is_rest_of_name = whole.get("id") and not (other_id or other_index or whole.get("arguments"))
        return not is_rest_of_name
    if _agree(piece, whole, "id"):
        return other_index and _is_json(_arguments(whole))
    return (other_id or other_index) and (not _is_open(whole) or _may_begin(piece))


def _opens_more_arguments(piece: _Piece, whole: _Piece) -> bool:
    """A second JSON object is a second call, unless the same call sends its arguments over again."""
    text = as_text(piece.get("arguments")).strip()
    if not text.startswith("{") or not _is_json(so_far := _arguments(whole)):
        return False
    is_same_call = whole.get("id") and not _differ(piece, whole, "id")
    return not (is_same_call and (so_far.strip() == "{}" or so_far.strip() == text))


def _extend(whole: _Piece, piece: _Piece) -> None:
    for field, value in piece.items():
        if field == "arguments":
            whole.setdefault(field, []).extend(filter(None, [as_text(value)]))
        elif field == "name" and _differ(piece, whole, field):
            whole[field] += value
        elif field in _TEXTS and isinstance(value, str):
            whole[field] = (whole.get(field) or "") + value
        elif whole.get(field) in (None, ""):
            whole[field] = value


def _arguments(whole: _Piece) -> str:
    parts: list[str] = whole.get("arguments", [])
    text = "".join(parts)
    if len(parts) < 2 or _is_json(text):
        return text
    # Some servers open with an empty object, and some send all that they have so far, or at the end.
    if parts[0].strip() == "{}":
        return _arguments({"arguments": parts[1:]})
    *earlier, last = parts
    return last if last.startswith("".join(earlier)) or all(map(last.startswith, earlier)) else text


def _is_open(whole: _Piece) -> bool:
    """Its arguments have begun and not ended."""
    return bool(whole.get("arguments")) and not _is_json(_arguments(whole))


def _may_begin(piece: _Piece) -> bool:
    return as_text(piece.get("arguments")).lstrip()[:1] in ("", "{")


def _is_json(text: str) -> bool:
    try:
        parse_json(text)
    except ValueError:
        return False
    return True


def _agree(piece: _Piece, whole: _Piece, field: str) -> bool:
    return piece.get(field) not in (None, "") and piece[field] == whole.get(field)


def _differ(piece: _Piece, whole: _Piece, field: str) -> bool:
    values = (piece.get(field), whole.get(field))
    return None not in values and "" not in values and values[0] != values[1]
