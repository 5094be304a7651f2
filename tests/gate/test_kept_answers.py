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


def test_old_and_new_json_are_written_alike(shop):
    run(shop, {"days": [5, 9], "note": "Refunds take five days, and we open at nine."})
    goldgate.promote(root=shop.root, keep_answers=True)
    shown = run(shop, {"days": [3]}).render()
    assert '| {"days": [5, 9], "note": "Refunds take five days, and we open at nine."}\n' in shown
    assert '| {"days": [3]}\n' in shown


@pytest.fixture
def clone(shop):
    """Has the baseline's answers, and none of the runs."""
    shop.write("bot.py", "def answer(question):\n    return 'Within 30 days, from 9.'\n")
    run(shop, "Within 5 days, from 9.")
    goldgate.promote(root=shop.root, keep_answers=True)
    shutil.rmtree(shop.root / ".goldgate")
    return shop


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_report_shows_the_question_and_both_answers_of_a_broken_case(clone, form):
    for verdict in (run(clone, "Within 30 days, from 9."), goldgate.gate(root=clone.root)):
        report = verdict.render(form)
        for words in ("How long do refunds take?", "Within 5 days, from 9.", "Within 30 days, from 9."):
            assert words in report


def test_a_long_answer_shows_where_it_changed(clone):
    opening = "Thank you for asking. " * 30
    run(clone, opening + "It takes 5 days, from 9.")
    goldgate.promote(root=clone.root)
    assert "[-5 -]{+30 +}" in run(clone, opening + "It takes 30 days, from 9.").render()


def test_damaged_answers_cost_the_report_only_those_answers(clone):
    with open(clone.root / "baselines/support.answers.jsonl", "a") as file:
        file.write("<<<<<<< HEAD\n")
    verdict = run(clone, "Within 30 days, from 9.")
    assert verdict.decision == "fail" and "support.answers.jsonl:5" in verdict.render()


def test_shadow_and_compare_find_the_baseline_in_a_fresh_clone(clone):
    replay = clone.run("shadow", "support.jsonl", "--python", "bot:answer")
    assert replay.code == 1 and "2 of 2" in replay.out
    compared = clone.run("compare", "baseline", "latest", "--format", "json")
    assert compared.json["differences"][0]["broken"] == ["refund"]

    (clone.root / "baselines/support.answers.jsonl").unlink()
    refused = clone.run("compare", "baseline", "latest")
    assert refused.code == 2 and "--keep-answers" in refused.err


def test_init_writes_the_careful_policy(project):
    project.run("init")
    policy = load_config(project.root).file.policy
    assert (policy.case_threshold, policy.max_broken, policy.keep_answers) == (1, 0, True)
