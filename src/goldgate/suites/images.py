"""A case's pictures, from files beside the suite or from data URLs."""

import binascii
import re
from pathlib import Path
from typing import Any

from goldgate.limits import MAX_LINE_BYTES, MIB
from goldgate.phrasing import quote
from goldgate.records.cases import Image
from goldgate.suites.checks import CaseError

_SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF....WEBP",
}


def load_image(source: Any, folder: Path | None) -> Image:
    """`folder` is None where no file may be read."""
    if not isinstance(source, str | Path):
        raise CaseError('"images" must list file paths or data URLs.')
    text = str(source)
    data = _from_data_url(text) if text.startswith("data:") else _from_file(text, folder)
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, data):
            return Image(media_type, binascii.b2a_base64(data, newline=False).decode())
    raise CaseError(f"the image {quote(text, 60)} is not a PNG, JPEG, GIF or WebP picture.")


def _from_data_url(url: str) -> bytes:
    try:
        return binascii.a2b_base64("".join(url.partition(";base64,")[2].split()), strict_mode=True)
    except ValueError as error:
        raise CaseError(f"the image {quote(url, 60)} is not valid base64.") from error


def _from_file(name: str, folder: Path | None) -> bytes:
    if folder is None:
        raise CaseError(f"the image {quote(name)} must be a data URL here: no file is read.")
    if name.startswith(("http://", "https://")):
        raise CaseError(
            f"the image {quote(name)} is not fetched. Save it beside the suite and give its path."
        )
    try:
        with (folder / name.replace("\\", "/")).open("rb") as file:
            data = file.read(MAX_LINE_BYTES + 1)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise CaseError(
            f"the image {quote(name)} cannot be read: {why}. Paths start at the suite."
        ) from error
    if len(data) > MAX_LINE_BYTES:
        raise CaseError(f"the image {quote(name)} is over the limit of {MAX_LINE_BYTES // MIB} MiB.")
    return data
