"""Collects suites as tests. pytest loads this on every run, so it imports nothing until a suite is found."""

from pathlib import Path

import pytest

TARGET_FLAGS = ("python", "cmd", "answers", "model", "base-url", "target")
_SUITE_SUFFIXES = (".jsonl", ".json", ".yaml", ".yml", ".csv", ".tsv", ".xlsx", ".parquet")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("goldgate", "golden suites as tests, one item a case")
    group.addoption(
        "--goldgate", action="store_true", help="Also collect the suites that goldgate.toml lists."
    )
    for flag in TARGET_FLAGS:
        group.addoption(f"--goldgate-{flag}", metavar="VALUE", help=f"As `goldgate run --{flag}`.")
    group.addoption("--goldgate-threshold", type=float, metavar="0..1", help="As `goldgate run --threshold`.")


def pytest_configure(config: pytest.Config) -> None:
    # A suite is one run, so pytest-xdist must not deal its cases out to several workers.
    may_have_suites = _is_asked_for(config) or any(name.endswith(_SUITE_SUFFIXES) for name in config.args)
    if may_have_suites and config.getoption("dist", "no") in ("load", "worksteal", "loadgroup"):
        config.option.dist = "loadfile"


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Only on request: a bare `pytest` never calls a target, nor takes another plugin's files."""
    if file_path.suffix.lower() not in _SUITE_SUFFIXES:
        return None
    named, asked = parent.session.isinitpath(file_path), _is_asked_for(parent.config)
    if not (named or asked):
        return None
    from goldgate.pytest_plugin.items import SuiteFile, is_configured

    return (
        SuiteFile.from_parent(parent, path=file_path)
        if (named and asked) or is_configured(file_path)
        else None
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    """Adds the listed suites that pytest's search misses: bundled ones, and any that it passes over."""
    if _is_asked_for(session.config):
        from goldgate.pytest_plugin.items import uncollected_suites

        for suite in uncollected_suites(session):
            items += session.genitems(suite)


def _is_asked_for(config: pytest.Config) -> bool:
    return any(config.getoption(flag) for flag in ("--goldgate", *(f"--goldgate-{f}" for f in TARGET_FLAGS)))
