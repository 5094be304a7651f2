"""Every test that a project stands for, with its defaults, scenarios and variables worked out."""

import json
import re
from collections.abc import Iterator
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.importers.conversion import NotCarriedError, UniqueNames, slug
from goldgate.importers.promptfoo import files
from goldgate.importers.promptfoo.files import FILE, as_list, shaped
from goldgate.importers.promptfoo.javascript import stringify, to_string
from goldgate.phrasing import quote

Test = dict[str, Any]

UNREADABLE = "unreadable"
"""The key, in a stand-in test, of the reason why the real ones could not be read."""
DEFAULT_COUNT = "default_count"
"""The key of how many of a test's assertions, from the first, are those of defaultTest."""

_MERGED = ("vars", "options", "metadata")
_MAX_COMBINATIONS = 1_000_000
_NESTING_ROUNDS = 5
_BINARY = r"(?i)\.(pdf|png|jpe?g|gif|webp|bmp|svg|avif|hei[cf]|tiff?|mp[34]|m4a|wav|ogg|flac|webm|mov|avi)$"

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


def expanded_tests(config: dict[str, Any], path: Path, grader: Any) -> dict[str, Test]:
    """By case id. `grader`, from commandLineOptions, replaces that of defaultTest but not a test's own."""
    default = next(iter(_read_tests(config.get("defaultTest"), path.parent, f"{path}: defaultTest")), None)
    default = default or _normalised({}, path.parent, str(path))
    if grader:
        default["options"] = default["options"] | {"provider": grader}
    tests = _read_tests(config.get("tests"), path.parent, f"{path}: tests")
    tests += _scenario_tests(config.get("scenarios"), path)
    names, expanded = UniqueNames(), {}
    for number, own in enumerate(tests or [_normalised({}, path.parent, str(path))], 1):
        test = _merged(default, own)
        if own["options"].get("disableDefaultAsserts"):
            test["assert"] = own["assert"]
        test[DEFAULT_COUNT] = len(test["assert"]) - len(own["assert"])
        name = slug(to_string(own.get("description"))) or f"test-{number}"
        for variables in _combinations(test, path):
            expanded[names.take(name)] = test | {"vars": variables}
    return expanded


def loaded_variables(variables: dict[str, Any], folder: Path) -> dict[str, Any]:
    """With files read and references to other variables filled in, as assertions see them."""
    loaded = {name: _loaded(value, folder) for name, value in variables.items()}
    for _ in range(_NESTING_ROUNDS):
        for name, value in loaded.items():
            found = re.search(r"\{\{\s*(\w+)\s*\}\}", value) if isinstance(value, str) else None
            if found and found[1] in loaded:
                loaded[name] = value.replace(found[0], to_string(loaded[found[1]]), 1)
    return loaded


def _loaded(value: Any, folder: Path) -> Any:
    if files.is_file_reference(value):
        if files.is_script(value) or re.search(_BINARY, value):
            raise NotCarriedError(
                f"the variable {quote(value)} comes from a script or a file that is not text"
            )
        path = files.matching_files(value, folder)[0]
        return (
            stringify(files.read_data(path))
            if path.suffix.lower() in (".yaml", ".yml")
            else read_text(path).strip()
        )
    if isinstance(value, str) and value.startswith("package:"):
        raise NotCarriedError(f"the variable {quote(value)} comes from JavaScript")
    return value.removesuffix("\n") if isinstance(value, str) else value


def _read_tests(entries: Any, folder: Path, place: str) -> list[Test]:
    tests = []
    for number, entry in enumerate(as_list(entries), 1):
        source = entry.get("path") if isinstance(entry, dict) else entry
        if not isinstance(source, str):
            tests.append(_normalised(entry, folder, f"{place}, number {number}"))
            continue
        try:
            for path, rows in _test_files(source, folder):
                if not rows:
                    raise InputError(f"{path}: holds no tests. Fill it, or take it out of the project.")
                tests += [_normalised(row, path.parent, f"{path}: test {n}") for n, row in enumerate(rows, 1)]
        except NotCarriedError as error:
            stand_in = {"description": "unread tests", UNREADABLE: f"tests were not read: {error}"}
            tests.append(_normalised(stand_in, folder, place))
    return tests


def _test_files(source: str, folder: Path) -> Iterator[tuple[Path, list[Any]]]:
    if files.is_script(source) or ".xls" in source:
        raise NotCarriedError(f"{quote(source)} is not YAML, JSON or CSV. Save its tests as one of those")
    for path in files.matching_files(source, folder):
        if path.suffix.lower() == ".csv":
            yield path, [_csv_test(row, f"{path}:{line}") for line, row in files.read_csv_rows(path)]
        elif path.suffix.lower() == ".jsonl":
            lines = enumerate(read_text(path).split("\n"), 1)
            yield path, [files.parse_data(line, f"{path}:{n}") for n, line in lines if line.strip()]
        else:
            yield path, as_list(files.read_with_references(path))


def _normalised(entry: Any, folder: Path, place: str) -> Test:
    test = {key: value for key, value in shaped(entry, dict, place).items() if value is not None}
    if isinstance(test.get("vars"), str | list):
        paths = [path for name in as_list(test["vars"]) for path in files.matching_files(str(name), folder)]
        test["vars"] = {k: v for p in paths for k, v in shaped(files.read_data(p), dict, str(p)).items()}
    tables = {key: shaped(test.get(key), dict, f"{place}: {key}") for key in _MERGED}
    return test | tables | {"assert": shaped(test.get("assert"), list, f"{place}: assert")}


def _merged(general: Test, specific: Test) -> Test:
    tables = {key: general[key] | specific[key] for key in _MERGED}
    return general | specific | tables | {"assert": general["assert"] + specific["assert"]}


def _scenario_tests(scenarios: Any, path: Path) -> list[Test]:
    tests = []
    place = f"{path}: scenarios"
    for entry in as_list(scenarios):
        for loaded in as_list(
            files.with_files_loaded(entry, path.parent) if isinstance(entry, str) else entry
        ):
            scenario = shaped(loaded, dict, place)
            own = _read_tests(scenario.get("tests") or [{}], path.parent, place)
            for data in _read_tests(scenario.get("config") or [{}], path.parent, place):
                tests += [_merged(data, test) for test in own]
    return tests


def _combinations(test: Test, path: Path) -> list[dict[str, Any]]:
    variables = test["vars"]
    if test["options"].get("disableVarExpansion"):
        return [variables]
    choices = [_choices(value, path.parent) for value in variables.values()]
    if prod(map(len, choices)) > _MAX_COMBINATIONS:
        names = json.dumps(list(variables))
        raise InputError(
            f"{path}: the lists in {names} make over {_MAX_COMBINATIONS:,} tests. Split the test."
        )
    return [dict(zip(variables, values, strict=True)) for values in product(*choices)]


def _choices(value: Any, folder: Path) -> list[Any]:
    if files.is_file_reference(value) and "*" in value:
        return [f"{FILE}{path.absolute()}" for path in files.matching_files(value, folder)]
    return value if isinstance(value, list) and value and isinstance(value[0], str) else [value]


def _csv_test(row: dict[str, str], place: str) -> Test:
    """A test written as a CSV row, with assertions in its `__expected` columns."""
    for name in (*row, *filter(lambda cell: cell.startswith("__"), row.values())):
        # promptfoo would take it for a variable, and pass the row with no assertion at all.
        if re.match(r"(?i)_+\s*expected", name) and not (name in row and name.startswith("__expected")):
            raise InputError(f"{place}: {quote(name)} is no assertion column. Write __expected, in line 1.")
    cells = [cell.strip() for key, cell in row.items() if key.startswith("__expected") and cell.strip()]
    test: dict[str, Any] = {
        "vars": {},
        "options": {},
        "metadata": {},
        "assert": list(map(_csv_assertion, cells)),
    }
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


def _csv_assertion(cell: str) -> dict[str, Any]:
    prefix, colon, rest = cell.partition(":")
    if colon and prefix in _ALIASES:
        return {"type": _ALIASES[prefix], "value": rest.strip()}
    if cell.startswith(FILE) and files.is_script(cell):
        return {"type": "python" if ".py" in cell else "javascript", "value": cell}
    found = re.fullmatch(_ASSERTION, cell)
    if not found:
        return {"type": "equals", "value": cell}
    threshold = float(found[2]) if found[2] else _DEFAULT_THRESHOLDS.get(found[1].removeprefix("not-"))
    return {"type": found[1], "value": found[3] and found[3].strip(), "threshold": threshold}
