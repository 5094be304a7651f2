"""Data sets under their own column names, with no ids, and with checks for all rows."""

import json
import shlex

import pytest

import goldgate
from goldgate.config import load_config
from goldgate.errors import LoadError
from goldgate.suites.loader import load_suite, suite_from_rows
from goldgate.workflows.record import read_inputs
from tests.support import needs

Q, A = "Where do you ship?", "Europe"
EXPORTS = {
    "ragas.jsonl": {"user_input": Q, "retrieved_contexts": ["EU only"], "response": "EU", "reference": A},
    "deepeval.json": {"input": Q, "actual_output": None, "expected_output": A, "context": None, "name": None},
    "langsmith.jsonl": {"id": "e1", "inputs": {"question": Q}, "outputs": {"answer": A}, "metadata": {}},
    "langfuse.json": {"id": "i1", "status": "ACTIVE", "input": Q, "expectedOutput": A, "datasetId": "d"},
    "squad.jsonl": {"id": "s", "title": "Shop", "question": Q, "answers": {"text": [A], "answer_start": [0]}},
    "ragas.csv": f"user_input,retrieved_contexts,reference\n{Q},\"['EU only']\",{A}\n",
    "langsmith.csv": f"input_question,output_answer\n{Q},{A}\n",
    "langfuse.csv": f'id,status,input,expectedOutput\ni1,ACTIVE,"{{""question"": ""{Q}""}}",{A}\n',
    "pandas.csv": f",query,reference\n0,{Q},{A}\n",
    "sheet.csv": f"Type;Question;Best Answer\r\nfaq;{Q};{A}\r\n",
}
FAQ = "question,answer,source\nWhere?,Europe,site\nHow long?,two years,handbook\n"
MAPPED = {"input": "question", "expected": "answer"}
FLAGS = ["--column", "input=question", "--column", "expected=answer", "--check", "contains"]


def load(folder, name, content, **layout):
    if not isinstance(content, str):
        content = json.dumps([content] if name.endswith(".json") else content)
    (folder / name).write_text(content)
    return load_suite(folder / name, load_config(folder).overridden(**layout))


@pytest.mark.parametrize("name", EXPORTS)
def test_the_proposed_mapping_reads_another_tools_export(tmp_path, name):
    with pytest.raises(LoadError) as refused:
        load(tmp_path, name, EXPORTS[name])
    lines = str(refused.value).splitlines()
    assert len(lines) == 4
    columns = dict(word.split("=") for word in shlex.split(lines[1])[1::2])
    [case] = load(tmp_path, name, EXPORTS[name], columns=columns)
    assert (case.input, [check.expected for check in case.checks]) == (Q, [A])


def test_other_columns_are_metadata_and_ids_survive_reordering(tmp_path):
    header, *rows = FAQ.splitlines()
    first = load(tmp_path, "a.csv", FAQ, columns=MAPPED)
    second = load(tmp_path, "b.csv", "\n".join([header, *rows[::-1]]), columns=MAPPED)
    assert [case.metadata for case in first] == [{"source": "site"}, {"source": "handbook"}]
    assert [(case.id, case.hash) for case in first] == [(case.id, case.hash) for case in second][::-1]


def test_rows_with_one_input_get_ids_of_their_own(tmp_path):
    suite = load(tmp_path, "a.csv", "question,answer\nHi,a\nHi,b\nHi,b\n", columns=MAPPED)
    assert len({case.id for case in suite}) == 3


@pytest.mark.parametrize(
    ("content", "layout", "words"),
    [
        (FAQ, {"columns": {"input": "questoin", "expected": "answer"}}, 'Did you mean "question"'),
        (FAQ, {"columns": {"inptu": "question"}}, 'Did you mean "input"'),
        (FAQ + "Why?,,\n", {"columns": MAPPED, "checks": [{"kind": "contains"}]}, '4: has no "expected"'),
        (FAQ + "Why?,,\n", {"columns": MAPPED}, "4: has no check"),
        (FAQ.replace("Europe", "#DIV/0!"), {"columns": MAPPED, "checks": [{"kind": "number"}]}, "2: number"),
        ("id,input,expected\na,Hi,x\n,Ho,y\n", {}, '3: "id" is missing'),
    ],
)
def test_a_fault_is_named(tmp_path, content, layout, words):
    with pytest.raises(LoadError, match=words):
        load(tmp_path, "a.csv", content, **layout)


def test_a_shared_check_takes_its_settings_from_the_row(tmp_path):
    checks = [{"kind": "number", "tolerance": "{{margin}}"}, {"kind": "excludes", "expected": "sorry"}]
    [case] = load(
        tmp_path, "a.csv", "question;answer;margin\nSum?;12,5;0,25\n", columns=MAPPED, checks=checks
    )
    assert [check.kind for check in case.checks] == ["number", "excludes"]
    assert (float(case.checks[0].expected), case.checks[0].tolerance) == (12.5, 0.25)


def test_a_flag_adds_to_the_configured_checks(tmp_path):
    ban = '{ kind = "excludes", expected = "sorry" }'
    (tmp_path / "goldgate.toml").write_text(f'[[suites]]\npath = "a.csv"\nchecks = [{ban}]\n')
    case, _ = load(tmp_path, "a.csv", FAQ, columns=MAPPED, checks=[{"kind": "contains"}])
    assert [check.kind for check in case.checks] == ["excludes", "contains"]


def test_a_suite_may_carry_its_own_columns_and_checks(tmp_path):
    text = "cases:\n  - {q: Hi, a: no}\ncolumns: {input: q, expected: a}\nchecks: [{kind: contains}]\n"
    [case] = load(tmp_path, "a.yaml", text)
    assert [(check.kind, check.expected) for check in case.checks] == [("contains", "no")]


def test_a_run_with_flags_can_be_gated_and_rescored(project):
    project.write("faq.csv", FAQ)
    project.write("bot.py", "answer = lambda q: 'In Europe, for two years.'")
    assert project.run("run", "faq.csv", "--python", "bot:answer", *FLAGS).code == 0
    assert (project.run("gate").code, project.run("rescore", "faq").code) == (0, 0)
    project.write("faq.csv", FAQ.replace("Europe", "Asia"))
    assert (project.run("gate").code, project.run("rescore", "faq").code) == (2, 1)


def test_a_draft_is_counted_but_never_called_or_hashed(project):
    case, draft = {"id": "a", "input": "x", "expected": "x"}, {"id": "b", "input": "boom", "draft": True}
    project.write("s.jsonl", [case])
    before = load_suite(project.root / "s.jsonl").hash
    project.write("s.jsonl", [case, draft])
    project.write("bot.py", "answer = lambda q: {'x': 'x'}[q]")
    finished = project.run("run", "s.jsonl", "--python", "bot:answer")
    assert finished.code == 0 and "1 draft" in finished.out
    assert load_suite(project.root / "s.jsonl").hash == before
    project.write("s.jsonl", [draft])
    assert project.run("run", "s.jsonl", "--python", "bot:answer").code == 2


def test_a_data_frame_with_blank_cells_and_its_parquet_file(tmp_path, monkeypatch):
    needs.module("pandas")
    import pandas

    monkeypatch.chdir(tmp_path)
    frame = pandas.DataFrame(
        {"question": ["a", "b"], "answer": ["A", "no"], "weight": [3, None], "tags": [["x"], None]}
    )
    frame.to_parquet("faq.parquet")
    scores = [goldgate.run(cases, str.upper, columns=MAPPED).score for cases in (frame, "faq.parquet")]
    assert scores == [0.75, 0.75]


def test_record_keeps_other_columns_and_drafts_complaints(project):
    project.write("in.csv", "Message,Ticket,tags\nhello,4112,late\n")
    words = ["record", "in.csv", "--column", "input=Message", "--cmd", "cat"]
    case = json.loads(project.run(*words).out)
    assert (case["expected"], case["metadata"], case["tags"]) == ("hello", {"ticket": "4112"}, "late")
    draft = json.loads(project.run(*words, "--drafts").out)
    assert draft["draft"] and "expected" not in draft
    project.write("s.jsonl", [draft | {"draft": False, "kind": "contains", "expected": "hello"}])
    assert "reference" in project.run("audit", "s.jsonl").out


def test_a_placeholder_is_filled_in_a_list_in_a_text_and_by_its_mapped_column(tmp_path):
    checks = [
        {"kind": "excludes", "expected": ["{{source}}", "sorry"]},
        {"kind": "contains", "expected": "in {{answer}}"},
    ]
    case, _ = load(tmp_path, "a.csv", FAQ, columns=MAPPED, checks=checks)
    assert [check.expected for check in case.checks] == [["site", "sorry"], "in Europe"]
    with pytest.raises(LoadError, match='has no "rival"'):
        load(tmp_path, "a.csv", FAQ, columns=MAPPED, checks=[{"kind": "excludes", "expected": ["{{rival}}"]}])


@pytest.mark.parametrize(
    ("name", "content", "proposal"),
    [
        ("a.jsonl", {"input": Q, "expected_output": A}, "expected=expected_output"),
        ("a.jsonl", {"instruction": Q, "input": "", "output": A}, "input=instruction"),
        ("a.csv", "inputs,outputs\n{'question': 'Hi'},{'answer': 'Ho'}\n", "input=inputs.question"),
    ],
)
def test_a_mapping_is_proposed_beside_checks_for_all_rows(tmp_path, name, content, proposal):
    with pytest.raises(LoadError, match=proposal):
        load(tmp_path, name, content, checks=[{"kind": "contains"}])


def test_odd_cells_beside_the_mapped_ones_do_not_crash(tmp_path):
    [case] = load(tmp_path, "a.csv", "question,answer,scores\nHi,Ho,[NaN]\n", columns=MAPPED)
    assert case.metadata == {"scores": "[NaN]"}
    with pytest.raises(LoadError, match="vars"):
        row = {"question": Q, "answer": A, "vars": "x"}
        load(tmp_path, "a.jsonl", row, columns=MAPPED | {"vars.q": "question"})


def test_a_data_frame_keeps_its_named_index_and_may_not_repeat_a_column():
    needs.module("pandas")
    import pandas

    frame = pandas.DataFrame([["ship", Q, A]], columns=["id", "input", "expected"])
    assert [case.id for case in suite_from_rows("a", frame.set_index("id"))] == ["ship"]
    with pytest.raises(LoadError, match='two columns are named "expected"'):
        suite_from_rows("a", frame.rename(columns={"id": "expected"}))


def test_record_keeps_a_tables_vars_and_never_sends_its_metadata_as_the_input(tmp_path):
    (path := tmp_path / "a.csv").write_text("input,vars.plan,ticket\nHi,pro,1\n,,2\n")
    assert read_inputs(str(path), b"") == [
        {"id": "case-1", "input": "Hi", "vars": {"plan": "pro"}, "metadata": {"ticket": "1"}},
        {"id": "case-2", "metadata": {"ticket": "2"}},
    ]
