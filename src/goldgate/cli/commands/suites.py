"""goldgate suites: lists the bundled suites, identifies them, and exports their prompts."""

from typing import TYPE_CHECKING

import click
import msgspec

from goldgate.cli.output import format_option, print_json, print_text, write
from goldgate.config import load_config
from goldgate.reports.table import columns

if TYPE_CHECKING:
    from goldgate.suites.manifest import Manifest
    from goldgate.suites.suite import Suite

MANIFEST_SCHEMA = "goldgate.manifest/v1"


@click.group("suites", invoke_without_command=True)
@format_option()
@click.pass_context
def command(context: click.Context, output_format: str) -> None:
    """List the bundled suites, print their manifest, or export their prompts.

    Run one with `goldgate run builtin:NAME`.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_suites, output_format=output_format)
    else:
        context.default_map = {context.invoked_subcommand: {"output_format": output_format}}


@command.command("list")
@format_option()
def list_suites(output_format: str) -> None:
    """List the bundled suites. As JSON, this is their manifest."""
    from goldgate.config import BUILTIN
    from goldgate.suites.manifest import bundled_manifests

    manifests = bundled_manifests()
    if output_format == "json":
        print_json({"schema": MANIFEST_SCHEMA, "suites": manifests})
        return
    rows = [
        (BUILTIN + one.name, str(one.version), str(one.cases), one.suite_hash, one.description or "")
        for one in manifests
    ]
    print_text("\n".join(columns([("Suite", "Version", "Cases", "Hash", "Asks"), *rows])))


@command.command("manifest")
@click.argument("sources", metavar="[SUITE]...", nargs=-1)
@format_option()
def print_manifest(sources: tuple[str, ...], output_format: str) -> None:
    """Print versions, hashes, seeds and as-of dates.

    A SUITE is a bundled suite's name, or a file. With none, every bundled suite is described.
    """
    from goldgate.suites.manifest import bundled_manifests, manifest

    manifests = [manifest(_load(source)) for source in sources] or bundled_manifests()
    if output_format == "json":
        print_json({"schema": MANIFEST_SCHEMA, "suites": manifests})
    else:
        print_text("\n\n".join(map(_described, manifests)))


@command.command("export")
@click.argument("source", metavar="SUITE")
@format_option()
def export(source: str, output_format: str) -> None:
    """Print a suite's prompts as JSON Lines, to be answered elsewhere.

    Add an "answer" to each, and score the file with `goldgate run SUITE --answers FILE`.
    """
    from goldgate.suites.manifest import prompt_of

    suite = _load(source)
    if output_format == "json":
        print_json(list(map(prompt_of, suite)))
    else:
        write(msgspec.json.encode(prompt_of(case)).decode() + "\n" for case in suite)


def _load(source: str) -> "Suite":
    from goldgate.config import BUILTIN
    from goldgate.suites.loader import load_suite

    is_bare_name = source.isidentifier()
    return load_suite(BUILTIN + source if is_bare_name else source, load_config())


def _described(manifest: "Manifest") -> str:
    categories = ", ".join(f"{name} {count}" for name, count in manifest.categories.items())
    facts = [
        ("Suite", manifest.name),
        ("Version", manifest.version or "none"),
        ("Cases", f"{manifest.cases:,}" + (f": {categories}" if categories else "")),
        ("Suite hash", manifest.suite_hash),
        ("Prompt hash", manifest.prompt_hash),
        ("Seed", "none" if manifest.seed is None else str(manifest.seed)),
        ("As of", manifest.as_of or "none"),
    ]
    for case_id, hashes in manifest.fixture_hashes.items():
        facts += [("Fixture", f"{digest}  {case_id}") for digest in hashes]
    facts += [("Limit", limit) for limit in manifest.limits]
    return "\n".join(columns(facts))
