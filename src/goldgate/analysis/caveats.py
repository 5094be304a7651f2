"""The limits of the evidence, by one set of rules for reports, comparisons and the evidence page."""

from collections.abc import Callable, Iterator, Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.tally import Summary
from goldgate.analysis.verdict import Caveat, SuiteVerdict
from goldgate.phrasing import counted, listed

THIN_LATENCY_SAMPLE = 20

_Run = Assessment | Summary
"""Only an assessment was held against a baseline."""


def _thin_latency(run: _Run) -> bool:
    timed = run.figures.latency_ms.n if run.figures.latency_ms else run.figures.scored
    return timed < THIN_LATENCY_SAMPLE


def _cost_unmeasured(run: _Run) -> bool:
    spending = run.figures.spending
    return spending.cost_usd is None and (spending.calls > 0 or not spending.replays)


def _cost_incomplete(run: _Run) -> bool:
    lost = run.footer is None or run.footer.cost_is_lower_bound
    return run.figures.spending.cost_usd is not None and (lost or run.figures.spending.unpriced_calls > 0)


_RULES: tuple[tuple[str, Callable[[_Run], object], str], ...] = (
    (
        "partial",
        lambda run: run.header.partial,
        "Only part of {} was run; such a run cannot be gated or promoted.",
    ),
    (
        "short_coverage",
        lambda run: run.figures.scored < run.figures.planned,
        "Not every case of {} was scored.",
    ),
    (
        "no_baseline",
        lambda run: isinstance(run, Assessment) and run.comparison is None,
        "No baseline for {}: a regression would go unseen.",
    ),
    (
        "checks_changed",
        lambda run: isinstance(run, Assessment) and run.comparison and run.comparison.changed_checks,
        "Checks in {} score differently than when the baseline was promoted; see `goldgate rescore`.",
    ),
    (
        "rescored",
        lambda run: run.header.rescored_from,
        "Stored answers of {} were rescored; no target was called.",
    ),
    (
        "replayed",
        lambda run: (
            (given := run.figures.spending.oldest_replay) and (run.header.started_at - given).days > 0
        ),
        "Cached answers in {} are over a day old, and the gate counts their age.",
    ),
    (
        "judge_uncalibrated",
        lambda run: run.figures.advisory_verdicts,
        "A judge in {} is uncalibrated: its verdicts are shown but count for nothing.",
    ),
    (
        "single_sample",
        lambda run: (
            run.header.target.kind == "model" and run.figures.rounds == 1 and not run.header.auto_repeats
        ),
        "Each case of {} was sampled once, so noise cannot be told from change; use --repeats.",
    ),
    (
        "thin_latency",
        _thin_latency,
        f"Thin latency sample for {{}}: under {THIN_LATENCY_SAMPLE} timed cases say little about p95.",
    ),
    (
        "latency_unmeasured",
        lambda run: run.figures.latency_ms is None and not _thin_latency(run),
        "Latency is unmeasured for {}: no case was timed.",
    ),
    ("cost_unmeasured", _cost_unmeasured, "Cost is unmeasured for {}: the run's answers have no price."),
    ("cost_lower_bound", _cost_incomplete, "The cost of {} is a lower bound: some calls have no price."),
    (
        "version_unknown",
        lambda run: not run.header.suite_hash,
        "No suite version is recorded for {}, so an edited case could go unseen.",
    ),
    (
        "revision_unknown",
        lambda run: run.header.revision is None and not run.header.revision_fault,
        "The revision is unknown for {}: no git commit.",
    ),
    (
        "code_changed",
        lambda run: run.footer and run.footer.code_changed,
        "The code changed while {} was running, so that run cannot be gated or promoted.",
    ),
)

NOT_PRODUCTION = Caveat("not_production", "Golden suites are curated cases, not production traffic.")


def caveats_of(suites: Sequence[SuiteVerdict]) -> tuple[Caveat, ...]:
    exceptions = (caveat for suite in suites for caveat in _exceptions(suite))
    return (*exceptions, *caveats_of_runs([(one.name, one.assessment) for one in suites if one.assessment]))


def caveats_of_runs(runs: Sequence[tuple[str, _Run]]) -> Iterator[Caveat]:
    """Each run comes with what to call it: its suite, or its label in a comparison."""
    for code, applies, text in _RULES:
        if names := [name for name, run in runs if applies(run)]:
            yield Caveat(code, text.format(listed(names)))
    for fault in dict.fromkeys(run.header.revision_fault for _, run in runs if run.header.revision_fault):
        yield Caveat("revision_unknown", f"The revision is unknown, so the gate cannot pass: {fault}.")
    for name, run in runs:
        if drafts := run.header.draft_count:
            yield Caveat("drafts", f"{name} holds {counted(drafts, 'draft')}, neither run nor gated on.")
        if encoding := run.header.suite_encoding:
            text = (
                f"{name} was read as {encoding}, which is a guess: a check on letters beyond"
                " ASCII may look for the wrong ones. Save the file as UTF-8."
            )
            yield Caveat("encoding_guessed", text)
    limits = (f"{run.header.suite}: {limit}" for _, run in runs for limit in _limits(run))
    yield from (Caveat("suite_limit", limit) for limit in dict.fromkeys(limits))
    yield NOT_PRODUCTION


def _limits(run: _Run) -> Iterator[str]:
    """The bundled safety suite's note on a clean result is part of its hash, so it is left out here."""
    meta, has_findings = run.header.suite_meta, run.figures.passed < run.figures.scored
    return (limit for limit in meta.limits if not (has_findings and limit.startswith("No findings means")))


def _exceptions(suite: SuiteVerdict) -> Iterator[Caveat]:
    yield from suite.caveats
    if override := suite.override:
        yield Caveat("override", f"{suite.name} is overridden until {override.expires}: {override.reason}")
    if not suite.gating:
        yield Caveat("advisory", f"{suite.name} is advisory ({suite.state}) and does not decide the gate.")
    if suite.assessment is None:
        return
    if (change := suite.assessment.scoring_change) and change.rescored:
        yield Caveat("baseline_rescored", f"The baseline of {suite.name} was scored again, as {change.text}.")
    for entry in suite.assessment.quarantined:
        yield Caveat(
            "quarantine", f"{suite.name}/{entry.case} is quarantined until {entry.expires}: {entry.reason}"
        )
    if (comparison := suite.assessment.comparison) and comparison.added:
        added = counted(len(comparison.added), "case")
        yield Caveat("cases_added", f"The baseline of {suite.name} does not cover {added} added since.")
    if comparison and comparison.edited:
        edited = f"{counted(len(comparison.edited), 'case')} edited since the baseline"
        yield Caveat("cases_edited", f"{suite.name} counts {edited}: a change there may come from the edit.")
    if comparison and comparison.removed:
        removed = counted(len(comparison.removed), "case")
        yield Caveat("cases_removed", f"{suite.name} no longer holds {removed} of its baseline.")
