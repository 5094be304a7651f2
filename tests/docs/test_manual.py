import pytest

from tests.docs.command_lines import all_commands, calls_in, resolve, unknown_words
from tests.docs.examples import run_examples
from tests.docs.pages import Page
from tests.support.needs import ROOT

PATHS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name)


def calls_on(path):
    return [call for text in Page(path).shell_text() for call in calls_in(text)]


# The tutorial needs a judge, so test_tutorial.py runs it.
@pytest.mark.parametrize(
    "path", [path for path in PATHS if path.stem != "tutorial"], ids=lambda path: path.name
)
def test_examples_run(path, tmp_path):
    run_examples(Page(path), tmp_path)


@each_page
def test_commands_and_flags_exist(path):
    assert {" ".join(call): unknown for call in calls_on(path) if (unknown := unknown_words(call))} == {}


@each_page
def test_links_resolve(path):
    assert Page(path).broken_links() == []


def test_every_command_is_in_the_manual():
    shown = {resolve(call)[0] for path in PATHS for call in calls_on(path)}
    groups = {names[:-1] for names in shown}
    assert sorted(set(all_commands()) - shown - groups) == []


def test_every_page_is_in_the_index():
    index = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    assert [path.name for path in PATHS[1:] if f"(docs/{path.name}" not in index] == []
