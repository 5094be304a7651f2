"""The text of an imported project's goldgate.toml."""

from typing import Any

from goldgate.toml_text import toml_value

Table = dict[str, Any]


def config_text(suites: list[Table], targets: dict[str, Table], judges: dict[str, Table], run: Table) -> str:
    tables = [
        *(("[[suites]]", suite) for suite in suites),
        *((f"[targets.{_key(name)}]", table) for name, table in targets.items()),
        *((f"[judges.{_key(name)}]", table) for name, table in judges.items()),
        ("[run]", run),
    ]
    return "\n".join(_section(heading, kept) for heading, table in tables if (kept := _without_nulls(table)))


def _section(heading: str, table: Table) -> str:
    return heading + "\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in table.items())


def _key(name: str) -> str:
    return name if name.isascii() else toml_value(name)


def _without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value
