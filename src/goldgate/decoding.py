"""Text from users' files. The encoding comes from the bytes, never from the locale."""

import codecs
from pathlib import Path

from goldgate.errors import InputError, LoadError, Problem


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


def decode(data: bytes, name: str) -> str:
    for mark, encoding in ((codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"), (b"", "utf-8-sig")):
        if data.startswith(mark):
            try:
                return data.decode(encoding)
            except UnicodeDecodeError as error:
                line = data.count(b"\n", 0, error.start) + 1
                raise LoadError([Problem(name, line, "is not valid text. Save it as UTF-8.")]) from error
    raise AssertionError
