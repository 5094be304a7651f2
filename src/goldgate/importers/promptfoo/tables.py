"""Tests written as CSV rows, with assertions in their `__expected` columns."""

import csv
import io
import re
from pathlib import Path
from typing import Any

from goldgate.decoding import read_text
from goldgate.errors import InputError, LoadError, Problem
from goldgate.importers.promptfoo.files import FILE, is_script
from goldgate.limits import MAX_LINE_BYTES
from goldgate.phrasing import quote

# A cell that starts with none of these is an answer to compare with, so the list has to be whole.
_TYPES = (
    r"i?contains(?:-all|-any)?|contains-(?:html|json|sql|xml)|is-(?:html|json|refusal|sql|xml)"
    r"|is-valid-(?:function|openai-function|openai-tools)-call|(?:agent|llm|search)-rubric"
    r"|(?:answer|context|conversation)-relevance|context-(?:faithfulness|recall)|bleu|gleu|meteor|rouge-[lns]"
    r"|classifier|cost|equals|factuality|finish-reason|g-eval|guardrails|javascript|latency|levenshtein|pi"
    r"|model-graded-(?:closedqa|factuality)|moderation|perplexity(?:-score)?|python|regex|ruby"
    r"|similar(?::cosine|:dot|:euclidean)?|starts-with|tool-call-f1|skill-used|webhook|word-count"
    r"|trajectory:(?:goal-success|tool-args-match|step-count|tool-sequence|tool-used)"
    r"|trace-(?:error-spans|span-count|span-duration)"
)
_ASSERTION = rf"(?s)((?:not-)?(?:{_TYPES}))(?:\((\d+(?:\.\d+)?)\))?(?::(.*))?"
_ALIASES = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}
_DEFAULT_THRESHOLDS = {"similar": 0.8, "cost": 0.75, "latency": 0.75, "levenshtein": 0.75}


def read_csv_rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """With each row's line. Unlike a suite's cells, these keep their spaces and may be empty."""
    csv.field_size_limit(MAX_LINE_BYTES)
    reader = csv.reader(io.StringIO(read_text(path), newline=""), strict=True)
    try:
        rows = [(reader.line_num, cells) for cells in reader if ",".join(cells).strip()]
    except csv.Error as error:
        raise LoadError([Problem(str(path), reader.line_num, f"is not valid CSV: {error}.")]) from error
    header = [name.strip() for name in rows[0][1]] if rows else []
    for line, cells in rows:
        if len(cells) != len(header):
            message = f"has {len(cells)} cells under {len(header)} headers. Quote cells that hold commas."
            raise LoadError([Problem(str(path), line, message)])
    if len(header) == 1 and re.search(r"[;\t]\s*__expected", header[0]):
        raise LoadError([Problem(str(path), 1, "is not separated by commas. Save it with commas.")])
    return [(line, dict(zip(header, cells, strict=True))) for line, cells in rows[1:]]


def read_csv_tests(path: Path) -> list[dict[str, Any]]:
    return [_test(row, f"{path}:{line}") for line, row in read_csv_rows(path)]


def _test(row: dict[str, str], place: str) -> dict[str, Any]:
    for name in (*row, *filter(lambda cell: cell.startswith("__"), row.values())):
        # promptfoo would take it for a variable, and pass the row with no assertion at all.
        if re.match(r"(?i)_+\s*expected", name) and not (name in row and name.startswith("__expected")):
            raise InputError(f"{place}: {quote(name)} is no assertion column. Write __expected, in line 1.")
    cells = [cell.strip() for key, cell in row.items() if key.startswith("__expected") and cell.strip()]
    test: dict[str, Any] = {"vars": {}, "options": {}, "metadata": {}, "assert": list(map(_assertion, cells))}
    for key, cell in row.items():
        if key in ("__prefix", "__suffix"):
            test["options"][key[2:]] = cell
        elif not re.match(
            "__(expected|description$|providerOutput$|metric$|threshold$|metadata|config:)", key
        ):
            test["vars"][key] = cell
        elif cell.strip():
            _set_special(test, key, cell, place)
    return test


def _set_special(test: dict[str, Any], key: str, cell: str, place: str) -> None:
    if key in ("__description", "__providerOutput"):
        test[key[2:]] = cell
    elif key == "__threshold":
        test["threshold"] = _number(cell, place)
    elif found := re.fullmatch(r"__metadata:(.+?)(\[\])?", key):
        items = [item.strip().replace("\\,", ",") for item in re.split(r"(?<!\\),", cell)]
        test["metadata"][found[1]] = items if found[2] else cell
    elif found := re.fullmatch(r"__config:__expected(\d*):threshold", key):
        position = int(found[1] or 1)
        for assertion in test["assert"][position - 1 : position]:
            assertion["threshold"] = _number(cell, place)


def _number(cell: str, place: str) -> float:
    if not re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", cell):
        raise InputError(f"{place}: the threshold {quote(cell)} is not a number. Write one such as 0.5.")
    return float(cell)


def _assertion(cell: str) -> dict[str, Any]:
    prefix, colon, rest = cell.partition(":")
    if colon and prefix in _ALIASES:
        return {"type": _ALIASES[prefix], "value": rest.strip()}
    if cell.startswith(FILE) and is_script(cell):
        return {"type": "python" if ".py" in cell else "javascript", "value": cell}
    found = re.fullmatch(_ASSERTION, cell)
    if not found:
        return {"type": "equals", "value": cell}
    threshold = float(found[2]) if found[2] else _DEFAULT_THRESHOLDS.get(found[1].removeprefix("not-"))
    return {"type": found[1], "value": found[3] and found[3].strip(), "threshold": threshold}
