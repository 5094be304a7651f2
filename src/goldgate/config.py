"""goldgate.toml. Nothing needs one: without it, the working directory is the project."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, TypeVar, Unpack, cast, get_args

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from goldgate.errors import InputError, did_you_mean
from goldgate.records.cases import SuiteLayout
from goldgate.records.policy import (
    Allowance,
    Demands,
    Increase,
    Limit,
    Override,
    Points,
    Policy,
    Posture,
    Quarantine,
    Share,
    SuitePolicy,
)
from goldgate.validation import read_table as read_table

CONFIG_NAME = "goldgate.toml"
BUILTIN = "builtin:"
FIXED_CONCURRENCY = 8
MOST_CONCURRENCY = 128

Count = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]
Table = dict[str, Any]


def suite_name(source: str) -> str:
    """Of a file, or of `builtin:NAME`."""
    return Path(source.removeprefix(BUILTIN)).stem


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Base of every table that users type: an unknown key is an error."""


class RunSettings(Settings, frozen=True):
    repeats: Count | Literal["auto"] = 1
    concurrency: Count | Literal["auto"] = "auto"
    timeout: Positive = 60.0
    retries: Annotated[int, Meta(ge=0, le=20)] = 2
    max_cost: Positive | None = None
    rate: Positive | None = None
    """Calls a second."""
    cache: bool = False
    trace: bool = False
    """Read the OpenTelemetry spans of every function, command and HTTP app."""
    columns: dict[str, str] | None = None
    checks: list[Table] | None = None

    @property
    def fixed_concurrency(self) -> int:
        """For functions, commands, apps and whatever else has no pace to find."""
        return FIXED_CONCURRENCY if self.concurrency == "auto" else self.concurrency

    @property
    def most_concurrency(self) -> int:
        """The ceiling for models and judges."""
        return MOST_CONCURRENCY if self.concurrency == "auto" else self.concurrency


class PolicySettings(Settings, frozen=True):
    threshold: Share | None = None
    case_threshold: Share | None = None
    tolerance: Points = 1.0
    min_coverage: Share = 1.0
    max_age_hours: Positive = 26.0
    min_kappa: Share = 0.6
    max_broken: Allowance | None = None
    min_pass_rate: Share | None = None
    max_latency_increase: Increase | None = None
    max_token_increase: Increase | None = None
    max_cost_increase: Increase | None = None
    tags: dict[str, Share] = field(default_factory=dict)
    categories: dict[str, Share] = field(default_factory=dict)
    keep_answers: bool | None = None
    """None keeps those of the baselines that have them already."""


class SuiteSettings(Settings, frozen=True):
    path: str
    target: str | None = None
    threshold: Share | None = None
    case_threshold: Share | None = None
    tolerance: Points | None = None
    min_coverage: Share | None = None
    repeats: Count | Literal["auto"] | None = None
    gating: bool | None = None
    columns: dict[str, str] | None = None
    checks: list[Table] | None = None
    max_broken: Allowance | None = None
    min_pass_rate: Share | None = None
    max_latency_increase: Increase | None = None
    max_token_increase: Increase | None = None
    max_cost_increase: Increase | None = None

    @property
    def name(self) -> str:
        return suite_name(self.path)


class ConfigFile(Settings, frozen=True):
    project: str | None = None
    posture: Posture = "gating"
    target: str | None = None
    """The target of suites that name none."""
    main_branch: str | None = None
    """The branch that the evidence page and alerts follow, where it is not main, master or trunk."""
    targets: dict[str, Table] = field(default_factory=dict)
    suites: tuple[SuiteSettings, ...] = ()
    policy: PolicySettings = PolicySettings()
    run: RunSettings = RunSettings()
    quarantine: tuple[Quarantine, ...] = ()
    override: tuple[Override, ...] = ()
    # Each of these tables is validated by the feature that reads it.
    judges: dict[str, Table] = field(default_factory=dict)
    prices: dict[str, Table] = field(default_factory=dict)
    verify: Table = field(default_factory=dict)
    canary: Table = field(default_factory=dict)
    benchmark: Table = field(default_factory=dict)
    hub: Table = field(default_factory=dict)


class Overrides(TypedDict, total=False):
    """Keys of [run] and [policy] that a flag or a keyword of the library may set. None sets nothing."""

    threshold: float | None
    case_threshold: float | None
    tolerance: float | None
    min_coverage: float | None
    max_broken: int | None
    min_pass_rate: float | None
    repeats: int | Literal["auto"] | None
    concurrency: int | Literal["auto"] | None
    timeout: float | None
    retries: int | None
    max_cost: float | None
    rate: float | None
    cache: bool | None
    trace: bool | None
    columns: dict[str, str] | None
    checks: list[Table] | None


def _joined(checks: list[Table] | None, more: list[Table] | None) -> list[Table]:
    return [*(checks or ()), *(check for check in more or () if check not in (checks or ()))]


def take_overrides(typed: dict[str, Any]) -> Overrides:
    """Takes out of `typed` the flags or keywords that override goldgate.toml."""
    return cast(Overrides, {name: typed.pop(name) for name in Overrides.__optional_keys__ if name in typed})


S = TypeVar("S", bound=Settings)


class Config(Struct, frozen=True, dict=True):
    root: Path
    """Holds goldgate.toml, baselines/ and .goldgate/."""
    file: ConfigFile = ConfigFile()

    @property
    def project(self) -> str:
        # A folder's name may be any bytes, and a project's must be text.
        return self.file.project or os.fsencode(self.root.name).decode(errors="replace") or "default"

    @property
    def state_dir(self) -> Path:
        return self.root / ".goldgate"

    def make_state_dir(self, *parts: str) -> Path:
        """A folder under .goldgate/, which ignores itself in git."""
        folder = self.state_dir.joinpath(*parts)
        folder.mkdir(parents=True, exist_ok=True)
        ignore = self.state_dir / ".gitignore"
        if not ignore.exists():
            ignore.write_text("*\n", encoding="utf-8")
        return folder

    def suite(self, name: str) -> SuiteSettings | None:
        return self._suites.get(name)

    def setting(self, suite: str, key: str) -> Any:
        """The suite's own value for a key of [run] or [policy], or else the project's."""
        values = (getattr(table, key, None) for table in (self.suite(suite), self.file.run, self.file.policy))
        return next((value for value in values if value is not None), None)

    def layout(self, suite: str) -> SuiteLayout | None:
        columns, own = self.setting(suite, "columns"), self.suite(suite)
        checks = _joined(own.checks if own else None, self.file.run.checks)
        return SuiteLayout(columns or {}, tuple(checks)) if columns or checks else None

    def overridden(self, **overrides: Unpack[Overrides]) -> "Config":
        """An override beats both the project's value and each suite's own, but checks only add."""
        added = overrides.pop("checks", None)

        def changed(table: S) -> S:
            values = asdict(table)
            given = {key: value for key, value in overrides.items() if key in values and value is not None}
            return read_table(values | given, type(table), "run settings") if given else table

        file = self.file
        if added:
            run = asdict(file.run) | {"checks": _joined(file.run.checks, added)}
            file = replace(file, run=read_table(run, RunSettings, "run settings"))
        suites = tuple(map(changed, file.suites))
        return Config(
            self.root, replace(file, run=changed(file.run), policy=changed(file.policy), suites=suites)
        )

    def target_name(self, suite: str | None) -> str | None:
        """The suite's own target, or else the project's, or else the only one."""
        own, targets = self.suite(suite) if suite else None, self.file.targets
        only = next(iter(targets)) if len(targets) == 1 else None
        return (own.target if own else None) or self.file.target or only

    def source(self, path: str) -> str:
        """A suite path from the configuration or a run, usable from the working directory."""
        if path.startswith(BUILTIN) or self.root == Path.cwd():
            return path
        return str(self.root / path)

    def source_of(self, suite: str, recorded: str | None) -> str | None:
        """Today's file for a stored run: the configured one, or else the one that the run `recorded`."""
        path = configured.path if (configured := self.suite(suite)) else recorded
        return self.source(path) if path else None

    def sources(self, named: Sequence[str]) -> Sequence[str]:
        """The suites that were named, or else the configured ones."""
        if not (named or self.file.suites):
            raise InputError(
                f"No suite is named. Give a file, list [[suites]] in {CONFIG_NAME}, or try `goldgate init`."
            )
        return named or [self.source(suite.path) for suite in self.file.suites]

    @cached_property
    def policy(self) -> Policy:
        file = self.file
        return Policy(
            posture=file.posture,
            tolerance=file.policy.tolerance,
            min_coverage=file.policy.min_coverage,
            max_age_hours=file.policy.max_age_hours,
            min_kappa=file.policy.min_kappa,
            suites={suite.name: self._suite_policy(suite) for suite in file.suites},
            quarantines=file.quarantine,
            overrides=file.override,
            main_branch=file.main_branch,
            demands={name: self._demands(name) for name in ("", *self._suites)},
            tags=file.policy.tags,
            categories=file.policy.categories,
            **_limits(file.policy),
        )

    @cached_property
    def _suites(self) -> dict[str, SuiteSettings]:
        return {suite.name: suite for suite in self.file.suites}

    def _demands(self, suite: str) -> Demands:
        bars = [self.setting(suite, key) for key in ("threshold", "case_threshold", "repeats")]
        return Demands(self.target_name(suite), bars[0], bars[1], bars[2] if isinstance(bars[2], int) else 1)

    def _suite_policy(self, suite: SuiteSettings) -> SuitePolicy:
        target = self.target_name(suite.name)
        is_model = target is not None and "model" in self.file.targets[target]
        return SuitePolicy(
            suite.gating, suite.tolerance, suite.min_coverage, target, is_model, **_limits(suite)
        )


def _limits(table: PolicySettings | SuiteSettings) -> dict[str, Any]:
    return {key: getattr(table, key) for key in get_args(Limit)}


def load_config(start: Path | None = None) -> Config:
    """The nearest goldgate.toml from `start` upward, looking no further than the repository's top."""
    start = (start or Path.cwd()).resolve()
    for folder in (start, *start.parents):
        if (folder / CONFIG_NAME).is_file():
            return Config(folder, _read(folder / CONFIG_NAME))
        if (folder / ".git").exists():
            break
    return Config(start)


def _read(path: Path) -> ConfigFile:
    import tomllib

    from goldgate.decoding import read_text

    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from error
    if isinstance(suites := table.get("suites"), list):
        table["suites"] = [{"path": suite} if isinstance(suite, str) else suite for suite in suites]
    elif isinstance(suites, dict):
        raise InputError(f'{path}: write each suite as [[suites]] with path = "FILE" under it.')
    file = read_table(table, ConfigFile, str(path))
    _check_references(file, path)
    return file


def _check_references(file: ConfigFile, path: Path) -> None:
    for target in (file.target, *(suite.target for suite in file.suites)):
        if target is not None and target not in file.targets:
            hint = did_you_mean(target, file.targets) or f" Add a [targets.{target}] table."
            raise InputError(f'{path}: no target is named "{target}".{hint}')
    for suite in file.suites:
        # Its files would run under their own names, and so without this table's threshold.
        if os.path.isdir(path.parent / suite.path):
            raise InputError(f'{path}: the suite "{suite.path}" is a folder. List each of its files.')
    for name, count in Counter(suite.name for suite in file.suites).items():
        if count > 1:
            raise InputError(f'{path}: two suites are named "{name}". Rename one of the files.')
