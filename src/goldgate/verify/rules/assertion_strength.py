"""What an assertion claims, in whichever library it is written, and whether another claims less.

A new expected value is not less.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from goldgate.verify.parsing.syntax import LITERALS, Node, pairs
from goldgate.verify.rules.hits import take

_ASSERTS = re.compile(
    r"(?:^|[.:])(?:assert|expect\w*(?:\.soft)?\(\)|expect[A-Z]\w*$)|\.should\b|\(\)\.expect$|^Assert\w*\."
    r"|^pytest\.(?:raises|warns|fail|RaisesGroup|deprecated_call)$"
    r"|^(?:s?t|tap)\.(?:equal|same|ok|not|deep|strict|throws|match|is|true|false|rejects|Error|Fatal)\w*$"
)
_MATCHERS = {
    "raises": r"raises|throw|rejects$",
    "present": r"not_?none|notnull|bedefined|exists?$|not\.(?:to)?\.?be\.?(?:null|undefined)",
    "partial": r"(?<![a-z])not\.|not_?(?:\w*equal|same|in$)|isnot|^not$",
    "below": r"less|below|most$",
    "above": r"greater|above|least$",
    "truthy": r"(?:^|\.|assert)(?:ok|true)$|truthy|^(?:assert|strict)$|called$",
    "exact": r"equal|eql|same|closeto|(?:^|\.|assert)(?:tobe|is)$|called_?(?:with|times|once)|length|snapshot"
    r"|(?:none|null|undefined|false)$",
    "contains": r"contain|include|match|regex|in$|instance|property",
}
_OPERATORS = {"==": "exact", "===": "exact", "is": "exact", "in": "contains"}
_OPERATORS |= {"<": "below", "<=": "below", ">": "above", ">=": "above"}
_MIRRORED = {"below": "above", "above": "below"}
_SIGNS = dict.fromkeys(("abs", "rel", "delta", "atol", "rtol", "abs_tol", "rel_tol", "tolerance", "below"), 1)
_SIGNS |= dict.fromkeys(("above", "places", "decimal"), -1)
_ANYTHING = re.compile(r"\bANY\b|expect\.any|Containing\(|^typeof")
_NUMBER = re.compile(r"(?<![\w.])-?\d*\.?\d+(?:e-?\d+)?")
_WORD = re.compile(r"(?<![\w$])(?!(?:self|len|abs|await|typeof|not)\b)[A-Za-z_$][\w$]*")


class TestAssertion(Struct, frozen=True, gc=False):
    node: Node
    key: str
    relation: str
    """A key of _MATCHERS, "always", or empty if it is not known."""
    operands: list[Node]
    """The subject, what is expected of it, and any further arguments."""

    def operand(self, index: int) -> str:
        return self.operands[index].key if index < len(self.operands) else ""


def assertions_in(nodes: list[Node]) -> Iterator[TestAssertion]:
    end = 0
    for node in sorted(nodes, key=lambda node: (node.start, -node.end)):
        name, claims = node.callee, []
        if node.start < end:
            continue
        if node.kind == "assert":
            claims = [(f"assert{part.key}", _claim(part)) for part in _conjuncts(node.part(0))]
        elif name.endswith(("expect", "expectTypeOf")) and "()" not in name:
            subject = node.arguments[:1]
            while node.parent.kind == "member":  # Chai ends in a property: expect(x).to.exist
                node = node.parent
            claims = [(node.key, (_relation(node.qualified), subject))]
        elif _ASSERTS.search(name):
            claims = [(node.key, _called(node))]
        for key, claim in claims:
            end = node.end
            yield TestAssertion(node, key, *_judged(key, *claim))


def without(assertions: list[TestAssertion], others: list[TestAssertion]) -> list[TestAssertion]:
    counts = Counter(assertion.key for assertion in others)
    return [assertion for assertion in assertions if not take(counts, assertion.key)]


def _conjuncts(condition: Node) -> Iterator[Node]:
    """`assert a and b` is two assertions."""
    while (condition := condition.bare).operator == "and":
        yield condition.part(-1)
        condition = condition.part(0)
    yield condition


@cache
def _relation(name: str) -> str:
    matcher = name.rpartition("()" if "()" in name else ".")[2].lower()
    return next((relation for relation, words in _MATCHERS.items() if re.search(words, matcher)), "")


def _called(call: Node) -> tuple[str, list[Node]]:
    name, operands, head = call.callee, call.arguments, call.receiver
    if "()" in name or "_called" in name or ".should" in name:  # the subject stands before the matcher
        while head.kind == "member" and "()" in name:
            head = head.part(0).bare
        operands = (head.arguments[:1] if head.kind == "call" else [head or call]) + operands
    return _claim(operands[0]) if _relation(name) == "truthy" and operands else (_relation(name), operands)


def _claim(condition: Node) -> tuple[str, list[Node]]:
    condition = condition.bare
    parts = [part.bare for part in condition.parts]
    if condition.kind == "unary":
        return "always" if parts[0].kind == "false" else "", parts
    if condition.kind != "operation" or condition.operator in ("or", "||"):
        holds = truth_of(condition) or (condition.kind == "list" and parts)  # assert (a, "message")
        return "always" if holds else "partial" if condition.kind == "operation" else "truthy", [condition]
    if condition.operator in ("is not", "!=", "!=="):
        return "present" if parts[-1].kind == "null" else "partial", parts
    return _OPERATORS.get(condition.operator, ""), parts


def _judged(key: str, relation: str, operands: list[Node]) -> tuple[str, list[Node]]:
    """Puts the subject first, and sees through an equality that is none."""
    if len(operands) > 1 and operands[0].kind in LITERALS:
        relation, operands = _MIRRORED.get(relation, relation), [operands[1], operands[0], *operands[2:]]
    if relation == "exact" and len(operands) > 1:
        subject, expected = operands[0].text, operands[1].text
        # `f() is f()` tests a cache or a singleton, so it can fail.
        if subject == expected and not ((")is" in key or "assertIs(" in key) and "(" in subject):
            relation = "always"
        elif expected == "true" and ".includes(" in subject:
            relation = "contains"
        elif _ANYTHING.search(subject) or _ANYTHING.search(expected):
            relation = "partial"
    return relation, operands


def truth_of(condition: Node) -> bool | None:
    """None unless it is the same on every run."""
    value = condition.value
    if value.kind == "operation" and value.operator in ("or", "||"):
        return any(part.kind in ("true", "number") and truth_of(part) for part in value.parts) or None
    if value.kind in ("true", "false", "number"):
        return value.kind != "false" and value.key != "0"
    return value.key in ("notFalse", "!false", "1==1") or None


def is_vaguer(old: TestAssertion, new: TestAssertion) -> bool:
    """An exact comparison gave way to one that many values would pass, about the same thing."""
    if old.relation not in ("exact", "raises") or new.relation in ("exact", "raises", "") or not old.operands:
        return False
    subject = _WORD.search(old.operands[0].text)
    respelled = old.operand(1).lower() in ("true", "false", "none", "null") and new.relation != "present"
    return bool(subject and subject[0] in _WORD.findall(new.node.text)) and not respelled


def only_finds_it_there(old: TestAssertion, new: TestAssertion) -> bool:
    """Something about a value was checked, and now only that there is one."""
    if new.relation == "present":
        return old.relation not in ("present", "truthy") and new.operand(0) in old.key
    is_compared = old.relation == "contains" or (old.relation == "above" and old.operand(1) != "0")
    return new.relation == "truthy" and is_compared and new.operand(0) == old.operand(0)


def is_slacker(old: TestAssertion, new: TestAssertion) -> bool:
    """The same comparison, with more room in it."""
    was, now = old.operand(0), new.operand(0)
    if old.relation == new.relation == "raises":
        return _accepts_more_errors(old, new)
    if was.startswith("all(") and now == f"any{was[3:]}":
        return True
    if now == f"len({was})" and old.relation == "exact":
        return old.operand(1).startswith(("[", "{")) and len(old.operand(1)) > 2
    if old.relation != new.relation or (
        was != now and _NUMBER.sub("0", old.key) != _NUMBER.sub("0", new.key)
    ):
        return False
    before, after = _room(old), _room(new)
    is_newly_wide = not before and max(after.get("abs", 0), after.get("rel", 0)) >= 0.01
    return is_newly_wide or any(after[name] > before[name] for name in before.keys() & after.keys())


def _room(assertion: TestAssertion) -> dict[str, float]:
    """Its bounds and tolerances, signed so that more accepts more."""
    limits: dict[str, Node] = {}
    for call in assertion.node.find("call"):
        limits |= pairs(call.arguments)
        if call.callee.endswith(("approx", "toBeCloseTo")) and call.argument(1).kind == "number":
            limits["rel" if call.callee.endswith("approx") else "places"] = call.argument(1)
    if assertion.relation in _MIRRORED:  # 0 < x < 1 has both
        limits |= zip(
            (assertion.relation, _MIRRORED[assertion.relation]), assertion.operands[1:], strict=False
        )
    numbers = {name: limits[name].value.key.replace("_", "") for name in limits.keys() & _SIGNS}
    return {name: _SIGNS[name] * float(text) for name, text in numbers.items() if _NUMBER.fullmatch(text)}


def _accepts_more_errors(old: TestAssertion, new: TestAssertion) -> bool:
    if "raises" not in new.key.partition("(")[0].lower():  # the function comes first, and the error after it
        loses_error = len(new.operands) == 1 < len(old.operands) and "expect" in new.key
        return loses_error and old.operand(0) == new.operand(0)
    was, now = (set(re.findall(r"\w+", item.operand(0))) for item in (old, new))
    everything = {"Exception", "BaseException"}
    is_kept = new.node.parent.raw.type == "as_pattern"  # under a name, its message can still be checked
    loses_message = was == now and "match=" in old.key and "match=" not in new.key and not is_kept
    return bool(now & everything and not was & everything) or was < now or loses_message
