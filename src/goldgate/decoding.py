"""Text from users' files. The encoding comes from the bytes, never from the locale."""

import codecs
import re
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from goldgate.errors import InputError, LoadError, Problem
from goldgate.limits import MAX_DOCUMENT_BYTES, MIB

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Nearly any bytes decode as Windows-1252. Long runs of high bytes are another script's code page, and
# encoded surrogates, 0xFF and control codes are damage.
_NOT_WESTERN = rb"[\x80-\xff]{5}|[\xc0-\xfe]{4}|\xed[\xa0-\xbf][\x80-\xbf]|[\x00-\x08\xff]"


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
    """Reads UTF-8, UTF-16, UTF-32 or Windows-1252, and drops a byte-order mark."""
    encoding = _evident_encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and (text := _as_windows_1252(data)) is not None:
            return text
        before = error.object[: error.start].decode(error.encoding, "replace")
        message = f"the byte 0x{error.object[error.start]:02X} is not valid text. Save the file as UTF-8."
        raise LoadError([Problem(name, before.count("\n") + 1, message)]) from error


def as_utf8(file: BinaryIO, name: str) -> BinaryIO:
    """A seekable file as UTF-8, positioned after any byte-order mark. UTF-8 is never held in memory."""
    head = file.read(64)
    file.seek(0)
    if _evident_encoding(head) in (None, "utf-8-sig") and _is_utf8(file):
        file.seek(len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0)
        return file
    file.seek(0)
    return BytesIO(decode(read_whole(file, name), name).encode())


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark shows in the zero halves of its first characters.
    if data[1:4:2] == b"\0\0" and data[0]:
        return "utf-16-le"
    if data[0:4:2] == b"\0\0" and data[1]:
        return "utf-16-be"
    return None


def _is_utf8(file: BinaryIO) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while block := file.read(MIB):
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _as_windows_1252(data: bytes) -> str | None:
    is_partly_utf8 = not data.decode("utf-8", "ignore").isascii()
    if is_partly_utf8 or re.search(_NOT_WESTERN, data):
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None
