"""`promote --keep-answers`: a fresh clone has the baseline's answers."""

import shutil

import pytest

import goldgate
from goldgate.config import load_config
from goldgate.store.baselines import baseline_names, kept_answers, read_baseline

CASES = [
    {"id": "refund", "input": "How long do refunds take?", "checks": [{"kind": "contains", "expected": "5"}]},
    {"id": "hours", "input": "When are you open?", "checks": [{"kind": "contains", "expected": "9"}]},
]


@pytest.fixture
def shop(project):
    project.write("support.jsonl", CASES)
    return project


def run(shop, answer):
    return goldgate.run(shop.root / "support.jsonl", lambda question: answer, root=shop.root)


def kept(shop):
    config = load_config(shop.root)
    found = kept_answers(config, read_baseline(config, "support"))
    return found and [result.response.answer for result in found.results()]


def test_answers_are_kept_only_when_asked_and_then_follow_the_baseline(shop):
    run(shop, "5 to 9")
    goldgate.promote(root=shop.root)
    assert kept(shop) is None
    goldgate.promote(root=shop.root, keep_answers=True)
    shutil.rmtree(shop.root / ".goldgate")
    assert kept(shop) == ["5 to 9"] * 2
    assert baseline_names(load_config(shop.root)) == ["support"]

    run(shop, "9 to 5")
    goldgate.promote(root=shop.root)
    assert kept(shop) == ["9 to 5"] * 2
    goldgate.promote(root=shop.root, keep_answers=False)
    assert [path.name for path in (shop.root / "baselines").iterdir()] == ["support.json"]


def test_answers_of_another_run_are_not_the_baselines(shop):
    shop.write("goldgate.toml", "[policy]\nkeep_answers = true\n")
    run(shop, "5 to 9")
    goldgate.promote(root=shop.root)
    old = (shop.root / "baselines/support.answers.jsonl").read_bytes()
    run(shop, "9 to 5")
    goldgate.promote(root=shop.root)
    shop.write("baselines/support.answers.jsonl", old)
    assert kept(shop) is None
