import pytest
from click.testing import CliRunner

import goldgate
from goldgate import InconclusiveError, InputError, Response, ToolCall, Usage
from goldgate.cli.commands import goldgate as command
from tests.support.browser import chromium

MARKUP = "<script>alert(1)</script>"
CHECKS = [{"kind": "contains", "expected": "yes"}, {"kind": "number", "expected": 5}]
ANSWERS = ["yes 5", "yes 6", *["no 5"] * 11, "no 6", None]
CASES = [
    {"id": f"c{n}", "input": n, "checks": CHECKS, "tags": ["odd"] * (n % 2), "description": f"{MARKUP} {n}"}
    for n in range(len(ANSWERS))
]


def bot(number):
    return Response(ANSWERS[number].strip(), usage=Usage(3, 2))


@pytest.fixture
def failed(project, monkeypatch):
    monkeypatch.chdir(project.root)
    return goldgate.run(CASES, bot)


def printed(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def test_failures_are_grouped_largest_first_with_an_example(failed):
    assert [tuple(one.values()) for one in failed.to_dict()["suites"][0]["failure_causes"]] == [
        ("contains", 12, "check", "c2"),
        ("number", 2, "check", "c1"),
        ("target", 1, "error", "c14"),
        ("odd", 7, "tag", "c1"),
    ]
    for form in ("text", "markdown", "html"):
        lead = failed.render(form).partition("Failing")[0]
        assert lead.index("check contains") < lead.index("check number") < lead.index("error target")
        assert "read 6" in lead


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        (["--check", "number"], ["c1", "c13"]),
        (["--error", "target"], ["c14"]),
        (["--check", "contains", "--tag", "odd"], ["c3", "c5", "c7", "c9", "c11", "c13"]),
    ],
)
def test_show_lists_one_group(failed, flags, ids):
    rows = [line for line in printed("show", *flags).splitlines() if line.startswith("  ")]
    assert [row.split()[0] for row in rows] == ids
    assert all(MARKUP in row for row in rows)
    assert printed("show", *flags, "--format", "html").count('<details class="listed') == len(ids)


def test_failed_alone_chooses_the_cases_of_a_page(failed):
    assert printed("show", "--failed", "--format", "html").count('<details class="listed') == len(CASES) - 1


def test_a_misspelt_filter_is_not_an_empty_list(failed):
    with pytest.raises(InputError, match='Did you mean "number"'):
        printed("show", "--check", "numbr")


def test_a_description_goes_with_its_case(failed, project):
    again = goldgate.run(CASES, lambda _: "yes 5")
    for arguments in (["show", "--id", "c2"], ["compare", failed.run_id, again.run_id]):
        assert f"{MARKUP} 2" in project.run(*arguments).out
    assert "&lt;/script&gt; 2" in project.run(*arguments, "--format", "html").out


def test_the_html_report_filters_with_no_script(failed):
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(failed.render("html"))
        shown = page.locator(".listed:visible summary strong")
        for label, ids in (("check number", ["c1", "c13"]), ("error target", ["c14"])):
            page.get_by_label(label).check()
            assert shown.all_inner_texts() == ids
        page.get_by_label("Every case").check()
        assert (shown.count(), page.locator("script").count()) == (len(CASES), 0)


@pytest.mark.parametrize("suites", [1, 7])
def test_a_pass_takes_at_most_eight_lines(project, suites):
    names = [f"s{n}.jsonl" for n in range(suites)]
    for name in names:
        project.write(name, [{"id": c, "input": c, "expected": "a", "tags": [c]} for c in "ab"])
    project.write("bot.py", "def answer(text): return text")
    arguments = ("run", *names, "--python", "bot:answer", "--threshold", "0.5")
    brief = project.run(*arguments)
    assert (brief.code, len(brief.out.splitlines()) <= 8) == (0, True), brief.out
    assert all(
        part in brief.out for part in ("failing case: b", "100% coverage", "no baseline", "bot:answer")
    )
    assert "a regression would go unseen" in project.run(*arguments, "--verbose").out


def test_help_leads_with_the_everyday_commands_and_names_each_once():
    names = [line.split()[0] for line in printed("--help").partition("Everyday:")[2].splitlines()
             if line.startswith("  ") and line[2] != " "]  # fmt: skip
    assert names[:3] == ["run", "show", "accept"]
    assert sorted(names) == command.list_commands(None)


def test_rows_are_flat_and_unknown_is_not_zero(failed):
    rows = failed.rows()
    assert all(isinstance(value, str | int | float | None) for row in rows for value in row.values())
    wanted = {"input": "1", "answer": "yes 6", "tags": "odd", "score": 0.5, "failed_checks": "number"}
    assert rows[1].items() >= (wanted | {"input_tokens": 3, "output_tokens": 2, "cost_usd": None}).items()
    assert rows[-1].items() >= {"score": None, "error": "target", "input_tokens": None}.items()


def test_in_a_notebook_text_stays_text(failed):
    shown = failed._repr_html_()
    assert "check contains" in shown and "&lt;script&gt;" in shown and "<script" not in shown


def test_a_check_on_its_own(project, monkeypatch):
    monkeypatch.chdir(project.root)
    assert goldgate.check("About 41.9.", {"kind": "number", "expected": 42, "tolerance": 0.5})
    assert goldgate.check(
        Response(tool_calls=(ToolCall("find"),)), {"kind": "tool-calls", "expected": ["find"]}
    )
    assert goldgate.check("short", lambda answer: len(answer) < 9)
    wrong = goldgate.check("About 41.9.", "number", 42)
    assert not wrong and "read 41.9" in repr(wrong)
    assert not goldgate.check("", "excludes", "refund")
    with pytest.raises(InputError, match="contains"):
        goldgate.check("x", "contain", "x")
    with pytest.raises(InconclusiveError):
        goldgate.check("no calls are reported", "forbidden-tools", "refund")
    assert not (project.root / ".goldgate").exists()
