"""Fills the prompt files in prompts/. Values are inserted once and never read as templates."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from string import Template

from goldgate.records.hashes import content_hash

# Local servers turn these into real control tokens, with which a text could write the judge's turn.
_CONTROL_TOKEN = re.compile(r"<(?=[|｜][^\s<>]{1,40}[|｜]>|(?:start|end)_of_turn>)|\[(?=/?INST\])")


def fill(prompt: str, **values: str) -> str:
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
    return Template((Path(__file__).with_name("prompts") / f"{prompt}.txt").read_text("utf-8").strip())
