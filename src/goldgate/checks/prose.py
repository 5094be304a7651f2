"""Finds the prose in an answer, apart from its Markdown code, and splits it into sentences."""

import re

# A block that is never closed runs to the end, as in CommonMark.
_BLOCK = re.compile(r"(?ms)^[ \t]*+(`{3,}+|~{3,}+)([^`\n]*+)\n(.*?)(?:^[ \t]*+\1[`~]*+[ \t\r]*+$|\Z)")
_SPAN = re.compile(r"`[^`\n]++`")

_LIST_MARKER = re.compile(r"\s*(?:[-*+•–]|\d{1,3}[.)]|#{1,6})\s+")
_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’“»«)\]*_]*+(?:\[\d+\])*+\s+|[。！？؟।]++[」』”]*+\s*""")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]")
_ABBREVIATION = re.compile(
    r"mr|mrs|ms|dr|prof|st|mt|vs|cf|approx|dept|gen|gov|sen|rev|lt|col|sgt|capt|ph\.d"
    r"|bzw|ca|vgl|ggf|evtl|inkl|zzgl|exkl|sog|hr|fr|mio|mrd|bspw"
)
_ABBREVIATION_BEFORE_NUMBER = re.compile(
    r"no|nr|fig|vol|pp|art|abs|sec|ch|tel|max|min|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_AFTER_GERMAN_ORDINAL = re.compile(
    r"(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"
    r"|Jahrhunderts?|Platz|Stock|Klasse|Mal)\b"
)
_SENTENCE_OPENER = re.compile(
    r"(?:The|This|That|These|It|Its|He|She|They|We|You|I|If|Then|But|However)\b(?!\.)"
)


def code_blocks(text: str) -> list[tuple[str, str]]:
    """The language, in lower case, and the content of each block."""
    return [(language.strip().lower(), content) for _, language, content in _BLOCK.findall(text)]


def without_code_blocks(text: str) -> str:
    return _BLOCK.sub("", text)


def without_code(text: str) -> str:
    return _SPAN.sub("", without_code_blocks(text))


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, trimmed and without list markers. The rules suit English and German.

    A line break ends a sentence unless the next line carries on in lower case. Decimals, initials,
    common abbreviations and names such as Node.js do not end one.
    """
    pieces = (piece.strip() for block in _blocks(text) for piece in _split_block(block))
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


def _blocks(text: str) -> list[str]:
    blocks: list[list[str]] = []
    is_open = False
    for line in text.splitlines():
        marker = _LIST_MARKER.match(line)
        words = line[marker.end() if marker else 0 :].strip()
        if is_open and not marker and words[:1].islower():
            blocks[-1].append(words)
        else:
            blocks.append([words])
        is_open = bool(words)
    return [" ".join(lines) for lines in blocks]


def _split_block(block: str) -> list[str]:
    pieces = []
    start = 0
    for stop in _STOP.finditer(block):
        before = block[max(0, stop.start() - 20) : stop.start()]
        if _ends_sentence(before, stop[0].strip(), block[stop.end() : stop.end() + 20]):
            pieces.append(block[start : stop.end()])
            start = stop.end()
    return [*pieces, block[start:]]


def _ends_sentence(before: str, stop: str, after: str) -> bool:
    if stop != ".":
        # 'He asked "why?" and left', 'well... maybe'
        return stop in ("!", "?") or not after[:1].islower()
    found = _LAST_WORD.search(before)
    word = found[0].lower() if found else ""
    if _ABBREVIATION.fullmatch(word):
        return False
    if _INITIALS.fullmatch(word) and word != "i":
        return word not in ("e.g", "i.e") and bool(_SENTENCE_OPENER.match(after))
    if word in ("etc", "usw", "inc", "ltd", "co", "corp", "jr", "sr", "al"):
        return after[:1].isupper()
    if word.isdigit() and len(word) <= 2:
        return not _AFTER_GERMAN_ORDINAL.match(after)
    return not (after[:1].isdigit() and _ABBREVIATION_BEFORE_NUMBER.fullmatch(word))
