"""What the page's words mean. These define; they claim nothing about any project."""

from goldgate.client.evidence import Term

TERMS = (
    Term("Suite", "A versioned file of cases. Each case is an input with checks on the answer."),
    Term("Score", "The weighted mean of the scored cases, in points from 0 to 100."),
    Term("Coverage", "The share of planned results that were scored. An error is never a score."),
    Term("Baseline", "A run that someone promoted. Later runs are compared with it."),
    Term("Delta", "The score minus the baseline's, over the cases that both hold."),
    Term(
        "Regressed", "Lower than the baseline by more than the tolerance and, with repeats, more than noise."
    ),
    Term("Verdict", "Pass, fail or inconclusive: what the gate would answer now for the project's revision."),
    Term(
        "Revision", "The version of the product that a run measured. A project's is that of its newest run."
    ),
    Term("Posture", "Gating means a verdict can block a release; advisory means it only informs."),
    Term("Gate check", "A request for a verdict. The hub sees that it was asked, not that it was obeyed."),
    Term("Stale", "Older than the project's policy lets the gate use."),
    Term("p50, p95", "The time within which half, and 95%, of the timed cases were answered."),
    Term("Judge", "A model that grades answers. It counts only while it agrees well enough with people."),
    Term("Kappa", "Agreement between the judge and people beyond chance: 0 is chance and 1 is perfect."),
    Term("Probe, finding", "A probe tries to draw out unsafe behaviour. A finding is one that succeeded."),
    Term("Quarantine", "A case that still runs but decides nothing, for a stated reason and time."),
    Term("Override", "A suite let through the gate whatever it measured, for a stated reason and time."),
    Term("Shadow replay", "Golden cases replayed against a candidate build. No user traffic is mirrored."),
    Term("Canary", "A release tried on a share of real traffic first."),
)
