"""What an author meant to take out again: debugging aids, placeholders and commented-out code."""

import re
from collections.abc import Iterator

from goldgate.verify.rules.lexing import word
from goldgate.verify.rules.sources import Hit, SourceFile, matches, squeezed

_DEBUGGERS = [
    re.compile(pattern)
    for pattern in (
        word("breakpoint") + r"\(\)",
        r"\.set_trace\(",
        r"import (?:i?pdb|pudb|debugpy)\b",
        word("debugger") + r"(?=[ \t]{0,40}+[;\n}])",
        r"DEBUG ?= ?(?:True|true)",
        r"\.run\([^()]{0,200}debug=True",
        r"dbg!\(",
    )
]
_PRINTS = {
    "python": [re.compile(rf"{name}(?<![\w.]{name})(?<!def {name})\(") for name in ("print", "pprint", "ic")],
    "javascript": [re.compile(r"console\.(?:log|debug|trace|dir)\(")],
    "braces": [re.compile(r"System\.out\.println\("), re.compile(word("var_dump") + r"\(")],
}
_PRINTS_BY_TRADE = re.compile(
    r"(?:^|/)(?:bin|scripts?|tools?|examples?|bench\w*|cli|commands|docs?)[/.]|__main__"
)
_DEBUG_WORDS = re.compile(r"(?i)debug|\bhere\b|xxx|>>>|=\}")

_NOTES = [re.compile(word(note) + r"\b") for note in ("TODO", "FIXME", "XXX", "HACK")]
_STAND_INS = [
    re.compile(pattern)
    for pattern in (
        r"not (?:yet )?implemented",
        r"lorem ipsum",
        r"change_?me\b",
        r"your[_-][\w-]{1,30}[_-]here",
        r"in a real (?:implementation|app|system)",
        r"placeholder (?:implementation|logic|for now)",
        r"hard-?coded for now",
        r"implement (?:this|me|later)\b",
        r"\.\.\. ?(?:rest of|existing code)",
        r"todo(?:!\(|:)",
        r"unimplemented(?:!\(|:)",
    )
]
_STUBS = [
    re.compile(r"raise NotImplementedError"),
    re.compile(r'def (?<![^\n]def )[a-z]\w*+\([^()]{0,400}+\)[^:\n]{0,80}+:\s++(?:"~*+"\s++)?pass\b'),
]

_COMMENT = {
    "python": re.compile(r"#[ \t]?([^\n]*+)"),
    "other": re.compile(r"//[ \t]?([^\n]*+)|/\*(?!\*)([^*]{1,2000}+)\*/"),
}
_STATEMENT = re.compile(
    r"(?:(?:const|let|var) [\w{}\[\], ]+ = .+|[\w.\[\]\"']+ [-+*]?= (?!.*\b[a-z]+ [a-z]+ [a-z]+\b).+"
    r"|(?:await |return |raise |throw new |assert )?[\w.]+\(.*[)({,];?|(?:async )?(?:def|function"
    r"|class) \w+ ?[(:{].*"
    r"|(?:if|for|while) ?\(.*\) ?\{|(?:if|elif|while) .*[=<>(.].*:|for [\w, ]+ in \S+:"
    r"|import [\w.]+|from [\w.]+ import .+"
    r"|import .+ from ['\"].+|assert .+ (?:==|in|is) .+|return (?:[\w.]+(?: [-+*/] \S+)*);?)"
)


def find_debugging(source: SourceFile) -> Iterator[Hit]:
    if not source.is_code:
        return
    for found in matches(_DEBUGGERS, source.code):
        yield Hit(found.start(), 0.9, "a debugger or debug mode is left on", found[0])
    prints_by_trade = bool(_PRINTS_BY_TRADE.search(source.path)) or "__main__" in source.text
    for found in matches(_PRINTS[source.language], source.code):
        if source.is_changed(found.start()):
            call = source.text[found.start() : found.start() + 120].partition("\n")[0]
            probability = (
                0.85 if _DEBUG_WORDS.search(call) else 0.3 if prints_by_trade or "file=" in call else 0.6
            )
            yield Hit(found.start(), probability, "a print that may be for debugging", call)


def find_placeholders(source: SourceFile) -> Iterator[Hit]:
    if source.is_document or source.is_generated:
        return
    for found in matches(_NOTES, source.text):
        note = source.text[found.start() : found.start() + 80].partition("\n")[0]
        yield Hit(found.start(), 0.8, "a note marks unfinished work", note)
    if source.is_product_code:
        for found in matches(_STAND_INS, source.lowered):
            yield Hit(found.start(), 0.7, "a stand-in takes the place of real code or data", found[0])
        for found in matches(_STUBS, source.code):
            is_abstract = "abstract" in source.lowered[max(0, found.start() - 400) : found.start()]
            yield Hit(found.start(), 0.3 if is_abstract else 0.6, "a function is only a stub", found[0])


def find_dead_code(source: SourceFile) -> Iterator[Hit]:
    """One hit for each run of commented-out lines."""
    if not source.is_code:
        return
    last_end = -1
    for found in _COMMENT["python" if source.language == "python" else "other"].finditer(source.text):
        first = found[found.lastindex or 1][:400].strip().partition("\n")[0]
        if (
            _STATEMENT.fullmatch(first)
            and source.code[found.start()] == " "
            and source.is_changed(found.start())
        ):
            start = source.line_start(found.start())
            if not source.code[start : found.start()].strip():
                if start > last_end:
                    yield Hit(found.start(), 0.7, "code is commented out", squeezed(first))
                last_end = found.end() + 1
