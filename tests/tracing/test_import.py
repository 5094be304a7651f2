"""Draft cases from the spans of a real framework."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from goldgate.suites.loader import load_suite
from tests.support import needs
from tests.tracing.scripted_model import Handler, serving


@pytest.fixture(scope="module")
def spans():
    needs.module("pydantic_ai")
    with serving(Handler) as model:
        env = os.environ | {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": "none"}
        script = Path(__file__).with_name("apps") / "export_spans.py"
        return subprocess.run([sys.executable, script], env=env, check=True, stdout=-1, text=True).stdout


def test_traces_become_drafts_once(project, spans):
    project.write("spans.json", spans)
    words = ["import", "traces", "spans.json", "--link", "https://t.example/{trace_id}"]
    finished = project.run(*words)
    assert finished.code == 0 and "Added 3 drafts" in finished.out and "Left out 1 trace" in finished.out
    written = (project.root / "drafts.jsonl").read_text()
    plain, masked, conversation = load_suite(project.root / "drafts.jsonl").drafts
    assert plain.input == "Please find order 1" and plain.metadata["answer"]
    assert plain.tool_results["lookup_order"] == {"order": 1, "state": "shipped"}
    assert plain.metadata["trace"].startswith("https://t.example/")
    assert masked.input == "Write to [email 1], and find order 3" and "ana@" not in written
    assert [turn.input for turn in conversation.turns] == ["Please find order 1", "Now delete order 1"]
    assert "Added no draft" in project.run(*words).out
    assert (project.root / "drafts.jsonl").read_text() == written


def test_one_indented_document_is_read_and_the_projects_cases_count(project, spans):
    whole = [group for line in spans.splitlines() for group in json.loads(line)["resourceSpans"]]
    project.write("spans.json", "\ufeff" + json.dumps({"resourceSpans": whole}, indent=2))
    project.write("s.jsonl", [{"id": "find", "input": "Please find order 9.", "expected": "x"}])
    project.write("goldgate.toml", '[[suites]]\npath = "s.jsonl"\n')
    report = json.loads(project.run("import", "traces", "spans.json", "--format", "json").out)
    assert (len(report["drafts"]), list(report["duplicates"].values())) == (2, ["find", "find"])


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ('{"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "a", "spanId": "b"}]}]}]}', 2, "content"),
        ('{"data": []}', 3, "holds no spans"),
        ('{"resourceSpans": []}\n{"resourceSp', 3, "spans.json:2: is not OTLP JSON"),
    ],
)
def test_what_gives_no_draft_says_why(project, text, code, words):
    project.write("spans.json", text)
    finished = project.run("import", "traces", "spans.json")
    assert finished.code == code and words in finished.out + finished.err
    assert not (project.root / "drafts.jsonl").exists()
