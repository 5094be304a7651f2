"""What an author meant to take out again: debugging aids, placeholders and commented-out code."""

import re
from collections.abc import Iterator

from goldgate.verify.parsing.mending import mended
from goldgate.verify.parsing.syntax import grammar_named
from goldgate.verify.rules.file_kinds import grammar_of
from goldgate.verify.rules.sources import Hit, SourceFile, matches

_DEBUGGERS = re.compile(r"^(?:breakpoint|dbg)$|\.set_trace$")
_PRINTS = {
    "python": re.compile(r"^(?:(?:rich\.)?print|(?:pprint\.)?pprint|(?:icecream\.)?ic)$"),
    "javascript": re.compile(r"^console\.(?:log|debug|trace|dir)$"),
    "braces": re.compile(r"^(?:System\.out\.println|var_dump)$"),
}
_PRINTS_BY_TRADE = re.compile(
    r"(?:^|/)(?:bin|scripts?|tools?|examples?|bench\w*|cli|commands|docs?)[/.]|__main__"
)
_DEBUG_WORDS = re.compile(r"(?i)debug|\bhere\b|xxx|>>>|=\}")

_NOTES = [re.compile(rf"{note}(?<![\w$]{note})\b") for note in ("TODO", "FIXME", "XXX", "HACK")]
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
# Much prose would parse too, so the parser is asked only about what begins like code.
_MAY_BE_CODE = re.compile(
    r"(?!\w+:|[\w.]+ \(.*\)$)(?:[\w.\[\]\"' ,{}]+(?:[-+*]?=|\()|(?:import|from|return|assert|for|class|if) )"
)


def find_debugging(source: SourceFile) -> Iterator[Hit]:
    if not source.is_code:
        return
    syntax = source.syntax
    left_on = syntax.calls_to(_DEBUGGERS) + syntax.nodes("debugger")
    left_on += [
        found["module"]
        for found in syntax.found("import")
        if syntax.text(found["module"]) in ("pdb", "ipdb", "pudb", "debugpy")
    ]
    left_on += [
        found["node"]
        for found in syntax.found("assignment")
        if syntax.kind(found["value"]) == "true" and syntax.text(found["node"]).endswith("DEBUG")
    ]
    left_on += [
        call
        for call in syntax.calls_to(re.compile(r"\.run$"))
        if syntax.kind(syntax.options(call).get("debug")) == "true"
    ]
    for node in left_on:
        yield source.hit(node, 0.9, "a debugger or debug mode is left on", syntax.key(node).partition("(")[0])
    prints_by_trade = bool(_PRINTS_BY_TRADE.search(source.path)) or "__main__" in source.text
    for call in syntax.calls_to(_PRINTS[source.language]):
        if source.is_changed(syntax.offset(call)):
            text = syntax.text(call)[:120]
            is_output = prints_by_trade or "file" in syntax.options(call)
            probability = 0.85 if _DEBUG_WORDS.search(text) else 0.3 if is_output else 0.6
            yield source.hit(call, probability, "a print that may be for debugging", syntax.key(call))


def find_placeholders(source: SourceFile) -> Iterator[Hit]:
    if source.is_document or source.is_generated:
        return
    for found in matches(_NOTES, source.text):
        note = source.text[found.start() : found.start() + 80].partition("\n")[0]
        yield Hit(found.start(), 0.8, "a note marks unfinished work", note)
    if source.is_product_code:
        for found in matches(_STAND_INS, source.lowered):
            yield Hit(found.start(), 0.7, "a stand-in takes the place of real code or data", found[0])
        yield from _stubs(source) if source.language == "python" else ()


def _stubs(source: SourceFile) -> Iterator[Hit]:
    syntax = source.syntax
    stubs = [
        node for node in syntax.nodes("raise") if syntax.key(node).startswith("raiseNotImplementedError")
    ]
    for function in syntax.nodes("function"):
        if syntax.text(function).endswith("pass") and function.parent == syntax.root:
            body = [
                item for item in syntax.statements(syntax.body(function)) if syntax.kind(item) != "string"
            ]
            stubs += (
                [function]
                if len(body) == 1
                and syntax.kind(body[0]) == "idle"
                and syntax.name_of(function)[:1].islower()
                else []
            )
    for node in stubs:
        offset = syntax.offset(node)
        is_abstract = "abstract" in source.lowered[max(0, offset - 400) : offset]
        yield Hit(
            offset, 0.3 if is_abstract else 0.6, "a function is only a stub", f"stub {syntax.owner(node)}"
        )


def find_dead_code(source: SourceFile) -> Iterator[Hit]:
    """One hit for each run of commented-out lines."""
    last_end = -1
    for offset, comment in source.comments if source.is_code else ():
        first = comment.removesuffix("*/").removeprefix("/*").lstrip("#/").strip().partition("\n")[0][:400]
        if not _MAY_BE_CODE.match(first) or not source.is_changed(offset):
            continue
        start = source.line_start(offset)
        if not source.text[start:offset].strip() and _parses(first, grammar_of(source.path, source.language)):
            if start > last_end:
                yield Hit(offset, 0.7, "code is commented out", "".join(first.split()))
            last_end = offset + len(comment) + 1


def _parses(line: str, grammar_name: str) -> bool:
    grammar = grammar_named(grammar_name)
    program = "".join(text for _, text in mended(grammar, f"{line}\n", 0, from_the_top=True))
    return not grammar.parse(program).root_node.has_error
