"""A project that runs as it stands: a configuration, a suite and, if none was named, a target."""

from pathlib import Path
from string import Template
from typing import Any

from goldgate.config import CONFIG_NAME
from goldgate.errors import InputError
from goldgate.toml_text import toml_value

_TEMPLATES = Path(__file__).with_name("templates")


def _template(name: str) -> str:
    return (_TEMPLATES / f"{name}.in").read_text(encoding="utf-8")


def write_starter(root: Path, project: str, target: dict[str, Any] | None) -> tuple[list[str], list[str]]:
    """Returns the paths written and the paths kept. A project that has a configuration gets nothing."""
    table = target or {"python": "golden_target:answer"}
    if None in table.get("params", {}).values():
        raise InputError(f"{CONFIG_NAME} cannot hold a --param that is null. Leave it out.")
    lines = "\n".join(f"{key} = {toml_value(value)}" for key, value in table.items())
    gating = (
        "gating = true  # A suite run on a model is advisory unless it says this.\n"
        if "model" in table
        else ""
    )
    config = Template(_template(CONFIG_NAME)).substitute(
        project=toml_value(project), target=lines, gating=gating
    )
    if (root / CONFIG_NAME).exists():
        return [], [CONFIG_NAME]
    files = {CONFIG_NAME: config, "suites/golden.jsonl": _template("golden.jsonl")}
    if not target:
        files["golden_target.py"] = _template("golden_target.py")
    return write_new_files(root, files)


def write_new_files(root: Path, files: dict[str, str]) -> tuple[list[str], list[str]]:
    """Never replaces a file. Returns the paths written and the paths kept."""
    kept = [name for name in files if (root / name).exists()]
    written = [name for name in files if name not in kept]
    for name in written:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(files[name], encoding="utf-8", newline="\n")
    return written, kept
