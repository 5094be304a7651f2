"""A pass in at most eight lines: the verdict, five of figures, the caveats, and how to get the rest."""

from collections.abc import Iterator, Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.verdict import Caveat, SuiteVerdict, Verdict
from goldgate.phrasing import counted, duration, listed, shorten
from goldgate.reports.causes import label_of
from goldgate.reports.document import Document, Fact, Facts, Paragraph, Section
from goldgate.reports.facts import facts, revision_text

_MOST_ROWS = 5
_IN_SHORT = {
    "partial": "only part was run",
    "short_coverage": "not every case was scored",
    "no_baseline": "no baseline",
    "rescored": "stored answers were rescored",
    "replayed": "cached answers are over a day old",
    "judge_uncalibrated": "a judge is uncalibrated",
    "single_sample": "each case was sampled once",
    "thin_latency": "thin latency sample",
    "latency_unmeasured": "latency is unmeasured",
    "cost_unmeasured": "cost is unmeasured",
    "cost_lower_bound": "cost is a lower bound",
    "version_unknown": "no suite version",
    "revision_unknown": "the revision is unknown",
    "suite_limit": "the suite states limits of its own",
    "not_production": "curated cases, not production traffic",
}
"""The everyday caveats. Any other may be a doubt about this very pass, so it keeps its own words."""


def brief_document(verdict: Verdict) -> Document:
    run = verdict.suites[0].assessment if len(verdict.suites) == 1 else None
    rows = list(_figures(run)) if run else _suite_rows(verdict.suites)
    blocks = [Paragraph(_summed_up(verdict.caveats), True), Paragraph("--verbose gives the rest.", True)]
    section = Section("", [Facts(rows), *blocks])
    return Document(verdict.decision.upper(), verdict.decision, verdict.cause, [section], ())


def _figures(run: Assessment) -> Iterator[Fact]:
    full = facts(run)
    said = dict(full)
    headlines = [text for label, text in full if label == "Result"]
    yield "Score", "; ".join([*headlines, said["Score"], said["Results"]])
    against = [said[label] for label in ("Baseline", "Noise") if label in said]
    against += [f"could have missed {said['Could have missed']}"] if "Could have missed" in said else []
    if against:
        yield "Baseline", "; ".join(against)
    if run.failures:
        yield "Failures", listed([f"{label_of(group)} ({group.cases:,})" for group in run.failures], 4)
    latency = run.figures.latency_ms
    usage = [f"p50 {duration(latency.p50)}, p95 {duration(latency.p95)}"] if latency else []
    usage += [f"cost {said['Cost']}"] if run.figures.spending.cost_usd is not None else []
    usage += [f"judges {said['Judge cost']}"] if "Judge cost" in said else []
    if usage:
        yield "Usage", "; ".join(usage)
    yield "Run", f"{run.header.id} of {_measured_on(run)}"


def _measured_on(run: Assessment) -> str:
    return f"{run.header.target.name} at {revision_text(run.header.revision)}"


def _suite_rows(suites: Sequence[SuiteVerdict]) -> list[Fact]:
    """Those with bad news first, as only some may fit."""
    ordered = sorted(
        suites, key=lambda one: (one.decision == "pass", not (one.assessment and one.assessment.failures))
    )
    shown = ordered if len(ordered) <= _MOST_ROWS else ordered[: _MOST_ROWS - 1]
    rows = [(suite.name, _standing(suite)) for suite in shown]
    if rest := [suite.name for suite in ordered[len(shown) :]]:
        rows.append((counted(len(rest), "more suite"), listed(rest)))
    return rows


def _standing(suite: SuiteVerdict) -> str:
    parts = [suite.standing]
    if run := suite.assessment:
        said = dict(facts(run))
        parts += [said["Score"], said["Results"], _measured_on(run)]
    return "; ".join(parts)


def _summed_up(caveats: Sequence[Caveat]) -> str:
    by_code: dict[str, list[str]] = {}
    for caveat in caveats:
        by_code.setdefault(caveat.code, []).append(caveat.text)
    parts = [
        shorten(first.removesuffix("."), 300) + f" (and {len(alike):,} like it)" * bool(alike)
        for code, (first, *alike) in by_code.items()
        if code not in _IN_SHORT
    ]
    parts += [_IN_SHORT[code] for code in by_code if code in _IN_SHORT]
    return f"Caveats: {'; '.join(parts)}."
