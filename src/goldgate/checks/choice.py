"""The `choice` check: which option of a multiple-choice question an answer picks."""

import re
from collections.abc import Sequence

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.folding import fold, undisguised
from goldgate.phrasing import quote
from goldgate.records.responses import Response, as_text

# "A" and "I" are also words, and so is any small letter unless a bracket or the end follows it.
_LETTER = (
    r"(?:[B-HJ-Z](?![\w'’+#-]|\.\w)"
    r"|[AI](?![\w'’-]|\.\w| (?!(?:because|as|since|is|and|or|which|but)\b)[a-z\d])"
    r"|[a-z](?=[)\]]|\.?$))"
)
_NUMERAL = r"\d{1,2}(?!\w|[.,]\d)"
_OPENING = r"(?i:(?:option|choice|letter|number) )?[(\[]? ?"
_DECLARING = (
    r"(?i:(?<!wrong )(?<!incorrect )\b"
    r"(?:answer|antwort|(?:correct|right|best|my|final) (?:option|choice|one))"
    r"(?: to \w+ question| here)?(?: (?:is|ist|would be|must be|should be))?(?: (?:therefore|\w+ly))?[:=]?"
    r"|\b(?:choose|pick|select|go with)|\bit(?: is|['’]s)(?= (?:option |\()|\W*\w\W*$)"
    r"|(?:答案|正解)[是は为]?:?)\s{0,9}"
)
_MARKUP = re.compile(r"""\\(?:text|textbf|mathrm|mathbf)\b|\\[()\[\]]|[*_`${}"]""")


class MultipleChoice(Check, frozen=True, kw_only=True):
    expected: str | int
    """The right option's label: a letter, or a number up to 99."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Z]|\d{1,2}", self.label):
            raise ValueError(
                f'expected must be an option\'s label, such as "C" or 3, not {quote(self.expected)}'
            )

    @property
    def label(self) -> str:
        return str(self.expected).strip("()[]. ").upper()

    def evaluate(self, response: Response, context: Context) -> Finding:
        form = _NUMERAL if self.label.isdigit() else _LETTER
        text = _MARKUP.sub("", undisguised(response.text).replace("\\boxed", " answer: ")).strip()
        text = re.sub(r"[^\S\n]+", " ", text)
        chosen = _chosen(text, form) or _named_by_text(text, as_text(context.input), form)
        if len(chosen) == 1:
            return Finding(float(chosen == [self.label]), f"it picks {chosen[0]}")
        observed = (
            f"it names {' and '.join(chosen)}" if chosen else f"it picks no option: {quote(response.text)}"
        )
        if self.negate:
            raise CheckError(observed)
        return Finding(0.0, observed)

    def expectation(self) -> str:
        return f"to pick {self.label}"


def _chosen(text: str, form: str) -> list[str]:
    """The last option that it declares. Failing that, one that opens or closes it, or the only one named."""
    label = rf"{_OPENING}({form})[)\]]?"
    labels = rf"{label}(?:(?:,| ?/|,? (?:or|and)) ?{label}(?! is\b))?"
    approved = rf"(?<!\w){labels} is (?:the |my )?(?:correct|right|best|answer)\b"
    declared = [
        found for pattern in (_DECLARING + labels, approved) for found in re.finditer(pattern, text, re.M)
    ]
    if declared:
        return _distinct(max(declared, key=re.Match.start).groups())
    lines = text.splitlines() or [""]
    leading = [re.match(rf" ?{labels}(?:(?<=[)\]])|[.:]|,? (?:-|because)| ?$)", line) for line in lines]
    if (alone := leading[-1]) and alone.end() >= len(lines[-1].rstrip()):
        return _distinct(alone.groups())
    # Several lines that open with labels are the options again.
    if (first := leading[0] or leading[-1]) and len({found[1] for found in leading if found}) == 1:
        return _distinct(first.groups())
    named = [*re.finditer(rf"(?:\(|(?i:\boption ))({form})", text, re.M)]
    return (
        [] if re.search(r"(?i)\b(?:not|wrong|incorrect)\b|n['’]t", text) else _distinct([f[1] for f in named])
    )


def _named_by_text(text: str, question: str, form: str) -> list[str]:
    """For an answer that is just the wording of one of the question's options."""
    said = fold(re.split(_DECLARING, text)[-1], False).strip(" .")
    options = re.findall(rf"^[ \t]*+\(?({form})[.):] *+(.+)", question, re.M)
    return _distinct([label for label, wording in options if fold(wording, False).strip(" .") == said])


def _distinct(labels: Sequence[str | None]) -> list[str]:
    return list(dict.fromkeys(label.upper() for label in labels if label))
