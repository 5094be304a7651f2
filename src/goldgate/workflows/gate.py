"""Judges the recorded runs of one revision, here or in a hub. Calls no target."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from msgspec.structs import replace

from goldgate.analysis.gate import answer, unanswerable_verdict
from goldgate.analysis.provenance import runs_for_gate, unknown_revision
from goldgate.analysis.verdict import Caveat, Verdict
from goldgate.config import CONFIG_NAME, Config, Overrides
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.reports.report import Report
from goldgate.store.assessing import LocalRuns, current_suite_hashes, edited_since
from goldgate.store.labels import suites_awaiting_calibration
from goldgate.store.revision import named_code, read_code, spellings
from goldgate.store.run_file import RunFile
from goldgate.store.runs import project_runs
from goldgate.workflows.reporting import report_of


def gate(
    config: Config,
    *,
    project: str | None = None,
    revision: str | None = None,
    strict: bool = False,
    hub: str | None = None,
    target: str | None = None,
    **overrides: Unpack[Overrides],
) -> Report:
    """An empty `hub` means the configured one."""
    given: dict[str, Any] = {key: value for key, value in overrides.items() if value is not None}
    if hub is not None and given:
        raise InputError(
            f"A hub applies the policy that was pushed to it, so --hub cannot go with {_flags(given, 'or')}. "
            "Set that under [policy] in goldgate.toml, and run `goldgate push`."
        )
    code = named_code(config.root, revision, read_code(config.root))
    if code.fault:
        return Report(unanswerable_verdict(unknown_revision(code.fault)), {})
    names = spellings(config.root, code.revision) if revision and code.revision else [code.revision]
    if hub is not None:
        from goldgate.client.gate import hub_gate
        from goldgate.client.hub import hub_url

        verdict, runs = hub_gate(hub_url(hub, config), config, project, names, strict, target)
    else:
        config, refused = _for_a_deploy(config, given) if strict else (config.overridden(**given), set())
        verdict, runs = _local_gate(config, project, names, strict, target)
        if refused:
            text = (
                f"With --strict, {_flags(sorted(refused), 'and')} cannot loosen what {CONFIG_NAME} demands."
            )
            verdict = replace(verdict, caveats=(Caveat("flag_refused", text), *verdict.caveats))
    return report_of(verdict, runs, config)


def _local_gate(
    config: Config, project: str | None, names: Sequence[str | None], strict: bool, target: str | None
) -> tuple[Verdict, list[RunFile]]:
    """`names` are the revision's spellings, of which the first that has a run is meant."""
    store = LocalRuns(config, project_runs(config, project))
    headers = [run.header for run in store.files.values()]
    recorded = {header.revision for header in headers}
    question = store.question(next((name for name in names if name in recorded), names[0]))
    question = replace(question, strict=strict, target=target)
    chosen = [store.files[header.id] for header in runs_for_gate(headers, question).values()]
    question = replace(
        question,
        suite_hashes=current_suite_hashes(config, chosen),
        edited=edited_since(config, ((run.header, run.footer()) for run in chosen)),
        awaiting_calibration=suites_awaiting_calibration(config, chosen),
    )
    return answer(question, headers, store), chosen


def _for_a_deploy(config: Config, flags: dict[str, Any]) -> tuple[Config, set[str]]:
    """Each flag applies wherever goldgate.toml states nothing stricter. Also gives those held back."""
    import tomllib

    flagged, path, refused = config.overridden(**flags), config.root / CONFIG_NAME, set[str]()
    if not (flags and path.is_file()):
        return flagged, set()
    stated = tomllib.loads(read_text(path)).get("policy", {})

    def stricter(own: object) -> dict[str, Any]:
        kept = {}
        for key, flag in flags.items():
            demanded = stated.get(key) if getattr(own, key, None) is None else getattr(own, key)
            if demanded is not None and (demanded > flag if key.startswith("min_") else demanded < flag):
                kept[key] = demanded
        refused.update(kept)
        return kept

    policy = replace(flagged.file.policy, **stricter(None))
    suites = tuple(
        replace(new, **stricter(old))
        for old, new in zip(config.file.suites, flagged.file.suites, strict=True)
    )
    return Config(config.root, replace(flagged.file, policy=policy, suites=suites)), refused


def _flags(keys: Iterable[str], conjunction: str) -> str:
    return f" {conjunction} ".join(f"--{key.replace('_', '-')}" for key in keys)
