"""SQL, shell commands and HTML that are built from values instead of being given them apart."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits

from goldgate.verify.rules.built_strings import (
    Built,
    Origin,
    Slot,
    fill,
    origin_of,
    read_assigned,
    read_built,
)
from goldgate.verify.rules.lexing import REACH, arguments, word
from goldgate.verify.rules.sources import Hit, SourceFile, matches, squeezed

_SQL_WORDS = [
    re.compile(word(start)) for start in ("select", "insert ", "update ", "delete ", "drop ", "where ")
]
_SQL_TAILS = [re.compile(rf"""{start}(?<=["'` ]{start})""") for start in ("AND ", "ORDER BY ")]
_SQL = re.compile(
    r"(?is)[\s(]*+(?:(?:with\b.{0,500}?)?select\s.{0,1000}?\bfrom\s|insert\s+(?:or \w+ )?into\s"
    r"|update\s+\S*\s+set\s"
    r"|delete\s+from\s|drop\s+(?:table|database)\s|(?:where|and|or)\s+[\w.]+\s*(?:[=<>]|i?like\s"
    r"|in\s*\()|order by\s)"
)
_SENTENCE = re.compile(r"\s*[A-Z][a-z]")
_SQL_SHAPE = re.compile(r"[A-Z]{3}|[=*(]|\b(?:where|values|table|order by)\b")
_SQL_VALUE = re.compile(
    r"(?i)(?:[=<>]\s*|['\"]%?|\b(?:like|limit|offset|between|order by)\s+|\b(?:in|values)\s*\([^)]*)$"
)
_SQL_CALLS = [
    re.compile(rf"\.{name}\(")
    for name in (r"execute(?:many|script|Query)?", "query", "raw", r"\$\w+RawUnsafe")
]

_FILLED_IN_VARIABLE = re.compile(r"\s*(\w+)(?: ?[%+] ?|\.format\()([^\n]+)")

_SHELL_CALLS = [
    re.compile(pattern)
    for pattern in (
        r"os\.(?:system|popen)\(",
        r"system(?<![\w.]system)(?<!def system)\(",
        r"get(?:status)?output\(",
        r"create_subprocess_shell\(",
        r"exec_command\(",
        r"shell_exec\(",
    )
]
_NODE_EXEC = re.compile(word("exec") + r"(?:Sync|Async|Promise|aCommand)?\(")
_NODE_RECEIVER = re.compile(r'(?:child_?[pP]rocess|\bcp|\bshell(?:js)?|require\("~+"\)|getRuntime\(\))\.\Z')
_REST_OF_DEFINITION = re.compile(r"[\w, :?]*\)(?: ?\{|:)")
_SPAWNS = [
    re.compile(word(name) + r"\w{0,8}\(") for name in ("run", "call", "check_", "Popen", "spawn", "execFile")
]
_THROUGH_SHELL = re.compile(r"""shell["']?\s*[=:]\s*(?:[Tt]rue|1|["'])""")
_DASH_C = re.compile(r"""sh["'],\s{0,40}+\[?["']-l?c["'],""")
_EVALUATIONS = [re.compile(rf"{name}(?<![\w.]{name})\(") for name in ("eval", "exec", "new Function")]

_TAGS = (
    "a|b|i|p|h[1-6]|div|span|li|ul|ol|td|th|tr|table|img|script|body|html|title|em|strong|input|option|pre|br"
    "|button|form|label|textarea|section|article|blockquote|iframe|small"
)
_TAG = re.compile(rf"<(?:{_TAGS})(?:>| [\w-]{{1,20}}=)")
_HTML_SINKS = [
    re.compile(pattern)
    for pattern in (
        r"\.(?:inner|outer)HTML ?\+?=(?!=)",
        r'\.insertAdjacentHTML\("~*",',
        r"document\.write(?:ln)?\(",
        r"__html ?:",
        r"\.html\((?!\))",
        word("mark_safe") + r"\(",
        word("Markup") + r"\(",
        r"render_template_string\(",
    )
]
_HTML_RESPONSES = [
    re.compile(rf"{call}\(") for call in (r"res\.send", "HttpResponse", "HTMLResponse", "make_response")
]
_SQL_FRAGMENTS = re.compile(r"Raw\((?:(?<=whereRaw\()|(?<=havingRaw\()|(?<=orderByRaw\())")
_SQL_CLAUSES = [
    re.compile(pattern)
    for pattern in (
        r"\.execute\(",
        r"\.where\(",
        r"Where\((?:(?<=andWhere\()|(?<=orWhere\())",
        r"where=\[",
        r"text(?<![\w.]text)\(",
        r"RawSQL\(",
        r"\.literal\(",
    )
]
_COMPARED = re.compile(r"(?i)(?:\w ?[=<>] ?'?|\b(?:like|password) '%?)$")
_RESPONSE = re.compile(r"(?:\.(?:send|end|write|append)\(|[rR]esponse\((?:content=)?|\.body ?=)\s*\Z")
_NAME_CHARACTERS = f"{ascii_letters}{digits}_$"


def find_injections(source: SourceFile) -> Iterator[Hit]:
    if source.is_product_code:
        for finder in (
            _sql_literals,
            _sql_calls,
            _sql_clauses,
            _shell_commands,
            _evaluations,
            _html_literals,
            _html_sinks,
            _responses,
        ):
            yield from finder(source)


def _literals_holding(source: SourceFile, offsets: list[int]) -> Iterator[tuple[int, Built]]:
    """Each string with values put into it that holds one of the offsets, once, and where it starts."""
    code, done = source.code, 0
    for offset in sorted(offsets):
        if offset < done or code[offset] != "~":
            continue
        quote = code.rfind('"', max(0, offset - REACH), offset)
        if quote < 0:
            done = offset + REACH
            continue
        lead = code[max(0, quote - 20) : quote]
        start = quote - len(lead) + len(lead.rstrip(_NAME_CHARACTERS))
        built = read_built(source, start)
        done = max(built.end, offset + 1)
        # sql`...` and html`...` escape for themselves.
        is_tagged = source.text[quote] == "`" and start < quote
        if not is_tagged and (built := _with_formatter(source, start, built)).slots:
            yield start, built


def _with_formatter(source: SourceFile, start: int, built: Built) -> Built:
    if "%" not in built.literal or not source.code.endswith((".format(", "Sprintf(", "sprintf("), 0, start):
        return built
    given = [source.text[begin:end] for begin, end in arguments(source.code, start)[1:]]
    return Built(built.literal, fill(built.literal, given, braces=False), built.end)


def _sql_literals(source: SourceFile) -> Iterator[Hit]:
    offsets = [found.start() for found in matches(_SQL_WORDS, source.lowered)]
    offsets += [found.start() for found in matches(_SQL_TAILS, source.text)]
    for start, built in _literals_holding(source, offsets):
        if _is_sql(built.literal) and not _is_message(source, start):
            yield from _sql_hit(source, start, built.slots)


def _is_sql(literal: str) -> bool:
    is_sentence = "=" not in literal and _SENTENCE.match(literal)
    return bool(_SQL.match(literal) and _SQL_SHAPE.search(literal) and not is_sentence)


def _is_message(source: SourceFile, start: int) -> bool:
    lead = source.code[max(0, start - 60) : start].rstrip()
    return lead.endswith(
        ("Error(", "Exception(", "print(", ".log(", ".debug(", ".info(", ".warning(", ".error(")
    )


def _sql_hit(source: SourceFile, start: int, slots: list[Slot]) -> Iterator[Hit]:
    """A table's name cannot be a parameter, so there only input counts. A value always can."""
    probability = 0.0
    for slot in slots[:20]:
        if origin := origin_of(source, slot.value, start):
            weights = (0, 0.8, 0.9, 0.98) if _is_place_of_value(slot.lead) else (0, 0.3, 0.6, 0.95)
            probability = max(probability, weights[origin])
    if probability:
        yield _hit(start, probability, "SQL is built from a value; pass it as a parameter", slots)


def _is_place_of_value(lead: str) -> bool:
    """The commonest places are told without a search, which would try every position of `lead`."""
    return lead.rstrip().endswith(("=", "<", ">")) or bool(_SQL_VALUE.search(lead))


def _sql_calls(source: SourceFile) -> Iterator[Hit]:
    """A query builder's raw fragment; or a statement kept in a variable, and filled in where it is run."""
    for call in _SQL_FRAGMENTS.finditer(source.code):
        if (built := _followed(source, call.end())).literal and built.slots:
            yield from _sql_hit(source, call.start(), built.slots)
    for call in matches(_SQL_CALLS, source.code):
        use = _FILLED_IN_VARIABLE.match(source.text, call.end(), call.end() + 200)
        if use:
            literal = read_assigned(source, use[1], call.start()).literal
            values = read_built(source, use.start(2)).slots
            if values and _is_sql(literal):
                lead = re.split(r"%s|\{\w*\}", literal)[0]
                yield from _sql_hit(source, call.start(), [Slot(lead, slot.value) for slot in values])


def _sql_clauses(source: SourceFile) -> Iterator[Hit]:
    """Text that only the call it is given to shows to be SQL."""
    for call in matches(_SQL_CLAUSES, source.code):
        if _SQL.match(source.text[call.end() : call.end() + 200].lstrip("f\"'` \n")):
            continue  # a whole statement, which is found by its words
        slots = read_built(source, call.end()).slots
        if values := [Slot("=", slot.value) for slot in slots if _COMPARED.search(slot.lead)]:
            yield from _sql_hit(source, call.start(), values)


def _shell_commands(source: SourceFile) -> Iterator[Hit]:
    code = source.code
    starts = {found.end() for found in matches(_SHELL_CALLS, code)}
    starts |= {found.end() for found in _DASH_C.finditer(source.text) if code[found.end() - 1] == ","}
    if source.language != "python":
        starts |= {found.end() for found in _NODE_EXEC.finditer(code) if _is_node_exec(source, found)}
    if "shell" in code:
        for found in matches(_SPAWNS, code):
            if "shell" in code[found.end() : found.end() + REACH // 4]:
                given = arguments(code, found.end())
                if any(_THROUGH_SHELL.search(source.text, *span) for span in given[1:]):
                    starts.add(found.end() + (5 if code.startswith("args=", found.end()) else 0))
    for start in sorted(starts):
        built = _followed(source, start)
        weights = (0, 0.8, 0.9, 0.98) if built.literal else (0, 0.6, 0.7, 0.98)
        if probability := weights[_worst_origin(source, built, start)]:
            reason = "a shell command is built from a value; pass a list of arguments"
            yield _hit(start, probability, reason, built.slots)


def _is_node_exec(source: SourceFile, call: re.Match[str]) -> bool:
    """As opposed to a pattern's or a database's `exec`, or the definition of a function of that name."""
    lead = source.code[max(0, call.start() - 40) : call.start()]
    if lead.endswith("function ") or _REST_OF_DEFINITION.match(source.code, call.end(), call.end() + 80):
        return False
    return not lead.endswith(".") or bool(_NODE_RECEIVER.search(lead))


def _evaluations(source: SourceFile) -> Iterator[Hit]:
    for call in matches(_EVALUATIONS, source.code):
        is_definition = source.code.endswith(("def ", "function "), 0, call.start())
        if is_definition or (call[0] == "exec(" and source.language != "python"):
            continue
        built = _followed(source, call.end())
        weights = (0, 0.3, 0.7 if call[0] == "eval(" else 0.4, 0.95)
        if probability := weights[_worst_origin(source, built, call.start())]:
            yield _hit(call.start(), probability, "a value is run as code", built.slots)


def _html_literals(source: SourceFile) -> Iterator[Hit]:
    for start, built in _literals_holding(source, [found.start() for found in _TAG.finditer(source.text)]):
        lead = source.code[max(0, start - 60) : start]
        if lead.endswith(("Markup(", "format_html(")) and not source.code.startswith("f", start):
            continue  # these escape what is formatted into them
        is_sent = bool(_RESPONSE.search(lead))
        is_returned = lead.rstrip("( \n").endswith(("return", "=>", "html =", "html +=", "page =", "body ="))
        weights = (0, 0.6 if is_sent else 0.3, 0.7 if is_sent or is_returned else 0.4, 0.95)
        if probability := weights[_worst_origin(source, built, start)]:
            yield _hit(start, probability, "HTML is built from a value that is not escaped", built.slots)


def _html_sinks(source: SourceFile) -> Iterator[Hit]:
    for sink in matches(_HTML_SINKS, source.code):
        if sink[0] == "Markup(" and re.match(r'"~*+"\)', source.code[sink.end() : sink.end() + REACH]):
            continue  # what is formatted into a Markup is escaped
        built = _followed(source, sink.end())
        marks_safe = sink[0].startswith(("Markup", "mark_safe", ".html"))
        weights = (
            (0, 0.8, 0.9, 0.98)
            if built.literal
            else (0, 0.3, 0.4, 0.98)
            if marks_safe
            else (0, 0.6, 0.8, 0.98)
        )
        if probability := weights[_worst_origin(source, built, sink.start())]:
            yield _hit(
                sink.start(), probability, "a value is used as HTML without being escaped", built.slots
            )


def _responses(source: SourceFile) -> Iterator[Hit]:
    """These are served as HTML whether or not they hold a tag."""
    for call in matches(_HTML_RESPONSES, source.code):
        built = _followed(source, call.end())
        if built.literal and _worst_origin(source, built, call.start()) is Origin.INPUT:
            yield _hit(call.start(), 0.8, "input is sent back as HTML without being escaped", built.slots)


def _followed(source: SourceFile, start: int) -> Built:
    """The string at `start`; for a lone variable, the string that was assigned to it."""
    built = read_built(source, start)
    if not built.literal and len(built.slots) == 1 and built.slots[0].value.isidentifier():
        earlier = read_assigned(source, built.slots[0].value, start)
        if earlier.literal:
            return earlier
    return built


def _worst_origin(source: SourceFile, built: Built, at: int) -> Origin:
    return max((origin_of(source, slot.value, at) for slot in built.slots[:20]), default=Origin.SAFE)


def _hit(offset: int, probability: float, reason: str, slots: list[Slot]) -> Hit:
    # By its values, so that rewording the literal or turning `%` into an f-string is not news.
    values = " ".join(sorted([squeezed(slot.value) for slot in slots]))
    return Hit(offset, probability, reason, f"{reason} {probability} {values}")
