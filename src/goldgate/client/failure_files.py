"""failures/*.md: accounts of what went wrong, kept in git and published with the evidence."""

import re
from pathlib import Path
from typing import Any

import yaml

from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.records.hub import PublishedFailure
from goldgate.validation import read_table

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"\s#(?:\s+[^\s\d].*|\s*)$")
_TITLE = re.compile(r"\A\s*#[^\S\n]+(.+)")
_LESSON = re.compile(r"^#{1,6}[^\S\n]+lessons?(?:\slearn(?:ed|t))?:?[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
_ACCOUNT = re.compile(r"\A\s*#{2,6}[^\S\n]+account:?[^\S\n]*$", re.IGNORECASE | re.MULTILINE)


def failure_paths(config: Config) -> list[Path]:
    found = (config.root / "failures").glob("[!.]*.[mM][dD]")
    return sorted(path for path in found if path.stem.lower() != "readme")


def read_failure(path: Path) -> PublishedFailure:
    parts = _FRONT_MATTER.match(re.sub(r"\r\n?", "\n", read_text(path)))
    if parts is None:
        raise InputError(f"{path}:1: begin with `date:` and `status:` lines between two lines of ---.")
    fields = {"id": re.sub(r"[^A-Za-z0-9._-]+", "-", path.stem).strip("-_.")} | _sections(parts[2])
    fields |= _front_matter(parts[1], path)
    if not fields["account"]:
        raise InputError(f"{path}: has no account. Write what happened below the second ---.")
    return read_table(fields | {"origin": "file"}, PublishedFailure, str(path))


def _front_matter(text: str, path: Path) -> dict[str, Any]:
    try:
        # Every value stays text, so that an id such as 007 is not read as a number.
        table = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}:{mark.line + 2 if mark else 2}: is not valid YAML. Put the value in quotes."
        ) from error
    if not isinstance(table, dict):
        raise InputError(f"{path}:2: write the lines between the --- as `name: value`.")
    fields = {name.lower(): value for name, value in (table | _numbered(text)).items() if value != ""}
    if "run" in fields:
        fields["run_id"] = fields.pop("run")
    if isinstance(fields.get("status"), str):
        fields["status"] = fields["status"].lower()
    return fields


def _numbered(text: str) -> dict[str, str]:
    """Free text such as `Ticket #4112`, which YAML cuts at the #. A comment has a space after its #."""
    whole, table = {}, yaml.compose(text, yaml.BaseLoader)
    for name, value in table.value if table else ():
        if name.value.lower() in ("source", "title") and value.id == "scalar" and not value.style:
            rest = text[value.end_mark.index :].partition("\n")[0]
            whole[name.value] = (value.value + _COMMENT.sub("", rest)).strip()
    return whole


def _sections(body: str) -> dict[str, Any]:
    title = _TITLE.match(body)
    account, *lessons = _LESSON.split(body[title.end() :] if title else body, maxsplit=1)
    return {
        "title": title[1].strip() if title else "",
        "account": _ACCOUNT.sub("", account).strip(),
        "lesson": "".join(lessons).strip(),
    }
