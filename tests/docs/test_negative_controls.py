"""Each kind of mistake in a page is noticed."""

import pytest

from goldgate.errors import LoadError
from tests.docs.command_lines import calls_in, unknown_words
from tests.docs.examples import run_examples
from tests.docs.pages import Page


def page_of(tmp_path, text):
    (tmp_path / "page.md").write_text(text)
    return Page(tmp_path / "page.md")


@pytest.mark.parametrize(
    ("opening", "text", "complaint"),
    [
        ("sh", "false\ntrue", "exit 1: false"),
        ("sh", "false | cat", "exit 1"),
        ("sh", "true  # exit 1\ntrue", "exit 0 where the page says 1"),
        ("sh", "goldgate gate  # exit 1", "exit 2 where the page says 1"),
        ("sh manaul", "true", "unknown mark"),
        ("sh", "echo FAIL: 3 of 4\n```\n```text printed\nPASS: ... of 4", "is not printed"),
        ("python", "import goldgate\ngoldgate.ship()", "AttributeError"),
        ("toml", "[policy]\ntolerence = 1", "tolerence"),
        ("toml", "[canary]\nstep = 1", "step"),
        ("toml", "[targets.a]\nmodel = 'openai:a'\nsistem = 'b'", "sistem"),
        ("jsonl", '{"id": "a", "input": "b", "kind": "contians", "expected": "c"}', "contians"),
    ],
)
def test_a_wrong_example_fails(tmp_path, opening, text, complaint):
    with pytest.raises((AssertionError, LoadError), match=complaint):
        run_examples(page_of(tmp_path, f"```{opening}\n{text}\n```\n"), tmp_path)


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("goldgate ship", "ship"),
        ("goldgate hub drop", "drop"),
        ("git diff | goldgate verify - --strictly", "--strictly"),
        ("goldgate run --cmd 'a --b; c' \\\n  --treshold=1  # it's --fine", "--treshold"),
        ('eval "$(goldgate completion --shell bash)"', "--shell"),
        ("sudo /opt/bin/goldgate token create --rol push", "--rol"),
    ],
)
def test_an_unknown_command_or_flag_is_found(text, unknown):
    assert [unknown_words(call) for call in calls_in(text)] == [[unknown]]


def test_a_missing_file_or_anchor_is_found(tmp_path):
    page = page_of(tmp_path, "# The `top`\n[a](#the-top) [b](page.md#end) [c](gone.md) ![d](gone.png)")
    assert page.broken_links() == ["page.md#end", "gone.md", "gone.png"]
