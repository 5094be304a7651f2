"""The files that the release left in a project give the same answers, and can be worked on."""

import json

import pytest

from tests.released.doors import fixture
from tests.released.matching import PROSE, differences, field_paths
from tests.released.scenario import ASK_MODEL, MODEL_PORT, READING, WORKING, models, work

IDS = fixture("ids.json")


def figures(report):
    (suite,) = report["suites"]
    return suite["score"], suite["coverage"], suite["planned"]


@pytest.mark.parametrize("words", READING)
def test_a_command_reads_the_values_and_hashes_that_it_read_then(shop, words):
    now = shop.json(words.format(**IDS), code=READING[words])
    then = fixture("read.json")[words]
    assert differences(then, now, PROSE | {"waiting_for"}) == []
    if "results" in then:  # What was stored keeps its very words.
        assert differences(then["results"], now["results"], {"message"}) == []


@pytest.mark.parametrize("words", WORKING)
def test_a_command_prints_the_fields_that_it_printed_then(shop, words):
    with models() as server:
        now = work(shop, words, IDS, server)
    assert set(fixture("work.json")[words]) - now == set()


def test_an_unfinished_run_is_resumed_without_asking_again(shop):
    # Both repeats of this case are in the file, so the bot's fault is never met.
    report = shop.json("run support.jsonl --revision unfinished --resume", env={"BOT_FAILS_ON": "refund"})
    assert figures(report) == (pytest.approx(13 / 15), 1, 8)
    assert shop.json(f"show {IDS['unfinished']}")["footer"]


def test_a_run_with_errors_is_resumed_from_its_header_alone(shop):
    assert figures(shop.json(f"run --resume {IDS['errored']} --revision errored")) == (
        pytest.approx(13 / 15),
        1,
        8,
    )


@pytest.mark.parametrize(("run", "score"), [("resumed", 13 / 15), ("agent", 1)])
def test_a_run_is_rescored_to_the_same_score(shop, run, score):
    assert figures(shop.json(f"rescore {IDS[run]}"))[:2] == (pytest.approx(score), 1)


def test_shards_are_merged(shop):
    assert figures(shop.json("merge {shard1} {shard2}".format(**IDS))) == (pytest.approx(13 / 15), 1, 8)


def test_a_run_is_promoted_and_then_gated_against(shop):
    shop.run(f"promote --run {IDS['worse']} --force")
    baseline = json.loads((shop.folder / "baselines/support.json").read_text(encoding="utf-8"))
    assert (baseline["run_id"], baseline["score"]) == (IDS["worse"], pytest.approx(7 / 15))
    (support,) = (one for one in shop.json("gate --revision v1")["suites"] if one["name"] == "support")
    assert support["comparison"]["cases"] == 4
    assert support["comparison"]["delta"] == pytest.approx(0.4)


def test_a_new_run_is_held_against_the_old_baseline(shop):
    report = shop.json("run support.jsonl", env={"BOT_FORGETS": "sku"}, code=1)
    assert report["suites"][0]["comparison"]["delta"] == pytest.approx(-0.4)


def test_a_new_run_counts_the_judge_by_the_old_calibration(shop):
    with models() as server:
        assert figures(shop.json("run tone.jsonl", env=server.env)) == (0.5, 1, 20)
        for path in shop.folder.glob("calibrations/*.json"):
            path.unlink()
        shop.run("run tone.jsonl", env=server.env, code=None)
        assert shop.json("runs")["runs"][0]["score"] is None


def test_cached_answers_are_replayed(shop):
    with models(MODEL_PORT) as server:
        assert figures(shop.json(ASK_MODEL, env=server.env)) == (0.5, 1, 2)
        assert server.calls == []
        shop.run(ASK_MODEL, "--no-cache", env=server.env)
        assert len(server.calls) == 2


def test_the_site_shows_the_submission_and_the_copy_of_arena(shop):
    shop.run("publish site")
    page = (shop.folder / "site/leaderboard.html").read_text(encoding="utf-8")
    assert [text for text in ("always-paris", "50.0", "Model 1", "12,345") if text not in page] == []


def test_a_changed_or_lost_value_is_seen_and_a_new_one_is_not():
    then = {"suites": [{"score": 1, "passed": True, "cause": "Good."}]}
    assert differences(then, {"suites": [{"score": 1.0, "passed": True, "cause": "Fine.", "new": 1}]}) == []
    assert sorted(differences(then, {"suites": [{"score": 0.5, "passed": 1}]})) == [
        ".suites[0].cause is gone",
        ".suites[0].passed was True and is 1",
        ".suites[0].score was 1 and is 0.5",
    ]
    assert differences(then, {"suites": []})
    assert field_paths(then) - field_paths({"suites": [{"score": 0, "cause": ""}]}) == {".suites[].passed"}
