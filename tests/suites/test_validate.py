CASE = {"id": "c1", "input": "hi", "expected": "x"}


def test_the_configured_suites_are_validated_by_default(project):
    project.write("suites/a.jsonl", [CASE])
    project.write("goldgate.toml", 'suites = ["suites/a.jsonl"]')
    finished = project.run("validate")
    assert (finished.code, "valid, 1 case" in finished.out) == (0, True)


def test_problems_exit_3_with_file_and_line(project):
    project.write("a.jsonl", [CASE, CASE])
    finished = project.run("validate", "a.jsonl", "--format", "json")
    assert (finished.code, finished.json["valid"], finished.json["problems"][0]["line"]) == (3, False, 2)
    assert 'a.jsonl:2: duplicate id "c1"' in finished.err


def test_a_suite_of_no_cases_is_inconclusive(project):
    project.write("a.csv", "id,input,expected\n")
    assert project.run("validate", "a.csv").code == 2


def test_text_is_read_the_same_under_any_locale(project):
    project.write("a.jsonl", '{"id": "c1", "input": "", "expected": "x", "Größe 返品": 1}')
    finished = project.run("validate", "a.jsonl", env={"LC_ALL": "C", "PYTHONUTF8": "0"})
    assert 'unknown key "Größe 返品"' in finished.err
