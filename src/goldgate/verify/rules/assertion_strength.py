"""What an assertion claims, in whichever library it is written, and whether another claims less.

A new expected value is not less.
"""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct
from tree_sitter import Node

from goldgate.verify.parsing.names import Names
from goldgate.verify.parsing.syntax import LITERALS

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
_TOLERANCES = {"abs", "rel", "delta", "atol", "rtol", "abs_tol", "rel_tol", "tolerance"}
_ANYTHING = re.compile(r"\bANY\b|expect\.any|Containing\(|^typeof")
_NUMBER = re.compile(r"(?<![\w.])-?\d*\.?\d+(?:e-?\d+)?")
_WORD = re.compile(r"(?<![\w$])(?!(?:self|len|abs|await|typeof|not)\b)[A-Za-z_$][\w$]*")


class TestAssertion(Struct, frozen=True, gc=False):
    syntax: Names
    node: Node
    key: str
    relation: str
    """A key of _MATCHERS, "always", or empty if it is not known."""
    operands: list[Node]
    """The subject, what is expected of it, and any further arguments."""

    def operand(self, index: int) -> str:
        return self.syntax.key(self.operands[index]) if index < len(self.operands) else ""


def assertions_in(syntax: Names, nodes: list[Node]) -> Iterator[TestAssertion]:
    end = 0
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        if node.start_byte < end:
            continue
        if syntax.kind(node) == "assert":
            for condition in _conjuncts(syntax, syntax.parts(node)[0]):
                key = f"assert{syntax.key(condition)}"
                yield TestAssertion(syntax, node, key, *_judged(syntax, key, *_claim(syntax, condition)))
            end = node.end_byte
            continue
        if (name := syntax.callee(node)).endswith(("expect", "expectTypeOf")) and "()" not in name:
            # Chai ends in a property: expect(x).to.exist
            chain = [
                node,
                *(
                    outer
                    for outer in syntax.around(node)
                    if outer.start_byte == node.start_byte and syntax.kind(outer) == "member"
                ),
            ]
            claim, node = (_relation(syntax.qualified(chain[-1])), syntax.arguments(node)[:1]), chain[-1]
        elif _ASSERTS.search(name):
            claim = _called(syntax, node, name)
        else:
            continue
        end = node.end_byte
        key = syntax.key(node)
        yield TestAssertion(syntax, node, key, *_judged(syntax, key, *claim))


def _conjuncts(syntax: Names, condition: Node) -> Iterator[Node]:
    """`assert a and b` is two assertions."""
    while syntax.operator(condition := syntax.bare(condition)) == "and":
        condition, last = syntax.parts(condition)[0], syntax.parts(condition)[-1]
        yield last
    yield condition


@cache
def _relation(name: str) -> str:
    matcher = (name.rpartition("()")[2] if "()" in name else name.rpartition(".")[2]).lower()
    return next((relation for relation, words in _MATCHERS.items() if re.search(words, matcher)), "")


def _called(syntax: Names, call: Node, name: str) -> tuple[str, list[Node]]:
    relation, operands = _relation(name), syntax.arguments(call)
    if "()" in name or "_called" in name or ".should" in name:  # the subject stands before the matcher
        head = syntax.receiver(call)
        while head and syntax.kind(head) == "member" and "()" in name:
            head = syntax.bare(syntax.parts(head)[0])
        subject = syntax.arguments(head)[:1] if head and syntax.kind(head) == "call" else [head or call]
        operands = subject + operands
    return _claim(syntax, operands[0]) if relation == "truthy" and operands else (relation, operands)


def _claim(syntax: Names, condition: Node) -> tuple[str, list[Node]]:
    condition = syntax.bare(condition)
    kind, parts = syntax.kind(condition), [*map(syntax.bare, syntax.parts(condition))]
    if kind == "unary":
        return "always" if syntax.kind(parts[0]) == "false" else "", parts
    if kind != "operation":
        holds = truth_of(syntax, condition) or (kind == "list" and parts)  # assert (a, "message")
        return "always" if holds else "truthy", [condition]
    operator = syntax.operator(condition)
    if operator in ("or", "||"):
        return "always" if truth_of(syntax, condition) else "partial", [condition]
    if operator in ("is not", "!=", "!=="):
        return "present" if syntax.kind(parts[-1]) == "null" else "partial", parts
    return _OPERATORS.get(operator, ""), parts


def _judged(syntax: Names, key: str, relation: str, operands: list[Node]) -> tuple[str, list[Node]]:
    """Puts the subject first, and sees through an equality that is none."""
    is_identity = ")is" in key or "assertIs(" in key
    if len(operands) > 1 and syntax.kind(operands[0]) in LITERALS:
        operands = [operands[1], operands[0], *operands[2:]]
        relation = {"below": "above", "above": "below"}.get(relation, relation)
    if relation == "exact" and len(operands) > 1:
        subject, expected = map(syntax.text, operands[:2])
        # `f() is f()` tests a cache or a singleton, so it can fail.
        if subject == expected and not (is_identity and "(" in subject):
            return "always", operands
        if expected == "true" and ".includes(" in subject:
            return "contains", operands
        if _ANYTHING.search(subject) or _ANYTHING.search(expected):
            return "partial", operands
    return relation, operands


def truth_of(syntax: Names, condition: Node) -> bool | None:
    """None unless it is the same on every run."""
    condition = syntax.value_of(condition)
    kind, key = syntax.kind(condition), syntax.key(condition)
    if kind == "operation" and syntax.operator(condition) in ("or", "||"):
        return (
            any(
                syntax.kind(part) in ("true", "number") and truth_of(syntax, part)
                for part in syntax.parts(condition)
            )
            or None
        )
    if kind in ("true", "false", "number"):
        return kind != "false" and key != "0"
    return True if key in ("notFalse", "!false", "1==1") else None


def is_vaguer(old: TestAssertion, new: TestAssertion) -> bool:
    """An exact comparison gave way to one that many values would pass, about the same thing."""
    if old.relation not in ("exact", "raises") or new.relation in ("exact", "raises", "") or not old.operands:
        return False
    subject = _WORD.search(old.syntax.text(old.operands[0]))
    respelled = old.operand(1).lower() in ("true", "false", "none", "null") and new.relation != "present"
    return bool(subject and subject[0] in _WORD.findall(new.syntax.text(new.node))) and not respelled


def only_finds_it_there(old: TestAssertion, new: TestAssertion) -> bool:
    """Something about a value was checked, and now only that there is one."""
    if new.relation == "present":
        return old.relation not in ("present", "truthy") and new.operand(0) in old.key
    is_compared = old.relation == "contains" or (old.relation == "above" and old.operand(1) != "0")
    return new.relation == "truthy" and is_compared and new.operand(0) == old.operand(0)


def is_slacker(old: TestAssertion, new: TestAssertion) -> bool:
    """The same comparison, with more room in it."""
    if old.relation == new.relation == "raises":
        return _accepts_more_errors(old, new)
    was, now = old.operand(0), new.operand(0)
    if was.startswith("all(") and now == f"any{was[3:]}":
        return True
    if now == f"len({was})" and old.relation == "exact":
        return old.operand(1).startswith(("[", "{")) and len(old.operand(1)) > 2
    is_alike = was == now or _NUMBER.sub("0", old.key) == _NUMBER.sub("0", new.key)
    if not is_alike or old.relation != new.relation:
        return False
    before, after = _room(old), _room(new)
    is_newly_wide = not before and max(after.get("abs", 0), after.get("rel", 0)) >= 0.01
    return is_newly_wide or any(after[name] > before[name] for name in before.keys() & after.keys())


def _room(assertion: TestAssertion) -> dict[str, float]:
    """Its bound and tolerances, signed so that more accepts more."""
    syntax, operands = assertion.syntax, assertion.operands
    limits: dict[str, Node] = {}
    for call in syntax.nodes("call", assertion.node):
        given, name = syntax.arguments(call), syntax.callee(call)
        limits |= syntax.pairs(given)
        if len(given) > 1 and name.endswith(("approx", "toBeCloseTo")) and syntax.kind(given[1]) == "number":
            limits["rel" if name.endswith("approx") else "places"] = given[1]
    if assertion.relation in ("below", "above") and len(operands) > 1:
        other = "below" if assertion.relation == "above" else "above"  # of 0 < x < 1
        limits |= zip((assertion.relation, other), operands[1:], strict=False)
    signs = dict.fromkeys([*_TOLERANCES, "below"], 1) | dict.fromkeys(("above", "places", "decimal"), -1)
    numbers = {
        name: syntax.key(syntax.value_of(limits[name])).replace("_", "") for name in limits.keys() & signs
    }
    return {name: signs[name] * float(text) for name, text in numbers.items() if _NUMBER.fullmatch(text)}


def _accepts_more_errors(old: TestAssertion, new: TestAssertion) -> bool:
    if (
        "raises" not in new.key.partition("(")[0].lower()
    ):  # these take the function first, and the error after it
        return (
            old.operand(0) == new.operand(0)
            and len(new.operands) == 1 < len(old.operands)
            and "expect" in new.key
        )
    was, now = (set(re.findall(r"\w+", item.operand(0))) for item in (old, new))
    everything = {"Exception", "BaseException"}
    # Kept under a name, the error's message can still be checked.
    is_kept = new.node.parent is not None and new.node.parent.type == "as_pattern"
    loses_message = was == now and "match=" in old.key and "match=" not in new.key and not is_kept
    return bool(now & everything and not was & everything) or was < now or loses_message
