import pytest

from goldgate.errors import LoadError
from goldgate.suites import suite as suite_module
from goldgate.suites.loader import builtin_names, load_suite, load_suites, suite_from_rows, suite_from_text
from tests.support.suite_files import problems_in, saved

CASE = {"id": "c1", "input": "hi", "expected": "x"}


def test_all_problems_are_reported_at_once(tmp_path):
    lines = (
        '{"id": 1, "input": "", "expected": 1}\nnot json\n{"id": "1", "input": "", "kind": "x", "tags": 3}\n'
    )
    found = problems_in(tmp_path, "s.jsonl", lines)
    assert [problem[0] for problem in found] == ["2", "3", "3", "3"]
    assert 'duplicate id "1": line 1' in found[-1]


def test_a_suite_knows_its_totals(tmp_path):
    rows = [CASE | {"weight": 0.1, "critical": True}, CASE | {"id": "c2", "weight": 0.2, "kind": "contains"}]
    suite = load_suite(saved(tmp_path, "support.jsonl", rows))
    assert (suite.name, suite.size, suite.total_weight, suite.critical_count) == ("support", 2, 0.3, 1)
    assert (list(suite.check_versions), suite.has_slow_checks) == (["contains", "equals"], False)


@pytest.mark.parametrize("change", [{"input": "ho"}, {"expected": "y"}, {"weight": 2}, {"negate": True}])
def test_any_change_of_content_changes_the_hash(change):
    assert suite_from_rows("s", [CASE | change]).hash != suite_from_rows("s", [CASE]).hash


def test_key_order_is_no_part_of_the_hash():
    one, other = (
        suite_from_rows("s", [CASE | {"input": keys}]) for keys in ({"a": 1, "b": 2}, {"b": 2, "a": 1})
    )
    assert one.hash == other.hash


def test_a_spooled_suite_gives_the_cases_that_were_read_however_the_file_changes(tmp_path, monkeypatch):
    turns = [{"input": None, "kind": "not-regex", "expected": "a+"}, {"input": "b" * 2000}]
    rows = [{"id": n, "turns": turns, "expected": None, "tools": [{"name": "t"}]} for n in range(2500)]
    monkeypatch.setattr(suite_module, "_HELD_BYTES", 10_000)
    suite = load_suite(saved(tmp_path, "s.jsonl", rows))
    saved(tmp_path, "s.jsonl", [CASE])
    held = suite_from_rows("s", rows)
    assert list(zip(suite, suite, strict=True)) == list(zip(held, held, strict=True))


@pytest.mark.parametrize("name", ["s.jsonl", "s.json", "s.yaml", "s.csv"])
def test_an_empty_file_is_a_suite_of_no_cases(tmp_path, name):
    assert load_suite(saved(tmp_path, name, "\n")).size == 0


def test_a_document_may_describe_itself(tmp_path):
    text = "version: 1.10\nas_of: 2026-01-31\nseed: 7\nlimits: [no]\ncases:\n- {id: a, input: b, expected: c}"
    meta = load_suite(saved(tmp_path, "s.yaml", text)).meta
    assert (meta.version, meta.as_of, meta.seed, meta.limits) == ("1.10", "2026-01-31", 7, ("no",))


def test_an_unknown_key_beside_the_cases_is_refused(tmp_path):
    [problem] = problems_in(tmp_path, "s.json", '{"cases": [], "profil": "safety"}')
    assert 'Did you mean "profile"?' in problem


def test_a_missing_file_suggests_the_near_name(tmp_path):
    saved(tmp_path, "Refunds.jsonl", [CASE])
    with pytest.raises(LoadError, match=r'no such file\. Did you mean ".*Refunds\.jsonl"'):
        load_suite(tmp_path / "refnds.jsonl")


def test_a_folder_means_its_suite_files(tmp_path):
    for name in ("b.jsonl", "a.json", "notes.md", "~$open.xlsx"):
        saved(tmp_path, name, [CASE])
    assert [suite.name for suite in load_suites([tmp_path, tmp_path / "b.jsonl"])] == ["a", "b"]


def test_the_problems_of_several_files_come_together(tmp_path):
    files = [saved(tmp_path, "a.jsonl", [CASE]), saved(tmp_path, "a.json", [CASE]), tmp_path / "gone.csv"]
    with pytest.raises(LoadError, match=r'(?s)is named "a", and so is.*no such file'):
        load_suites(files)


def test_every_bundled_suite_loads_and_another_name_is_refused():
    assert all(load_suite(f"builtin:{name}").size for name in builtin_names())
    with pytest.raises(LoadError, match="no bundled suite"):
        load_suite("builtin:../loader")


def test_a_function_stands_as_a_check():
    suite = suite_from_rows("s", [{"id": "a", "input": "", "checks": [str.isupper]}])
    [check] = next(iter(suite)).checks
    assert (check.kind, check.expected) == ("python", str.isupper)


def test_rows_are_copied():
    row = CASE | {"input": {"n": 1}}
    suite = suite_from_rows("s", [row])
    row["input"]["n"] = 2
    assert next(iter(suite)).input == {"n": 1}


@pytest.mark.parametrize("value", [float("nan"), object(), "\ud800"])
def test_a_row_that_is_not_json_is_refused_by_number(value):
    with pytest.raises(LoadError, match=r"^s:2: "):
        suite_from_rows("s", [CASE, CASE | {"id": "c2", "input": value}])


@pytest.mark.parametrize(
    "text",
    [
        '{"id": "a", "input": "b", "expected": "c"}',
        "- {id: a, input: b, expected: c}",
        "id,input,expected\na,b,c",
    ],
)
def test_pasted_text_may_be_in_any_text_format(text):
    assert suite_from_text("pasted", text, allowed_kinds={"equals"}).size == 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("kind: python, expected: 'bot:check'", "cannot run here"),
        ("turns: [{input: b, checks: [{kind: not-python, expected: 'bot:check'}]}]", "cannot run here"),
        ("expected: c, images: [a.png]", "no file is read"),
    ],
)
def test_pasted_text_reaches_no_code_and_no_file(keys, words):
    with pytest.raises(LoadError, match=words):
        suite_from_text("pasted", f"- {{id: a, input: b, {keys}}}", allowed_kinds={"equals"})


@pytest.mark.parametrize(
    "keys",
    [
        '"expected": "x", "expected": "y"',
        '"expected": {"a": 1, "a": 2}',
        '"checks": [{"kind": "contains", "expected": "x", "expected": "y"}]',
        '"expected": "x", "critical": true, "critical": false',
    ],
)
def test_a_repeated_key_is_found_anywhere_in_a_usual_line(tmp_path, keys):
    [problem] = problems_in(tmp_path, "s.jsonl", f'{{"id": "a", "input": "b", {keys}}}')
    assert "given twice" in problem
