from datetime import datetime, time

import openpyxl
import pytest

from goldgate.errors import LoadError
from goldgate.suites.loader import load_suite, suite_from_rows
from tests.support.suite_files import cases_in, problems_in, saved

CLEAN = [
    {"id": "007", "input": "Größe?", "kind": "contains", "expected": "no", "weight": 1.5, "tags": ["a", "b"]},
    {"id": "c2", "input": "Sum", "kind": "number", "expected": 1234.5, "critical": True},
]
CSV = """id,input,kind,expected,weight,tags,critical
007,Größe?,contains,no,1.5,"a, b",
c2,Sum,number,1234.5,1,,true
"""
GERMAN = (
    "Support cases, by id;;;;;;\r\n;;;;;;\r\n ID ;Input;KIND;Expected;Weight;Tags;Critical\r\n"
    "007;Größe?;Contains;no;1,5;a, b;FALSCH\r\n;;;;;;\r\n\r\nc2 ;Sum;number;1.234,5;;;WAHR\r\n"
)
YAML = """
- {id: 007, input: Größe?, kind: contains, expected: no, weight: 1.50, tags: [a, b]}
- {id: c2, input: Sum, kind: number, expected: 1234.50, critical: yes}
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.jsonl", CLEAN),
        ("s.json", CLEAN),
        ("s.yaml", YAML),
        ("s.yml", YAML.replace("\n", "\r\n").encode("utf-8-sig")),
        ("s.csv", CSV.encode("utf-8-sig")),
        ("s.csv", GERMAN.encode("cp1252")),
        ("s.tsv", GERMAN.replace(";", "\t").encode("utf-16")),
    ],
)
def test_a_suite_has_one_hash_however_it_is_saved(tmp_path, name, content):
    assert load_suite(saved(tmp_path, name, content)).hash == suite_from_rows("s", CLEAN).hash


@pytest.mark.parametrize(
    "text", ["no", "on", "007", "1.10", "12:30", "2026-01-31", "1e3", "0x1F", "1_000", ".inf"]
)
@pytest.mark.parametrize("kind", ["equals", "contains"])
def test_yaml_and_cells_keep_what_was_typed(tmp_path, text, kind):
    [case] = cases_in(
        tmp_path, "s.yaml", f"- id: {text}\n  input: {text}\n  kind: {kind}\n  expected: {text}"
    )
    assert (case.id, case.input, case.checks[0].expected) == (text, text, text)
    assert cases_in(tmp_path, "s.csv", f"id,input,kind,expected\n{text},{text},{kind},{text}") == [case]


def test_yaml_structures_hold_what_json_would(tmp_path):
    [case] = cases_in(
        tmp_path, "s.yaml", "- {id: a, input: 3, expected: {p: 19.90, c: NO, z: 007, ok: true, n: ~}}"
    )
    assert case.input == 3
    assert case.checks[0].expected == {"p": 19.9, "c": "NO", "z": "007", "ok": True, "n": None}


def test_a_yaml_list_for_a_text_check_stays_text(tmp_path):
    [case] = cases_in(tmp_path, "s.yaml", "- {id: a, input: b, kind: excludes, expected: [null, true, 1.10]}")
    assert list(case.checks[0].expected) == ["null", "true", "1.10"]


def test_yaml_anchors_and_merges_share_settings(tmp_path):
    text = "x-b: &b {kind: refusal, expected: no, weight: 2}\ncases:\n- {<<: *b, id: a, input: b, weight: 3}"
    [case] = cases_in(tmp_path, "s.yaml", text)
    assert (case.weight, case.checks[0].expected) == (3, False)


def test_a_quoted_merge_key_is_an_ordinary_key(tmp_path):
    [case] = cases_in(tmp_path, "s.yaml", '- {id: a, input: {"<<": {b: c}, d: {"<<": []}}, expected: e}')
    assert case.input == {"<<": {"b": "c"}, "d": {"<<": []}}


def test_bare_json_in_a_cell_is_refused_and_shifts_no_column(tmp_path):
    [problem] = problems_in(tmp_path, "s.csv", 'id,input,expected\nc1,status?,{"state":"open","n":2}\n')
    assert problem.startswith("2: has 4 cells under 3 headers. Put double quotes")


@pytest.mark.parametrize(
    ("kind", "cell", "expected"),
    [
        ("equals", '"{""state"":""open"",""n"":2}"', {"state": "open", "n": 2}),
        ("equals", "42", "42"),
        ("contains", '"red, large"', "red, large"),
        ("contains", '"[""size | fee"", ""b""]"', ["size | fee", "b"]),
        ("contains", "[1]", "[1]"),
        ("contains", '" no "', " no "),
        ("regex", "[12]", "[12]"),
        ("number", '"1,250"', 1250),
        ("refusal", "FALSE", False),
    ],
)
def test_a_cell_is_read_as_its_check_wants(tmp_path, kind, cell, expected):
    [case] = cases_in(tmp_path, "s.csv", f"id,input,kind,expected\nc1,hi,{kind},{cell}\n")
    assert case.checks[0].expected == expected


def test_a_problem_after_a_cell_of_several_lines_has_its_own_line(tmp_path):
    [problem] = problems_in(tmp_path, "s.csv", 'id,input,expected,weight\nc1,"a\nb",x,1\nc2,a,x,heavy\n')
    assert problem == '4: "weight" must be a number, not "heavy".'


def test_dotted_columns_fill_vars_and_metadata(tmp_path):
    [case] = cases_in(tmp_path, "s.csv", "id,Vars.Plan,metadata.ticket,expected\nc1,team,007,x\n")
    assert (case.vars, case.metadata) == ({"Plan": "team"}, {"ticket": "007"})


def test_a_number_is_refused_when_nothing_shows_the_decimal_mark(tmp_path):
    [problem] = problems_in(tmp_path, "s.csv", "id;input;kind;expected\nc1;a;number;1.234\n")
    assert problem.startswith('2: "expected": 1.234 could be a fraction or thousands')


@pytest.mark.parametrize(("other", "expected"), [("0,5", 1234), ("0.5", 1.234)])
def test_other_numbers_show_the_decimal_mark(tmp_path, other, expected):
    [case] = cases_in(tmp_path, "s.csv", f"id;input;kind;expected;weight\nc1;a;number;1.234;{other}\n")
    assert case.checks[0].expected == expected


def workbook(path, number_format="General", **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet.cell(len(rows), 3).number_format = number_format
    book.save(path)
    return path


def table(expected):
    return [["Release cases"], [], ["ID", "Input ", "Expected"], [7, "hi", expected]]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (3.14159, "0.00", "3.14159"),
        (0.1 + 0.2, "General", "0.3"),
        (1200, "#,##0", "1200"),
        (0.15, "0%", "15%"),
        (True, "General", "true"),
        (datetime(2026, 1, 31), "dd/mm/yyyy", "2026-01-31"),
        (time(12, 30), "h:mm", "12:30"),
    ],
)
def test_a_workbook_cell_is_what_it_shows(tmp_path, value, number_format, shown):
    [case] = load_suite(workbook(tmp_path / "s.xlsx", number_format, one=table(value)))
    assert (case.id, case.checks[0].expected) == ("7", shown)


@pytest.mark.parametrize(("value", "words"), [("=1+1", "formula with no saved value"), ("#N/A", "error")])
def test_a_cell_with_no_value_is_refused(tmp_path, value, words):
    with pytest.raises(LoadError, match=f"s.xlsx:4: cell C4 .*{words}"):
        load_suite(workbook(tmp_path / "s.xlsx", one=table(value)))


def test_a_sheet_of_notes_is_passed_over(tmp_path):
    assert load_suite(workbook(tmp_path / "s.xlsx", notes=[["Read me", "first"]], one=table("x"))).size == 1


def test_of_several_tables_only_the_one_named_cases_is_chosen(tmp_path):
    with pytest.raises(LoadError, match="several sheets with a table: one, two"):
        load_suite(workbook(tmp_path / "s.xlsx", one=table("x"), two=table("y")))
    [case] = load_suite(workbook(tmp_path / "s.xlsx", one=table("x"), Cases=table("y")))
    assert case.checks[0].expected == "y"
