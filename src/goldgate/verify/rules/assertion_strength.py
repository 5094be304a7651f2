"""Whether one assertion checks less than another. A new expected value is not less."""

import re

from goldgate.verify.rules.reading_tests import TestAssertion
from goldgate.verify.rules.sources import squeezed

_NUMBER = re.compile(r"(?<![\w.])\d[\d_]*+(?:\.\d+)?(?:[eE]-?\d+)?")
_STRING = re.compile(r""""[^"]*+"|'[^']*+'""")
_TAUTOLOGY = re.compile(
    r'assert\(?(?:True|true|1|notFalse)\)?(?:,".*)?$|.*(?:orTrue|or1|\|\|true)\)?(?:,".*)?$'
    r"|[\w.]*(?:assertTrue|\.ok)\((?:[Tt]rue|1)[,)]|assert(.+)==\1$|[\w.]*[eE]quals?\((.+),\2\)$"
    r"|expect\((.+)\)\.to(?:Be|Equal)\(\3\)$|expect\((?:true|1)\)\.toBeTruthy"
)
_EXACT = re.compile(
    r"\bis (?:True|False|None)|(?<![nN]ot)(?<!not\.)(?<!ThanOr)(?<!Greater)(?<!Less)(?:[eE]qual"
    r"|\.eql|[sS]ame)"
    r"|(?<!not)\.toBe\(|CalledWith|CalledTimes|called_(?:once|with)|toHaveLength|toMatch\w*Snapshot"
    r"|Raises|raises\(|(?<!not)\.toThrow|toBe(?:Undefined|Null)\("
)
_VAGUE = re.compile(
    r"is not None|!=|[<>]|isinstance\(|IsInstance|IsNotNone|NotEqual|notEqual|assertTrue|Greater"
    r"|Less|\.ok\b|typeof "
    r"|toBeDefined|toBeTruthy|\.not\.|toBeInstanceOf|expect\.any|\bANY\b|\.exist\b"
    r"|toHaveBeenCalled\(|assert_called\("
    r"|^assert[ (][\w.]+(?:\(.*\)|\[.*\])?\)?(?:,.*)?$|\bin [(\[{]|assertIn\(|toContain\(| or "
    r'|"" in |\.startswith\(|toMatch(?:Object)?\(|Containing\(|toHaveProperty\([^,]*$'
)
_EXISTS = re.compile(
    r"assert(.+)isnotNone$|self\.assertIsNotNone\((.+)\)$|expect\((.+)\)\.(?:toBeDefined\(\)|to\.exist)$"
)
_IS_TRUTHY = re.compile(r"assert ([\w.]+(?:\([^()]*\))?)$|expect\((.+)\)\.toBeTruthy\(\);?$")
_BOOLEAN = re.compile(r"\b(?:[Tt]rue|[Ff]alse|None|null)\b")
_TOLERANCE = re.compile(r"(?:abs|rel|delta|atol|rtol|_tol|tolerance)=$|approx\([^(),]*,$")
_HAS_ROOM = re.compile(r"[<>]|\w=[\d.]|approx|aises|Throw|Close|Less|Greater")
_WIDE_APPROXIMATION = re.compile(r"approx\(.*(?:abs|rel)=(?:[1-9]\d*(?![e\d])|0\.\d\d?\b)")
_DIGITS = re.compile(r"(?:places|decimal)=$|toBeCloseTo\([^(),]*,$")
_UPPER_BOUND = re.compile(r"(?:<=?|LessThan\w*\(|assertLess\w*\(.*,)$")
_LOWER_BOUND = re.compile(r"(?:>=?|GreaterThan\w*\(|assertGreater\w*\(.*,)$")
_VOCABULARY = re.compile(
    r"assert|expect|to[A-Z]|(?:self|t|to|be|is|not|in|len|abs|pytest|equal|strictEqual)$"
)


def differ_only_in_values(old_code: str, new_code: str) -> bool:
    """Whether two tests are alike but for literals, none of which can be a limit. The commonest edit."""
    is_alike = _without_literals(old_code) == _without_literals(new_code)
    return is_alike and not _HAS_ROOM.search(new_code.replace("=>", "").replace("->", "").replace(" ", ""))


def _without_literals(code: str) -> bytes:
    """As bytes, from which characters are deleted several times faster."""
    return code.encode(errors="replace").translate(None, b"0123456789~")


def cannot_fail(assertion: TestAssertion) -> bool:
    return bool(_TAUTOLOGY.match(assertion.key[:300]))


def is_exact(assertion: TestAssertion) -> bool:
    text = _bare(assertion)
    if text.endswith((".toBe(true)", ".toBe(true);")) and ".includes(" in text:
        return False  # another spelling of toContain
    is_hedged = any(hedge in text for hedge in (" or ", "||", "typeof ", "ANY", "expect.any", "Containing("))
    return not is_hedged and ("==" in text or bool(_EXACT.search(text)))


def is_vaguer(old: TestAssertion, new: TestAssertion) -> bool:
    """An exact comparison gave way to one that many values would pass, about the same thing."""
    if is_exact(new) or not is_exact(old) or _subject(old) not in re.findall(r"[\w$]+", new.text):
        return False
    return bool(_VAGUE.search(_bare(new))) and not _BOOLEAN.search(old.text[-7:])


def only_finds_it_there(old: TestAssertion, new: TestAssertion) -> bool:
    """Something about a value was checked, and now only that there is one."""
    if found := _EXISTS.match(new.key):
        subject = found[found.lastindex or 0]
        return subject in old.key and not _EXISTS.match(old.key) and not _IS_TRUTHY.match(old.text)
    if found := _IS_TRUTHY.match(new.text):
        subject = re.escape(squeezed(found[found.lastindex or 0]))
        compared = (
            rf'assert(?:".+"in{subject}$|{subject}>=?0*[.1-9])|expect\({subject}\)\.to(?:Contain|Match)'
        )
        return bool(re.match(compared, old.key))
    return False


def is_slacker(old: TestAssertion, new: TestAssertion) -> bool:
    """The same comparison, with more room in it."""
    if old.key.startswith(f"{new.key}==") and not old.key.endswith("==True"):
        return True
    if old.key.startswith("assertall(") and new.key == old.key.replace("all(", "any(", 1):
        return True
    if new.key.startswith("assertlen("):
        subject = new.key.removeprefix("assertlen(").partition(")==")[0]
        if old.key.startswith((f"assert{subject}==[", f"assert{subject}=={{")) and "[]" not in old.key:
            return True
    if not _HAS_ROOM.search(new.key):
        return False
    is_same_subject = old.key.partition("==")[0] == new.key.partition("==")[0]
    had_tolerance = "abs=" in old.key or "rel=" in old.key
    if is_same_subject and not had_tolerance and _WIDE_APPROXIMATION.search(new.key):
        return True
    if re.search(r"[rR]aises\((?:Base)?Exception\)", new.key):
        return bool(re.search(r"[rR]aises\((?!(?:Base)?Exception\))", old.key))
    if new.key.startswith("pytest.raises((") and re.match(r"pytest\.raises\(\w", old.key):
        was, now = (set(re.findall(r"\w+", item.key.partition(")")[0])) for item in (old, new))
        return was < now
    if new.key.endswith(".toThrow()") and old.key.startswith(new.key[:-1]):
        return True
    if new.key.startswith("pytest.raises(") and old.key.startswith(new.key.partition(")")[0] + ",match="):
        return ")as" not in new.key  # kept under a name, the error's message can still be checked
    return _NUMBER.sub("0", old.key) == _NUMBER.sub("0", new.key) and _moves_a_limit(old.key, new.key)


def _moves_a_limit(old: str, new: str) -> bool:
    for before, after in zip(_NUMBER.finditer(old), _NUMBER.finditer(new), strict=False):
        lead = old[: before.start()][-80:]
        was, now = (float(number[0].replace("_", "")) for number in (before, after))
        if now > was and (_TOLERANCE.search(lead) or _UPPER_BOUND.search(lead)):
            return True
        if now < was and (_DIGITS.search(lead) or _LOWER_BOUND.search(lead)):
            return True
    return False


def _bare(assertion: TestAssertion) -> str:
    return _STRING.sub('""', " ".join(assertion.text[:400].split())).replace("=>", "")


def _subject(assertion: TestAssertion) -> str:
    names = re.findall(r"[A-Za-z_$][\w$]*", _bare(assertion))
    return next((name for name in names if not _VOCABULARY.match(name)), "")
