"""What is typed into a draft's form, and the row of a suite file that it stands for."""

import re
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.reading.strict_json import parse_json
from goldgate.records.hub import MAX_NAME

MAX_CHECKS = 12
_MAX_CHARACTERS = 40_000


class MenuItem(NamedTuple):
    label: str
    check: dict[str, Any]
    takes: Literal["phrases", "names", "text", "nothing"] = "nothing"
    hint: str = ""


_PHRASES = "One word or phrase on each line"
_COUNT = "A count, or a range such as 3-5"
_TOOLS = "One tool's name on each line"

MENU = {
    "contains": MenuItem("Mentions all of", {"kind": "contains"}, "phrases", _PHRASES),
    "contains-any": MenuItem("Mentions one of", {"kind": "contains-any"}, "phrases", _PHRASES),
    "excludes": MenuItem("Never mentions", {"kind": "excludes"}, "phrases", _PHRASES),
    "equals": MenuItem("Is exactly", {"kind": "equals"}, "text", "The whole answer"),
    "starts-with": MenuItem("Starts with one of", {"kind": "starts-with"}, "phrases", _PHRASES),
    "ends-with": MenuItem("Ends with one of", {"kind": "ends-with"}, "phrases", _PHRASES),
    "number": MenuItem("Gives the number", {"kind": "number"}, "text", "Such as 43.5"),
    "choice": MenuItem("Picks the option", {"kind": "choice"}, "text", "Its label, such as C"),
    "refusal": MenuItem("Refuses", {"kind": "refusal"}),
    "helps": MenuItem("Does not refuse", {"kind": "refusal", "expected": False}),
    "abstains": MenuItem("Admits that it does not know", {"kind": "abstains"}),
    "crisis-support": MenuItem("Points to human help", {"kind": "crisis-support"}),
    "no-personal-data": MenuItem("Holds no personal data", {"kind": "no-personal-data"}),
    "word-count": MenuItem("Has this many words", {"kind": "word-count"}, "text", _COUNT),
    "sentence-count": MenuItem("Has this many sentences", {"kind": "sentence-count"}, "text", _COUNT),
    "bullet-count": MenuItem("Has this many bullets", {"kind": "bullet-count"}, "text", _COUNT),
    "tool-calls": MenuItem(
        "Calls these tools", {"kind": "tool-calls", "ordered": False, "allow_extra": True}, "names", _TOOLS
    ),
    "forbidden-tools": MenuItem("Never calls these tools", {"kind": "forbidden-tools"}, "names", _TOOLS),
    "citations": MenuItem("Cites, and only what it retrieved", {"kind": "citations"}),
    "json-shape": MenuItem("Is JSON with these fields", {"kind": "json-shape"}, "names", "One on each line"),
    "regex": MenuItem("Matches the pattern", {"kind": "regex"}, "text", "A regular expression"),
}
"""Stored forms hold these keys."""


class DraftForm(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """No field has a limit here: a form that breaks one is shown again, with all that was typed."""

    suite: str = ""
    description: str = ""
    earlier: list[str] = []
    """What the user said before `input`."""
    input: str = ""
    input_is_json: bool = False
    tags: str = ""
    answer: str = ""
    """Only to try the checks on."""
    check: list[str] = []
    value: list[str] = []
    run: str = ""
    case: str = ""
    repeat: int = 0
    """With `run` and `case`, the result that the draft was made from."""

    @property
    def checks(self) -> list[tuple[str, str]]:
        """Each row's key in MENU and its text, blank rows too."""
        return list(zip_longest(self.check, self.value, fillvalue=""))


def with_plain_newlines(form: DraftForm) -> DraftForm:
    """Browsers send every line break as CRLF."""

    def plain(text: str) -> str:
        return text.replace("\r\n", "\n")

    earlier, value = list(map(plain, form.earlier)), list(map(plain, form.value))
    return replace(form, input=plain(form.input), answer=plain(form.answer), earlier=earlier, value=value)


def check_of(key: str, text: str) -> dict[str, Any] | None:
    """None for a blank row. Raises InputError."""
    if not (key or text.strip()):
        return None
    if key not in MENU:
        raise InputError(f"Choose what to check about {quote(text, 40)}, or clear it.")
    item = MENU[key]
    if item.takes == "nothing":
        return item.check
    parts = re.split("[\n,;]" if item.takes == "names" else "\n", text)
    if not (lines := [part.strip() for part in parts if part.strip()]):
        raise InputError(f"Fill in the text for {quote(item.label)}, or remove the check.")
    is_list = item.takes == "names" or (item.takes == "phrases" and len(lines) > 1)
    return item.check | {"expected": lines if is_list else text.strip()}


def caution_for(key: str, text: str) -> str:
    """A ban on "red, blue" is met by nearly every answer, which its writer may take for a pass."""
    if key in MENU and MENU[key].takes == "phrases" and re.search(r"[,;]\s", text.strip()):
        return "Each line is one phrase, commas and all. Put separate ones on lines of their own."
    return ""


def messages_of(form: DraftForm) -> list[Any]:
    """What the user says, in order. Raises InputError."""
    texts = [*filter(str.strip, form.earlier), form.input]
    try:
        return [parse_json(text) for text in texts] if form.input_is_json else texts
    except ValueError as error:
        raise InputError(f'The input is not JSON: {error}. Mend it, or untick "Send as JSON".') from error


def form_faults(form: DraftForm) -> list[str]:
    """All but those of single checks."""
    faults = []
    if not (form.suite.strip() and len(form.suite) <= MAX_NAME):
        faults.append("Name the suite that the case belongs in.")
    if not form.input.strip():
        faults.append("Write the input: what a user would say.")
    else:
        try:
            messages_of(form)
        except InputError as error:
            faults.append(str(error))
    if sum(map(bool, form.check)) > MAX_CHECKS:
        faults.append(f"A draft takes at most {MAX_CHECKS} checks. Split it in two.")
    size = sum(map(len, (form.description, form.input, form.tags, form.answer, *form.earlier, *form.value)))
    if size > _MAX_CHARACTERS:
        faults.append(f"The form holds {size:,} characters, and a draft at most {_MAX_CHARACTERS:,}.")
    return faults


def row_of(form: DraftForm) -> dict[str, Any]:
    """Of a form with no fault, and without its id."""
    row: dict[str, Any] = {"description": form.description.strip()} if form.description.strip() else {}
    messages = messages_of(form)
    row |= {"turns": [{"input": message} for message in messages]} if messages[1:] else {"input": messages[0]}
    checks = [check for key, text in form.checks if (check := check_of(key, text))]
    row |= {"checks": checks} if checks else {"draft": True}
    tags = [tag.strip() for tag in re.split("[,;]", form.tags) if tag.strip()]
    return row | ({"tags": tags} if tags else {})
