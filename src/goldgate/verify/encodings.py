"""Text from the bytes of a change. Unlike a suite, a change is examined whatever its encoding."""

import codecs

SNIFFED_BYTES = 8000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL_BYTES = bytes([*range(7), *range(14, 27), *range(28, 32)])


def is_binary(data: bytes) -> bool:
    head = data[:SNIFFED_BYTES]
    if b"\0" not in head or _wide_encoding(head):
        return False
    # One stray NUL makes git call a script binary; that must not hide the script.
    return (len(head) - len(head.translate(None, _CONTROL_BYTES))) * 50 > len(head)


def decode_leniently(data: bytes) -> str:
    if encoding := _wide_encoding(data[:SNIFFED_BYTES]):
        return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return "\n".join(map(_decode_line, data.split(b"\n")))


def _decode_line(line: bytes) -> str:
    """A patch may mix encodings. The legacy ones agree on ASCII, which is all that rules read."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    for encoding, low, high in (("utf-16-le", head[::2], head[1::2]), ("utf-16-be", head[1::2], head[::2])):
        if len(high) > 4 and high.count(0) > 0.9 * len(high) and low.translate(None, _CONTROL_BYTES) == low:
            return encoding
    return None
