"""The forms in which texts are compared. The stored answer is never changed."""

import re
from typing import Any
from unicodedata import normalize

import msgspec

from goldgate.records.responses import as_text

_LOOK_ALIKES = str.maketrans("‘’ʼ“”„\xa0\u2009\u202f‐‑", "'''\"\"\"   --")
_HIDDEN = (
    "[\0\xad\u034f\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_JSON_ESCAPES = r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++'


def fold(text: str, case_sensitive: bool) -> str:
    """Equal for texts that differ in normal form and, unless `case_sensitive`, in case or typography."""
    if text.isascii():
        return text if case_sensitive else text.lower()
    if not case_sensitive:
        # Turkish İ folds to an i with a second dot.
        text = normalize("NFD", text).casefold().translate(_LOOK_ALIKES).replace("i\u0307", "i")
    return normalize("NFC", text)


def undisguised(text: str) -> str:
    """Without zero-width characters, and with full-width or styled letters as plain ones."""
    if text.isascii() and "\0" not in text:
        return text
    return normalize("NFKC", re.sub(_HIDDEN, "", text))


def searchable(answer: Any) -> str:
    """A text answer as it is; any other as JSON whose strings hold their own quotes and line breaks."""
    return answer if isinstance(answer, str) else unescaped(as_text(answer))


def as_written(answer: Any) -> str:
    """For `verbatim` checks: a text answer untouched, and any other as compact JSON."""
    return answer if isinstance(answer, str) else msgspec.json.encode(answer).decode()


def fold_verbatim(text: str, case_sensitive: bool) -> str:
    return text if case_sensitive else text.lower()


def unescaped(json_text: str) -> str:
    return re.sub(_JSON_ESCAPES, _decode_escapes, json_text) if "\\" in json_text else json_text


def _decode_escapes(found: re.Match[str]) -> str:
    try:
        return msgspec.json.decode(f'"{found[0]}"', type=str)
    except msgspec.DecodeError:  # half of a surrogate pair
        return found[0]
