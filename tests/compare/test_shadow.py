import shutil

import pytest

from goldgate.compare.replay import draw_sample, replay_verdict
from goldgate.records.replays import REPLAY_SCHEMA, Build, Replay, ReplayCounts
from tests.support.evidence import NOW

IGNORE = ("--ignore", "items[*].id")
IDS = [f"c{n}" for n in range(1000)]


def shadow(project, target, *flags):
    return project.run("shadow", "support.jsonl", "--python", target, *flags, "--format", "json")


@pytest.fixture
def promoted(shop):
    shop.run("run", "support.jsonl", "--python", "bot:old")
    assert shop.run("promote").code == 0
    return shop


@pytest.mark.parametrize(
    ("unchanged", "changed", "errors", "missing", "limit", "coverage", "decision"),
    [
        (10, 0, 0, 0, 0, 1, "pass"),
        (9, 1, 0, 0, 0, 1, "fail"),
        (71, 29, 0, 0, 0.29, 1, "pass"),
        (70, 30, 0, 0, 0.29, 1, "fail"),
        (9, 0, 1, 0, 0.5, 1, "inconclusive"),
        (9, 0, 0, 1, 1, 1, "inconclusive"),
        (0, 6, 4, 0, 0.5, 1, "fail"),
        (0, 5, 5, 0, 0.5, 1, "inconclusive"),
        (8, 1, 1, 0, 0.2, 0.9, "pass"),
        (7, 2, 1, 0, 0.2, 0.9, "inconclusive"),
        (0, 0, 10, 0, 1, 0, "inconclusive"),
        (0, 0, 0, 0, 1, 0, "inconclusive"),
    ],
)
def test_the_verdict_at_its_limits(unchanged, changed, errors, missing, limit, coverage, decision):
    build = Build(run_id="r", target="bot", revision=None)
    replay = Replay(
        schema=REPLAY_SCHEMA,
        project="p",
        suite="s",
        suite_size=100,
        seed=0,
        replayed_at=NOW,
        candidate=build,
        baseline=build,
        live=False,
        ignore=(),
        max_changed=limit,
        min_coverage=coverage,
        counts=ReplayCounts(unchanged=unchanged, changed=changed, errors=errors, missing=missing),
    )
    assert replay_verdict(replay).decision == decision


def test_a_sample_depends_on_its_seed_and_not_on_the_order_of_cases():
    assert draw_sample(IDS, 50, 1) == draw_sample(reversed(IDS), 50, 1) != draw_sample(IDS, 50, 2)
    assert len(set(draw_sample(IDS, 50, 1))) == 50


def test_a_new_case_displaces_at_most_one_of_the_sample():
    assert len(set(draw_sample(IDS, 50, 1)) - set(draw_sample([*IDS, "new"], 50, 1))) <= 1


def test_the_promoted_run_is_the_baseline_and_ignored_fields_do_not_count(promoted):
    noisy, quiet = shadow(promoted, "bot:old"), shadow(promoted, "bot:old", *IGNORE, "--ignore", "typo")
    assert (noisy.code, noisy.json["ids"]["changed"]) == (1, ["order"])
    assert (quiet.code, quiet.json["changed_share"]) == (0, 0)
    assert quiet.json["caveats"][0]["text"] == "No compared output has a field typo."


def test_the_changed_share_is_held_to_its_limit(promoted):
    assert shadow(promoted, "bot:new", *IGNORE, "--max-changed", "0.6").code == 0
    assert shadow(promoted, "bot:new", *IGNORE, "--max-changed", "0.59").code == 1


def test_a_live_baseline_is_called_on_the_same_sample_and_nothing_reaches_the_gate(shop):
    done = shadow(shop, "bot:old", "--baseline-python", "bot:old", "--sample", "3", "--seed", "7", *IGNORE)
    assert done.code == 0
    assert sorted(done.json["ids"]["unchanged"]) == list(
        draw_sample(["refund", "sku", "hours", "hi", "order"], 3, 7)
    )
    assert [len(path.read_text().splitlines()) for path in (shop.root / ".goldgate/runs").iterdir()] == [5, 5]
    assert shop.run("gate").code == 2


def test_the_same_error_on_both_sides_is_not_unchanged(shop):
    done = shadow(shop, "bot:crashing", "--baseline-python", "bot:crashing", *IGNORE, "--max-changed", "1")
    assert (done.code, done.json["ids"]["error"]) == (2, ["hi"])


def test_a_stored_error_is_no_baseline_output(shop):
    shop.run("run", "support.jsonl", "--python", "bot:crashing")
    done = shadow(shop, "bot:old", "--against", "latest", *IGNORE)
    assert (done.code, done.json["ids"]["missing"]) == (2, ["hi"])


def test_a_new_case_or_input_has_no_stored_output_but_a_new_check_does(promoted):
    suite = (promoted.root / "support.jsonl").read_text()
    edited = suite.replace('"input": "hi"', '"input": "hours"').replace("AB-", "idea")
    promoted.write("support.jsonl", edited + '{"id":"more","input":"hi","expected":"Hello"}\n')
    done = shadow(promoted, "bot:old", *IGNORE)
    assert (done.code, done.json["ids"]["missing"]) == (2, ["hi", "more"])
    assert done.json["groups"][0]["cases"][0]["cells"][0]["reason"] == "the stored answer is to another input"


def test_a_changed_tool_call_is_a_change(project):
    project.write("s.jsonl", [{"id": "c", "input": "refund", "expected": "Done."}])
    for name, amount in (("old", 5), ("new", 50)):
        call = {"name": "refund", "arguments": {"amount": amount}}
        project.write(f"{name}.jsonl", [{"id": "c", "answer": "Done.", "tool_calls": [call]}])
    done = project.run("shadow", "s.jsonl", "--answers", "new.jsonl", "--baseline-answers", "old.jsonl")
    assert done.code == 1
    assert "tool_calls[0].arguments.amount: [-5-]{+50+}" in done.out
    assert "no user traffic was mirrored" in done.out


@pytest.mark.parametrize("against", ["latest", "support"])
def test_a_second_replay_is_not_held_against_the_first(promoted, against):
    assert [shadow(promoted, "bot:new", "--against", against).code for _ in range(2)] == [1, 1]


def test_without_stored_outputs_nothing_is_called(promoted):
    shutil.rmtree(promoted.root / ".goldgate")
    lost = shadow(promoted, "bot:old")
    shutil.rmtree(promoted.root / "baselines")
    never = shadow(promoted, "bot:old")
    assert (lost.code, never.code) == (2, 2)
    assert all(advice in lost.err for advice in (".jsonl from where it was run", "--against", "of bot:old"))
    assert "has no baseline" in never.err
    assert not (promoted.root / ".goldgate/runs").exists()


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (("--against", "latest", "--baseline-python", "bot:old"), "Give one"),
        (("--baseline-python", "bot:old", "--baseline-cmd", "cat"), "one baseline"),
        (("--baseline-system", "x"), "goes with --baseline-model"),
        (("--max-changed", "10"), "write 0.1"),
        (("--sample", "0"), "--sample"),
        (("--ignore", "**"), "would hide any change"),
    ],
)
def test_bad_usage_exits_3(shop, flags, complaint):
    done = shadow(shop, "bot:new", *flags)
    assert done.code == 3
    assert complaint in done.err
