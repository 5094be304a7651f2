"""The limits of the evidence, derived by rule from the same rows as the figures."""

from collections.abc import Callable, Iterator, Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.verdict import Caveat, SuiteVerdict
from goldgate.phrasing import counted, listed

THIN_LATENCY_SAMPLE = 20


def _thin_latency(run: Assessment) -> bool:
    timed = run.figures.latency_ms.n if run.figures.latency_ms else run.figures.scored
    return timed < THIN_LATENCY_SAMPLE


def _cost_unmeasured(run: Assessment) -> bool:
    spending = run.figures.spending
    return spending.cost_usd is None and (spending.calls > 0 or not spending.replays)


def _cost_incomplete(run: Assessment) -> bool:
    lost = run.footer is not None and run.footer.cost_is_lower_bound
    return run.figures.spending.cost_usd is not None and (lost or run.figures.spending.unpriced_calls > 0)


_RULES: tuple[tuple[str, Callable[[Assessment], object], str], ...] = (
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
    ("no_baseline", lambda run: run.comparison is None, "No baseline for {}: a regression would go unseen."),
    (
        "checks_changed",
        lambda run: run.comparison and run.comparison.changed_checks,
        "Checks in {} score differently than when the baseline was promoted; see `goldgate rescore`.",
    ),
    (
        "rescored",
        lambda run: run.header.rescored_from,
        "Stored answers of {} were rescored; no target was called.",
    ),
    (
        "judge_uncalibrated",
        lambda run: run.figures.advisory_verdicts,
        "A judge in {} is uncalibrated: its verdicts are shown but count for nothing.",
    ),
    (
        "single_sample",
        lambda run: run.header.target.kind == "model" and run.header.repeats == 1,
        "Each case of {} was sampled once, so noise cannot be told from change; use --repeats.",
    ),
    (
        "thin_latency",
        _thin_latency,
        f"Thin latency sample for {{}}: under {THIN_LATENCY_SAMPLE} timed cases say little about p95.",
    ),
    ("cost_unmeasured", _cost_unmeasured, "Cost is unmeasured for {}: no call reported a price."),
    ("cost_lower_bound", _cost_incomplete, "The cost of {} is a lower bound: some calls have no price."),
    (
        "revision_unknown",
        lambda run: run.header.revision is None,
        "The revision is unknown for {}: no git commit.",
    ),
)

NOT_PRODUCTION = Caveat("not_production", "Golden suites are curated cases, not production traffic.")


def caveats_of(suites: Sequence[SuiteVerdict]) -> tuple[Caveat, ...]:
    runs = [suite.assessment for suite in suites if suite.assessment]
    found = [caveat for suite in suites for caveat in _exceptions(suite)]
    for code, applies, text in _RULES:
        if names := [run.header.suite for run in runs if applies(run)]:
            found.append(Caveat(code, text.format(listed(names))))
    for run in runs:
        if encoding := run.header.suite_encoding:
            text = (
                f"{run.header.suite} was read as {encoding}, which is a guess: a check on letters beyond"
                " ASCII may look for the wrong ones. Save the file as UTF-8."
            )
            found.append(Caveat("encoding_guessed", text))
        found += [
            Caveat("suite_limit", f"{run.header.suite}: {limit}") for limit in run.header.suite_meta.limits
        ]
    return (*found, NOT_PRODUCTION)


def _exceptions(suite: SuiteVerdict) -> Iterator[Caveat]:
    if override := suite.override:
        yield Caveat("override", f"{suite.name} is overridden until {override.expires}: {override.reason}")
    if not suite.gating:
        yield Caveat("advisory", f"{suite.name} is advisory ({suite.state}) and does not decide the gate.")
    if suite.assessment is None:
        return
    for entry in suite.assessment.quarantined:
        yield Caveat(
            "quarantine", f"{suite.name}/{entry.case} is quarantined until {entry.expires}: {entry.reason}"
        )
    if (comparison := suite.assessment.comparison) and comparison.added:
        added = counted(len(comparison.added), "case")
        yield Caveat("cases_added", f"The baseline of {suite.name} does not cover {added} added since.")
    if comparison and comparison.removed:
        removed = counted(len(comparison.removed), "case")
        yield Caveat("cases_removed", f"{suite.name} no longer holds {removed} of its baseline.")
