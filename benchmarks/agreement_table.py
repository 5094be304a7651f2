"""Prints how well a checker's yes-or-no verdicts agree with the labels of a data set, by model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from goldgate.analysis.agreement import cohen_kappa
from goldgate.reports.table import columns


def print_agreement(rows: Iterable[tuple[str, bool, bool]]) -> None:
    """Each row is the model that answered, the data set's label and the checker's verdict."""
    by_model: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for model, label, verdict in rows:
        by_model[model].append((label, verdict))
    groups = [*sorted(by_model.items()), ("all", [pair for pairs in by_model.values() for pair in pairs])]
    header = ["model", "rows", "accuracy", "balanced accuracy", "kappa"]
    print("\n".join(columns([header, *(_row(model, pairs) for model, pairs in groups)])))


def _row(model: str, pairs: Sequence[tuple[bool, bool]]) -> list[str]:
    on_yes = _accuracy([pair for pair in pairs if pair[0]])
    on_no = _accuracy([pair for pair in pairs if not pair[0]])
    balanced = None if on_yes is None or on_no is None else (on_yes + on_no) / 2
    figures = (_accuracy(pairs), balanced, cohen_kappa(pairs))
    return [model, str(len(pairs)), *("undefined" if f is None else f"{float(f):.3f}" for f in figures)]


def _accuracy(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    return sum(label == verdict for label, verdict in pairs) / len(pairs) if pairs else None
