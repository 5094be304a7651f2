"""`goldgate doctor`: which providers are configured, and whether targets answer."""

from __future__ import annotations

from textwrap import wrap
from typing import TYPE_CHECKING

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.errors import ExitCode, InputError
from goldgate.phrasing import counted, dollars, duration, one_line, quote
from goldgate.reports.table import columns

if TYPE_CHECKING:
    from goldgate.records.responses import Trace
    from goldgate.targets.doctor import Diagnosis


@click.command("doctor")
@click.option("--model", metavar="PROVIDER:NAME", help="Check this model only.")
@click.option("--provider", metavar="NAME", help="List this provider's models only, configured or not.")
@click.option("--target", metavar="NAME", help="Check this target of goldgate.toml only.")
@click.option("--python", metavar="MODULE:FUNCTION", help="Check this function only.")
@click.option("--cmd", metavar="COMMAND", help="Check this command only.")
@options.trace
@click.option("--base-url", metavar="URL", help="The server of --model or --provider.")
@click.option("--api-key-env", metavar="VARIABLE", help="The variable that holds its key.")
@click.option("--input", "question", default="Reply with the word OK.", metavar="TEXT", help="What to ask.")
@click.option("--timeout", type=options.POSITIVE, default=30.0, metavar="SECONDS")
@format_option()
def command(
    model: str | None,
    provider: str | None,
    target: str | None,
    python: str | None,
    cmd: str | None,
    trace: bool | None,
    base_url: str | None,
    api_key_env: str | None,
    question: str,
    timeout: float,
    output_format: str,
) -> ExitCode:
    """List providers' models and check connections.

    Asks each configured provider for its models, and sends one short case to each model and HTTP target in
    goldgate.toml. Exits 2 if something failed, or if there was nothing to check.
    """
    import asyncio

    from goldgate.config import load_config
    from goldgate.targets.doctor import Doctor
    from goldgate.targets.spec import TargetSpec

    if sum(choice is not None for choice in (model, provider, target, python, cmd)) > 1:
        raise InputError("Give only one of --model, --provider, --target, --python and --cmd.")
    if (base_url or api_key_env) and not (model or provider):
        raise InputError("--base-url and --api-key-env need --model PROVIDER:NAME or --provider NAME.")
    doctor = Doctor(load_config().overridden(trace=trace), question, timeout)
    flags = {"target": target, "python": python, "cmd": cmd}
    named = {flag: [value] for flag, value in flags.items() if value is not None}
    if model is not None:
        examination = doctor.examine_model(model, base_url, api_key_env)
    elif provider is not None:
        examination = doctor.examine_provider(provider, base_url, api_key_env)
    elif named:
        examination = doctor.examine_target(TargetSpec.from_flags(named))
    else:
        examination = doctor.examine_all()
    diagnosis = asyncio.run(examination)
    if output_format == "json":
        print_json(diagnosis)
    else:
        print_text("\n\n".join(filter(None, (_providers_text(diagnosis), _checks_text(diagnosis)))))
    return ExitCode.PASS if diagnosis.ok else ExitCode.INCONCLUSIVE


def _providers_text(diagnosis: Diagnosis) -> str:

    from goldgate.targets.providers.presets import PROVIDERS

    lines = []
    unset = []
    for provider in diagnosis.providers:
        if provider.status == "not_configured":
            unset.append((provider.name, f"set {PROVIDERS[provider.name].configured_by}"))
            continue
        key = (
            f"key from {provider.key_variable}" if provider.key_variable else provider.credentials or "no key"
        )
        heading = f"{provider.name} at {provider.base_url} ({key})" if provider.base_url else provider.name
        if provider.error:
            lines.append(f"{heading}: no list of models. {provider.error.category}: {provider.error.message}")
            continue
        names = provider.models or []
        lines.append(f"{heading}: {counted(len(names), 'model')}")
        lines += [f"  {line}" for line in wrap(one_line(", ".join(names)), 98, break_on_hyphens=False)]
    if unset:
        lines += ["", "Not configured:", *columns(unset, indent="  ")]
    return "\n".join(lines).strip()


def _checks_text(diagnosis: Diagnosis) -> str:

    lines = []
    for check in diagnosis.checks:
        if check.error:
            lines.append(f"{check.target}: FAILED. {check.error.category}: {check.error.message}")
            lines += _trace_lines(check.trace) if check.trace else []
            continue
        facts = [f"answered {quote(check.answer, 60)}"]
        if check.latency_ms is not None:
            facts.append(f"in {duration(check.latency_ms)}")
        if check.served_model:
            facts.append(f"as {check.served_model}")
        cost = "unknown" if check.cost_usd is None else dollars(check.cost_usd)
        lines.append(f"{check.target}: ok, {' '.join(facts)}; cost {cost}")
        lines += _trace_lines(check.trace) if check.trace else []
    if diagnosis.providers and not lines:
        lines.append("No model was asked. To check one and its key: goldgate doctor --model PROVIDER:NAME")
    return "\n".join(lines)


def _trace_lines(trace: Trace) -> list[str]:
    from goldgate.records.responses import SWITCH_ON_CONTENT

    rows = []
    for step in trace.steps:
        facts = [] if step.arguments is None else [quote(step.arguments, 60), "gave"]
        facts += ["(hidden)"] if step.hidden else []
        facts += [] if step.content is None else [quote(step.content, 60)]
        facts += [counted(len(step.passages), "passage")] if step.passages else []
        if step.usage:
            facts.append(f"{step.usage.input_tokens} + {step.usage.output_tokens} tokens,")
            facts.append("no price" if step.cost_usd is None else dollars(step.cost_usd))
        facts += [f"failed: {quote(step.error, 60)}"] if step.error else []
        rows.append((step.kind, one_line(step.name or ""), " ".join(facts).removesuffix(" gave")))
    lines = [f"  Its trace has {counted(trace.spans, 'span')}:", *columns(rows, indent="    ")]
    if any(step.hidden for step in trace.steps):
        lines.append(f"  The instrumentation hid arguments or passages. {SWITCH_ON_CONTENT}.")
    return lines if trace.spans else []
