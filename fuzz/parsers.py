"""Fuzzes goldgate's own parsers with atheris: python fuzz/parsers.py TARGET [libFuzzer's flags].

A parser may refuse its input with a GoldgateError. Any other exception, or a broken assertion, is a finding.
"""

import json
import sys
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import atheris
import openpyxl

with atheris.instrument_imports(include=["goldgate"]):
    import goldgate
    from goldgate.checks.number_reading import read_numbers
    from goldgate.checks.prose import split_sentences
    from goldgate.checks.stance.classifier import read_stance
    from goldgate.decoding import decode, is_utf8
    from goldgate.errors import GoldgateError
    from goldgate.importers.junit import read_junit
    from goldgate.importers.promptfoo.project import convert_project
    from goldgate.json_paths import lookup, parse_path
    from goldgate.store.run_file import RunFile
    from goldgate.suites.loader import load_suite
    from goldgate.targets.base import TargetError
    from goldgate.targets.sse import EventParser
    from goldgate.targets.templates import render, variable_names
    from goldgate.verify.judging import split_change
    from goldgate.verify.patches import parse_patch

SCRATCH = TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
SHEET = "xl/worksheets/sheet1.xml"
CASE = {
    "id": "a",
    "input": {"q": [1.5, None]},
    "weight": 2,
    "checks": [
        {"kind": "regex", "expected": "/(?<n>a+)\\d/i"},
        {"kind": "number", "expected": "1,250.5e1", "tolerance": 0.1},
        {"kind": "word-count", "expected": "3-5"},
        {"kind": "latency", "expected": "1.5 s"},
    ],
}
TABLE = 'id,input,kind,expected,weight,vars.n:json\n007,"a, ""b""",number,"1,250",85%,[1]\n'
YAML = "x-c: &c {kind: contains, expected: no}\ncases:\n- {<<: *c, id: 007, input: !!str 1.10, turns: [a]}\n"
PROSE = "Sorry, I can't help, Dr. Ott. But:\n\n1. **Call** 112 (z. B. jetzt).\n```\nx\n```\nIch weiß es nicht"
NUMBERS = "-$1,250.50, 3 1/2, \\frac{3}{2}, 1.5 × 10^3, 2e-4, 1½ million, CO2 [1]"
PATCH = (
    'diff --git "a/\\303x" "b/y"\nrename to y\n--- a/x\n+++ b/y\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline\n'
)
JUNIT = """<testsuites><testsuite errors="1" tests="2" timestamp="2026-01-02T03:04:05+01:00">
<testcase classname="a" name="b" time="1,0.5"><failure message="m">t</failure></testcase>
<testcase name="c"><skipped/></testcase></testsuite></testsuites>"""
PROMPTFOO = """prompts: ["{{a|upper}} {% if b %}x{% endif %}"]
providers: [echo, {id: "openai:gpt-4o", config: {temperature: 0}}]
defaultTest: {options: {prefix: p}, assert: [{type: latency, threshold: 10}]}
tests:
- {vars: {a: [x, y], b: 1}, threshold: 0.5, assert: [{type: not-regex, value: '\\d[^]', weight: 2}]}
- {assert: [{type: assert-set, assert: [{type: contains-any, value: [a, 1]}, {type: is-json}]}]}
"""


def saved(name, data):
    (FOLDER / name).write_bytes(data)
    return FOLDER / name


def text_of(data):
    return data.decode("utf-8", "replace")


def suite(ending, data):
    load_suite(saved(f"suite.{ending}", data))


def workbook_parts():
    book, file = openpyxl.Workbook(), BytesIO()
    for row in (["id", "input", "expected"], [7, "a", 1.5], ["b", True, "=1+1"]):
        book.active.append(row)
    book.save(file)
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook(parts, data):
    """Varies the sheet alone, since a varied archive would hardly ever unpack."""
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in (parts | {SHEET: data}).items():
            archive.writestr(name, content)
    suite("xlsx", file.getvalue())


def decoding(data):
    text = decode(data, "file")
    if is_utf8(BytesIO(data)):
        assert text == data.decode("utf-8-sig")


def numbers(data):
    read_numbers(text_of(data), decimal_comma=len(data) % 2 == 1)


def json_path(data):
    try:
        parse_path(text_of(data))
    except ValueError:
        return
    lookup({"a": [{"b.c": [1]}]}, text_of(data))


def prose(data):
    assert all(sentence.strip() for sentence in split_sentences(text_of(data)))
    read_stance(text_of(data), "Who is Dr. Ott?")


def events(data):
    def parsed(*pieces):
        parser = EventParser()
        return [event for piece in pieces for event in parser.feed(piece, 0)] + parser.finish(0)

    assert parsed(data) == parsed(*(bytes([byte]) for byte in data))


def template(data):
    variable_names(text_of(data))
    with suppress(TargetError):
        render(text_of(data), {"a": [{"b": 1}]}, {"KEY": "value"})


def patch(data):
    assert all(len(chunk.text) <= 200 for chunk in split_change(parse_patch(text_of(data)).files, 200))


def recorded_run():
    cases = [{"id": name, "input": name, "expected": "1"} for name in "12x"]
    goldgate.run(cases, lambda text: str(int(text)), root=FOLDER, revision="r")
    return next(FOLDER.glob(".goldgate/runs/*.jsonl")).read_bytes()


def run_file(data):
    run = RunFile.open(saved("run.jsonl", data))
    run.is_finished()
    run.summary()
    list(run.cases())
    run.cases_named(["1"])


WORKBOOK = workbook_parts()
# Each target, with the input that the fuzzer starts from.
TARGETS = {
    "jsonl": (partial(suite, "jsonl"), json.dumps(CASE)),
    "json": (partial(suite, "json"), json.dumps({"version": 1, "as_of": "2026-01-02", "cases": [CASE]})),
    "yaml": (partial(suite, "yaml"), YAML),
    "csv": (partial(suite, "csv"), TABLE),
    "xlsx": (partial(workbook, WORKBOOK), WORKBOOK[SHEET]),
    "decoding": (decoding, "Grüße".encode("utf-16")),
    "numbers": (numbers, NUMBERS),
    "json-path": (json_path, '$.a[-1]["b.c"].0'),
    "prose": (prose, PROSE),
    "events": (events, "\ufeffevent: a\r\ndata: ü\rdata\n\n: note\ndata: b"),
    "template": (template, "{{ a.0.b }} \\{{ ${KEY}"),
    "patch": (patch, PATCH),
    "run-file": (run_file, recorded_run()),
    "junit": (lambda data: read_junit([saved("junit.xml", data)], ignore_skipped=False), JUNIT),
    "promptfoo": (lambda data: convert_project(saved("promptfooconfig.yaml", data), FOLDER), PROMPTFOO),
}


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {' '.join(TARGETS)}")
    target, seed = TARGETS[sys.argv[1]]
    (FOLDER / "corpus").mkdir()
    saved("corpus/seed", seed if isinstance(seed, bytes) else seed.encode())

    def attempt(data):
        with suppress(GoldgateError):
            target(data)

    atheris.Setup([sys.argv[0], str(FOLDER / "corpus"), "-timeout=20", *sys.argv[2:]], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
