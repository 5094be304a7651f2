"""What identifies a suite and its parts, so that two people can tell that they ran the same thing."""

from base64 import b64decode
from hashlib import sha256
from typing import Any

from msgspec import Struct, to_builtins

from goldgate.config import BUILTIN
from goldgate.records.cases import Case, Profile
from goldgate.records.hashes import content_hash
from goldgate.suites.loader import builtin_names, load_suite
from goldgate.suites.suite import Suite


class Manifest(Struct, frozen=True):
    name: str
    description: str | None
    version: str | None
    profile: Profile
    seed: int | None
    as_of: str | None
    cases: int
    categories: dict[str, int]
    suite_hash: str
    """The one that runs record. It covers checks and references too."""
    prompt_hash: str
    """Of what a target is given. Recorded answers stay valid for as long as it holds."""
    fixture_hashes: dict[str, tuple[str, ...]]
    """The SHA-256 of each image file, by case id."""
    check_versions: dict[str, int]
    limits: tuple[str, ...]


def manifest(suite: Suite) -> Manifest:
    categories: dict[str, int] = {}
    fixtures = {}
    for case in suite:
        if case.category is not None:
            categories[case.category] = categories.get(case.category, 0) + 1
        if case.images:
            fixtures[case.id] = tuple(sha256(b64decode(one.data_base64)).hexdigest() for one in case.images)
    return Manifest(
        name=suite.name,
        description=suite.meta.description,
        version=suite.meta.version,
        profile=suite.meta.profile,
        seed=suite.meta.seed,
        as_of=suite.meta.as_of,
        cases=suite.size,
        categories=categories,
        suite_hash=suite.hash,
        prompt_hash=content_hash([prompt_of(case) for case in suite]),
        fixture_hashes=fixtures,
        check_versions=suite.check_versions,
        limits=suite.meta.limits,
    )


def bundled_manifests() -> list[Manifest]:
    return [manifest(load_suite(BUILTIN + name)) for name in builtin_names()]


def prompt_of(case: Case) -> dict[str, Any]:
    """All that a target is given for a case, and nothing that would give its answer away."""
    optional = {
        "system": case.system,
        "vars": case.vars,
        "turns": [turn.input for turn in case.turns],
        "images": [image.data_url for image in case.images],
        "tools": to_builtins(case.tools),
        "tool_results": case.tool_results,
    }
    return {"id": case.id, "input": case.input} | {key: value for key, value in optional.items() if value}
