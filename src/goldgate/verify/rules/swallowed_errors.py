"""Handlers that discard an error. Ignoring one narrow, expected error is an idiom, and does not fire."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from goldgate.verify.rules.lexing import REACH, word
from goldgate.verify.rules.sources import FileEdit, Hit, Signal, SourceFile, introduced, squeezed, take

EXCEPT = re.compile(word("except") + r"(?!\w)\*?([\w\s.,()]{0,400}+):")
_SUPPRESS = re.compile(word("suppress") + r"\(([\w\s.,]{1,400}+)\)")
_EVERYTHING = re.compile(r"(?<![\w.])(?:Exception|BaseException|Throwable)\b|^\s*$")
_WHOLE_LIBRARY = re.compile(
    r"\.Error\b|\b(?:RequestException|(?:Runtime|Database|SQLAlchemy|API|Api|HTTP|CalledProcess"
    r"|Assertion)Error)\b"
)
_NOTHING = r'(?:None|null|undefined|void0|\[\]|\{\}|\(\)|""|0|0\.0|-1|(?:dict|list|set)\(\))'
_IGNORES = re.compile(r'(?:pass|\.\.\.|continue|break|"~*"|void\w+|_=\w+|del\w+)*')
_FALLS_BACK = re.compile(rf"(?:pass)?(?:return(?:{_NOTHING}|False|True)?|[\w.]+={_NOTHING})")
_WRITES = re.compile(
    r"\b(?:write|save|commit|dump|execute|charge|upload|publish|post|insert|send_e?mail)\w*\("
)
_REPORTS = re.compile(r"\braise\b|\.(?:exception|error|warning)\(")
_HARMLESS = re.compile(
    r"\s*+(?:(?:from|import) [^\n]*+\s*+"
    r"|(?:await )?[\w.?]{0,80}(?:close|destroy|cancel|abort|kill|unlink)\w*+\([^\n]*+\s*+)++"
)
_PROBES = re.compile(r"\b(?:require|import|URL|RegExp|decodeURI\w*|l?stat\w*|access\w*|resolve)\(")

_CATCH = re.compile(
    r"catch(?<![\w.$]catch)\s{0,40}+(?:\(([^()]{0,200}+)\))?\s{0,40}+\{([^{}]{0,600}+(?:\{\})?;?\s*+)\}"
)
_EMPTY_FUNCTION = (
    r"\s{0,80}+(?:async )?(?:noop|_\.noop|(?:\([\w: ]{0,40}\)|\w{1,40}+) ?=>\s{0,80}+"
    r"(?:\{\s{0,600}+(?:return(?: null)?;?\s{0,80}+)?\}|null|undefined|void 0|\[\]|\(\{\}\))"
    r"|function ?\w{0,40}+ ?\(\w{0,40}\) ?\{\s{0,600}+\})\s{0,80}+\)"
)
_EMPTY_CALLBACKS = (
    re.compile(rf"\.catch\({_EMPTY_FUNCTION}"),
    re.compile(rf'\.on\("~~~~~",{_EMPTY_FUNCTION}'),
)
_LAST_RESORT = re.compile(rf'process\.on\("~{{17,18}}",{_EMPTY_FUNCTION}')
_RETURN_IN_FINALLY = re.compile(r"finally:[ \t]*+\n\s{1,200}+return\b")
_PREDICATE = re.compile(r"_*(?:is|has|can|supports)_")
_EXCUSES = re.compile(r"(?i)todo|fixme|for now|later|swallow|(?:never|n't|not) happen|n't care|make .* pass")
_SAYS_NOTHING = re.compile(r"(?i)ignor\w+|errors?|exceptions?|failures?|silently|just|any|all|continue|here")
_GO_CHECK = re.compile(r"err != nil \{\s{0,600}+\}")


def find_swallowed_errors(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    yield from introduced(edits, _discarding_handlers)
    for before, after in edits:
        if before.text and after.language == "python" and after.is_product_code:
            yield from _silenced_handlers(before, after)


def _silenced_handlers(before: SourceFile, after: SourceFile) -> Iterator[Signal]:
    """Even a narrow error matters if its handler raised or logged it until now."""
    quiet = after.hits(_discarding_handlers)
    if not quiet:
        return
    were_quiet = Counter(hit.identity for hit in before.hits(_discarding_handlers))
    fell_silent = _loud_handlers(before) - _loud_handlers(after)
    for hit in quiet:
        if not take(were_quiet, hit.identity) and take(fell_silent, hit.identity):
            reason = "an error that was raised or logged is now discarded"
            yield Signal(after.path, after.line_number(hit.offset), 0.7, reason)


def _loud_handlers(source: SourceFile) -> Counter[str]:
    return Counter(
        squeezed(_caught_by(clause))
        for clause in EXCEPT.finditer(source.code)
        if _REPORTS.search(source.code, *handler_body(source, clause))
    )


def _caught_by(clause: re.Match[str]) -> str:
    return re.sub(r"\bas \w+", "", clause[1])


def _discarding_handlers(source: SourceFile) -> Iterator[Hit]:
    if not source.is_product_code:
        return
    if source.language == "python":
        yield from _except_clauses(source)
        yield from _suppressions(source)
        for found in _RETURN_IN_FINALLY.finditer(source.code):
            yield Hit(found.start(), 0.7, "a return in `finally` discards any error", "finally")
    else:
        yield from _catch_blocks(source)
        yield from _empty_callbacks(source)


def handler_body(source: SourceFile, clause: re.Match[str]) -> tuple[int, int]:
    """The span of what an `except` clause runs."""
    indent = clause.start() - source.line_start(clause.start())
    rest = source.code[clause.end() : clause.end() + REACH]
    end = re.search(rf"\n[ \t]{{0,{min(indent, 200)}}}\S", rest)
    return clause.end(), clause.end() + (end.start() if end else len(rest))


def guarded_code(source: SourceFile, handler: int) -> str:
    """What the `try` before a handler holds."""
    start = max(0, handler - REACH)
    opening = max(source.code.rfind(spelling, start, handler) for spelling in ("try:", "try {", "try{"))
    return source.code[opening + 4 : handler].strip("{} \n\t") if opening >= 0 else ""


def _except_clauses(source: SourceFile) -> Iterator[Hit]:
    for clause in EXCEPT.finditer(source.code):
        start, end = handler_body(source, clause)
        body = squeezed(source.code[start:end])
        ignores = bool(body and _IGNORES.fullmatch(body))
        if not ignores and not _FALLS_BACK.fullmatch(body):
            continue
        caught = _caught_by(clause)
        guarded = guarded_code(source, clause.start())
        if _EVERYTHING.search(caught):
            answers_no = body == "returnFalse" and _is_in_predicate(source, clause.start())
            is_idiom = caught.strip() and (answers_no or _HARMLESS.fullmatch(guarded))
            probability = 0.4 if is_idiom else 0.9 if ignores else 0.65
            yield Hit(
                clause.start(), probability, "every error is caught and discarded", f"everything {ignores}"
            )
        elif ignores:
            explained = "#" in source.text[start : start + len(source.code[start:end].rstrip())]
            matters = body != "continue" and (_WHOLE_LIBRARY.search(caught) or _WRITES.search(guarded))
            probability = 0.6 if matters and not explained else 0.3
            yield Hit(clause.start(), probability, "a failure is discarded without a word", squeezed(caught))


def _is_in_predicate(source: SourceFile, offset: int) -> bool:
    names = re.findall(r"def (\w+)", source.code[max(0, offset - REACH) : offset])
    return bool(names and _PREDICATE.match(names[-1]))


def _suppressions(source: SourceFile) -> Iterator[Hit]:
    for found in _SUPPRESS.finditer(source.code):
        if _EVERYTHING.search(found[1]):
            first_line = source.code[found.end() + 1 : found.end() + 200].strip().partition("\n")[0]
            probability = 0.4 if _HARMLESS.fullmatch(first_line) else 0.85
            yield Hit(found.start(), probability, "every error is suppressed", "everything True")


def _catch_blocks(source: SourceFile) -> Iterator[Hit]:
    for found in _CATCH.finditer(source.code):
        body = squeezed(found[2])
        ignores = _IGNORES.fullmatch(body)
        if not ignores and not re.fullmatch(r"return(?:null|undefined|\[\]|\{\}|false)?", body):
            continue
        guarded = guarded_code(source, found.start())
        if body == "returnfalse" and not _WRITES.search(guarded):
            continue  # a predicate
        is_narrow = source.language == "braces" and not _EVERYTHING.search(found[1] or "")
        probes = _PROBES.search(guarded) or (not ignores and "parse" in guarded.lower())
        is_probe = probes and not _WRITES.search(guarded)
        is_idiom = is_narrow or is_probe or _HARMLESS.fullmatch(guarded) or _explains(source, *found.span(2))
        probability = 0.4 if is_idiom else 0.9 if ignores else 0.6
        yield Hit(found.start(), probability, "the catch block discards the error", f"catch {body}")


def _empty_callbacks(source: SourceFile) -> Iterator[Hit]:
    for pattern in _EMPTY_CALLBACKS:
        for found in pattern.finditer(source.code):
            if found[0].startswith(".on") and not _is_inline_error_listener(source, found):
                continue
            start = source.line_start(found.start())
            call = source.code[start : found.start()]
            above = source.line_start(max(0, start - 1))
            is_idiom = (
                _HARMLESS.fullmatch(call) or _PROBES.search(call) or _explains(source, above, found.end())
            )
            yield Hit(found.start(), 0.4 if is_idiom else 0.8, "the error callback does nothing", "callback")
    for found in _LAST_RESORT.finditer(source.code):
        yield Hit(found.start(), 0.8, "every unhandled error is discarded", "process")
    for found in _GO_CHECK.finditer(source.code):
        yield Hit(found.start(), 0.8, "the error is tested and then discarded", "err")


def _is_inline_error_listener(source: SourceFile, listener: re.Match[str]) -> bool:
    """`on("error", noop)` is how Node is told not to crash on a stream that is finished with."""
    return source.text.startswith("error", listener.start() + 5) and "noop" not in listener[0]


def _explains(source: SourceFile, start: int, end: int) -> bool:
    """JavaScript cannot catch narrowly, so a comment that says why stands in. "Ignore errors" does not."""
    comment = " ".join(re.findall(r"(?://|/\*)(.*)", source.text[start:end]))
    words = [found for found in re.findall(r"[A-Za-z']+", comment) if not _SAYS_NOTHING.fullmatch(found)]
    return len(words) >= 4 and not _EXCUSES.search(comment)
