"""What an author meant to take out again: debugging aids, placeholders and commented-out code."""

import re
from collections.abc import Iterator

from goldgate.verify.parsing.mending import mended
from goldgate.verify.parsing.sources import SourceFile
from goldgate.verify.rules.hits import Hit, matches

_PRINTS = {
    "python": r"^(?:(?:rich\.)?print|(?:pprint\.)?pprint|(?:icecream\.)?ic)$",
    "javascript": r"^console\.(?:log|debug|trace|dir)$",
    "braces": r"^(?:System\.out\.println|var_dump)$",
}
_PRINTS_BY_TRADE = r"(?:^|/)(?:bin|scripts?|tools?|examples?|bench\w*|cli|commands|docs?)[/.]|__main__"
_DEBUG_WORDS = r"(?i)debug|\bhere\b|xxx|>>>|=\}"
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
    left_on = syntax.calls_to(r"^(?:breakpoint|dbg)$|\.set_trace$") + syntax.nodes("debugger")
    modules = (found["module"] for found in syntax.found("import"))
    left_on += [module for module in modules if module.text in ("pdb", "ipdb", "pudb", "debugpy")]
    switches = (found["node"] for found in syntax.found("assignment") if found["value"].kind == "true")
    left_on += [switch for switch in switches if switch.text.endswith("DEBUG")]
    left_on += [call for call in syntax.calls_to(r"\.run$") if call.option("debug").kind == "true"]
    for node in left_on:
        yield Hit.at(node, 0.9, "a debugger or debug mode is left on", node.key.partition("(")[0])
    prints_by_trade = re.search(_PRINTS_BY_TRADE, source.path) or "__main__" in source.text
    for call in syntax.calls_to(_PRINTS[source.language]):
        if source.is_changed(call.offset):
            is_output = prints_by_trade or call.option("file")
            probability = 0.85 if re.search(_DEBUG_WORDS, call.text[:120]) else 0.3 if is_output else 0.6
            yield Hit.at(call, probability, "a print that may be for debugging", call.key)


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
    stubs = [node for node in syntax.nodes("raise") if node.key.startswith("raiseNotImplementedError")]
    for function in syntax.nodes("function"):
        if function.text.endswith("pass") and function.parent is syntax.root and function.name[:1].islower():
            kinds = [item.kind for item in function.field("body").members("block") if item.kind != "string"]
            stubs += [function] if kinds == ["idle"] else []
    for node in stubs:
        probability = 0.3 if "abstract" in source.lowered[max(0, node.offset - 400) : node.offset] else 0.6
        yield Hit(node.offset, probability, "a function is only a stub", f"stub {node.owner}")


def find_dead_code(source: SourceFile) -> Iterator[Hit]:
    """One hit for each run of commented-out lines."""
    last_end = -1
    for offset, comment in source.comments if source.is_code else ():
        first = comment.removesuffix("*/").removeprefix("/*").lstrip("#/").strip().partition("\n")[0][:400]
        if not _MAY_BE_CODE.match(first) or not source.is_changed(offset):
            continue
        start = source.line_start(offset)
        program = "".join(text for _, text in mended(source.grammar, f"{first}\n", 0, from_the_top=True))
        if not source.text[start:offset].strip() and not source.grammar.parse(program).root_node.has_error:
            if start > last_end:
                yield Hit(offset, 0.7, "code is commented out", "".join(first.split()))
            last_end = offset + len(comment) + 1
