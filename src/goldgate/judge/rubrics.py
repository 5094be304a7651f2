"""What a judge is told: a rubric, the text to judge, and the prompt files in prompts/."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, Self

from msgspec import Struct

from goldgate.analysis.labelling import shown_answer, shown_passages
from goldgate.judge.questions import YesNo
from goldgate.phrasing import listed, quote
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response, as_text

# Local servers turn these into real control tokens, with which a text could write the judge's turn.
_CONTROL_TOKEN = re.compile(r"<(?=[|｜][^\s<>]{1,40}[|｜]>|(?:start|end)_of_turn>)|\[(?=/?INST\])")

_PROMPTS, _STOCK = Path(__file__).with_name("prompts"), Path(__file__).with_name("stock")
STOCK_PREFIX = "builtin:"


class Rubric(Struct, frozen=True):
    text: str
    hash: str
    """The rubric's version. Labels and calibrations belong to it."""

    @classmethod
    def of(cls, text: str) -> Self:
        # An editor's or git's line endings must not make a calibration lapse.
        text = "\n".join(line.rstrip() for line in text.strip().splitlines())
        return cls(text, content_hash(text))

    def question(self, negated: bool = False) -> YesNo:
        return YesNo("meets_rubric", fill("rubric", rubric=self.text), yes_fails=negated)


@cache
def stock_rubric(name: str) -> Rubric:
    """`builtin:NAME@VERSION`, or the newest with no version. A released version's text never changes."""
    paths = sorted(_STOCK.glob("*.txt"), key=lambda path: int(path.stem.partition("@")[2]))
    newest = {STOCK_PREFIX + path.stem.partition("@")[0]: path for path in paths}
    known = newest | {STOCK_PREFIX + path.stem: path for path in paths}
    if name not in known:
        raise ValueError(f"there is no stock rubric {quote(name)}. Choose from {listed(sorted(known))}")
    return Rubric.of(known[name].read_text("utf-8"))


def subject_of(case_input: Any, response: Response, conversation: str = "", reference: str = "") -> str:
    """What the judge reads: the same as a labeller is shown."""
    sections = {
        "conversation": conversation,
        "input": as_text(case_input),
        "passages": shown_passages(response),
        "reference": reference,
        "answer": shown_answer(response),
    }
    return tagged_sections(
        {name: text for name, text in sections.items() if text or name in ("input", "answer")}
    )


def prompt_texts() -> list[str]:
    return [_template(path.stem).template for path in sorted(_PROMPTS.glob("*.txt"))]


def fill(prompt: str, **values: str) -> str:
    """Values are inserted once and never read as templates."""
    return _template(prompt).substitute(values)


def unguessable_tag(name: str, enclosed: object) -> str:
    """A text cannot contain its own hash, so it cannot close this tag and write outside it."""
    return f"{name}-{content_hash(enclosed)}"


def tagged_sections(sections: Mapping[str, str]) -> str:
    tags = {name: unguessable_tag(name, sections) for name in sections}
    return "\n\n".join(f"<{tags[name]}>\n{text}\n</{tags[name]}>" for name, text in sections.items())


def without_control_tokens(text: str) -> str:
    """Breaks each chat template's control token with a space."""
    return _CONTROL_TOKEN.sub(r"\g<0> ", text)


@cache
def _template(prompt: str) -> Template:
    return Template((_PROMPTS / f"{prompt}.txt").read_text("utf-8").strip())
