"""Follows the tutorial with a scripted judge. Labelling is the reader's step, so no label is given."""

import json

from tests.docs.examples import run_examples
from tests.docs.pages import Page
from tests.support.fake_provider import KEY, fake_provider
from tests.support.judging import verdict
from tests.support.needs import ROOT


def test_the_tutorial_ends_in_a_published_page_and_an_advisory_judge(tmp_path):
    with fake_provider(lambda call: verdict("no" if "Do you" in call.prompt else "yes")) as judge:
        run_examples(
            Page(ROOT / "docs/tutorial.md"),
            tmp_path,
            CLONE=str(ROOT),
            OPENAI_BASE_URL=judge.url,
            OPENAI_API_KEY=KEY,
        )
    shop = tmp_path / "project"
    assert len(judge.calls) == 24
    assert "is skipped" in (shop / ".goldgate/report.html").read_text()
    assert "questions" in (shop / "site/index.html").read_text()
    assert json.loads((shop / "site/evidence.json").read_text())["headline"]["human_labels"] == 0
