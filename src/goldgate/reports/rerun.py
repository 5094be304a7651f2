"""The command that runs just the cases which need attention."""

import shlex

from goldgate.analysis.assessment import Assessment

_MOST_IDS = 20


def rerun_command(run: Assessment) -> str | None:
    """For the cases that flipped, or else the failing and errored ones. Run it from the project's root."""
    header = run.header
    ids = (run.comparison and run.comparison.broken) or tuple(dict.fromkeys(run.failing + run.errored))
    if not ids or header.suite_source is None or not header.target_arguments:
        return None
    words = ["goldgate", "run", header.suite_source, *header.target_arguments]
    if header.repeats > 1:
        words += ["--repeats", str(header.repeats)]
    # Without them, a case that still fails would pass by holding its baseline.
    for flag, share in (("--threshold", header.threshold), ("--case-threshold", header.case_threshold)):
        if share is not None:
            words += [flag, str(share)]
    if len(ids) <= _MOST_IDS and all(case_id.isprintable() for case_id in ids):
        return shlex.join([*words, *(word for case_id in ids for word in ("--id", case_id))])
    return shlex.join(
        [*words, "--flipped-in" if run.comparison and run.comparison.broken else "--failed-in", header.id]
    )
