"""The `[benchmark]` table."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from goldgate.config import CONFIG_NAME, Config, Settings, read_table

PLACE = f"{CONFIG_NAME} [benchmark]"

Folder = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+$")]


class BenchmarkSettings(Settings, frozen=True):
    suites: tuple[str, ...] = ()
    """With none, the project's own [[suites]]."""
    models: tuple[str, ...] = ()
    """Names of targets, or PROVIDER:NAME. With none, every target that is a model."""
    evidence: Folder = "evidence"
    site: Folder = "site"


def benchmark_settings(config: Config) -> BenchmarkSettings:
    return read_table(config.file.benchmark, BenchmarkSettings, PLACE)


def evidence_folder(config: Config) -> Path:
    return config.root / benchmark_settings(config).evidence
