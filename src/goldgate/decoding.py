"""Text from users' files: UTF-8, or else the encoding that chardet finds. The locale plays no part."""

import codecs
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from goldgate.errors import InputError, LoadError, Problem
from goldgate.limits import MAX_DOCUMENT_BYTES, MIB


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(read_whole(file, str(path)), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


def read_whole(file: BinaryIO, name: str) -> bytes:
    """The rest of a seekable file, unless it is beyond the limit."""
    start = file.tell()
    if file.seek(0, 2) > MAX_DOCUMENT_BYTES:
        limit = f"{MAX_DOCUMENT_BYTES // MIB} MiB"
        message = f"is over the limit of {limit} for a file that is read whole. Use JSON Lines in UTF-8."
        raise LoadError([Problem(name, None, message)])
    file.seek(start)
    return file.read()


def decode(data: bytes, name: str) -> str:
    return as_utf8(BytesIO(data), name)[0].read().decode()


def as_utf8(file: BinaryIO, name: str) -> tuple[BinaryIO, str | None]:
    """A seekable file as UTF-8, past any byte-order mark, and its own encoding unless that is Unicode."""
    if is_utf8(file):
        file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)
        return file, None
    data = read_whole(file, name)
    if (encoding := detect_encoding(data)) is None:
        raise LoadError([Problem(name, None, "is not text in a known encoding. Save the file as UTF-8.")])
    try:
        return BytesIO(data.decode(encoding).encode()), None if encoding.lower()[:3] == "utf" else encoding
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        message = f"the byte 0x{error.object[error.start]:02X} is not valid text. Save the file as UTF-8."
        raise LoadError([Problem(name, before.count("\n") + 1, message)]) from error


def is_utf8(file: BinaryIO) -> bool:
    """Such a file needs no guess, so it can be streamed and chardet need not be imported. Rewinds it."""
    try:
        for _ in codecs.iterdecode(iter(lambda: file.read(MIB), b""), "utf-8"):
            pass
        file.seek(0)
        # Zero bytes are valid UTF-8, but no text starts with them.
        return b"\0" not in file.read(4)
    except UnicodeDecodeError:
        return False
    finally:
        file.seek(0)


def detect_encoding(data: bytes) -> str | None:
    """For bytes that are not UTF-8. None when they are no text at all."""
    import chardet

    return chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=["utf-8"],
    )["encoding"]
