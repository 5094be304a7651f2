"""What a run is evidence of: its target, code, age, scoring, policy, history and branch."""

import json
import os
import re
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

import goldgate
from goldgate.analysis.provenance import target_key
from goldgate.checks.source_hash import check_code
from goldgate.config import load_config
from goldgate.hub.db.database import open_database
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.local import OPERATOR, FolderWatch
from goldgate.hub.state import Hub
from goldgate.records.runs import TargetInfo
from goldgate.suites.loader import suite_from_rows
from goldgate.workflows.merge import merge
from tests.support.suites import yes_cases
from tests.support.team import ALL, CONFIG, HUB, Team, stub

GREEN, DOUBT, UNKNOWN, RED = ("pass",) * 2, ("pass", "inconclusive"), ("inconclusive",) * 2, ("fail",) * 2
USUAL = {"thin_latency", "cost_unmeasured", "not_production"}


@pytest.fixture
def team(tmp_path):
    with Team(tmp_path / "shop") as team:
        assert team.run() and goldgate.promote()
        team.commit()
        yield team


def caveats(**options):
    return {caveat.code for caveat in goldgate.gate(strict=True, **options)._report.verdict.caveats} - USUAL


def redate(file, **shift):
    began = (datetime.now(UTC) + timedelta(**shift)).isoformat()
    file.write_text(re.sub(r'"started_at":"[^"]+"', f'"started_at":"{began}"', file.read_text(), count=1))


def test_another_target_neither_outranks_the_product_nor_is_promoted(team):
    team.write("bot.txt", ALL)
    assert not team.run() and team.run(stub)
    assert (team.gates(), caveats()) == (RED, {"run_set_aside"})
    with pytest.raises(goldgate.InconclusiveError, match="scores lower"):
        goldgate.promote()


def test_another_target_alone_is_a_doubt_unless_it_is_named(team):
    team.run(stub)
    team.push()
    assert team.gates() == team.gates(hub=HUB) == DOUBT
    named = {"target": "tests.support.team:stub"}
    assert team.gates(**named) == team.gates(hub=HUB, **named) == GREEN
    assert team.gates(target="bot") == UNKNOWN
    with pytest.raises(goldgate.InconclusiveError, match="its target is bot"):
        goldgate.promote()


def test_with_no_configured_target_the_baselines_is_the_product(team):
    team.write("goldgate.toml", re.sub(r"\[targets.*\n.*\n", "", CONFIG))
    team.run(stub)
    assert team.gates() == DOUBT


def test_a_function_given_other_arguments_is_not_the_baselines_target(project):
    def run(*words):
        return project.run("run", "s.jsonl", "--python", "bot:answer", "--revision", "r", *words).code

    project.write("s.jsonl", yes_cases(2))
    project.write("bot.py", "def answer(text, mock=False):\n    return 'yes'\n")
    assert run() == project.run("promote").code == 0
    project.write("bot.py", "def answer(text, mock=False):\n    return 'yes' if mock else 'no'\n")
    assert (run(), run("--arg", "mock=true")) == (1, 0)
    gated = project.run("gate", "--revision", "r")
    assert (gated.code, "bot:answer with mock=true" in " ".join(gated.out.split())) == (1, True)


def test_a_model_on_another_host_is_another_target_but_not_on_another_port():
    def key(address):
        target = TargetInfo("model", "openai:m", {"base_url": address})
        return target_key(SimpleNamespace(target=target, target_name=None, target_arguments=()))

    assert key("https://models.example/v1") != key("http://localhost:81/v1") == key("http://localhost:82/v1")


def test_git_failing_is_not_outside_git(team):
    with team.without_git():
        assert "git failed" in " ".join(team.run().caveats)
        assert team.gates() == UNKNOWN
        assert team.run(revision="v1") and team.gates(revision="v1") == GREEN
    team.write(".git/HEAD", "junk")
    assert team.gates() == UNKNOWN


def test_outside_git_a_fix_passes_but_a_hub_matches_nothing(tmp_path):
    with Team(tmp_path / "shop", in_git=False) as team:
        team.write("bot.txt", ALL)
        team.run()
        team.write("bot.txt", "")
        assert team.run() and goldgate.promote() and not team.push()
        assert (team.gates(), caveats(), team.site().decision) == (GREEN, {"revision_unknown"}, "pass")
        assert team.gates(hub=HUB) == UNKNOWN
        assert team.hub.ok("GET", "gate", revision="")["decision"] == "inconclusive"


def test_rerunning_until_green_does_not_work(team):
    team.write("bot.txt", ALL)
    failed = [team.run().run_id for _ in range(3)]
    team.push()
    team.run(lucky=True)
    team.push()
    assert team.gates() == team.gates(hub=HUB) == ("pass", "fail")
    verdict = goldgate.gate()
    assert "3 earlier runs" in verdict.cause and all(one in verdict.caveats[0] for one in failed)
    assert "over 4 runs of this code, s regressed: 100.00 -> 25.00" in goldgate.gate(strict=True).cause


def test_a_change_of_code_during_a_run_certifies_nothing(team):
    team.git("switch", "-c", "other")
    team.write("bot.txt", "v2")
    team.commit()
    assert "changed while" in " ".join(team.run(midway=lambda: team.git("switch", "main")).caveats)
    team.git("switch", "other")
    team.push()
    assert team.gates() == team.gates(hub=HUB) == UNKNOWN
    with pytest.raises(goldgate.InconclusiveError, match="changed while"):
        goldgate.promote(force=True)


def test_no_flag_loosens_what_a_deploy_demands(team):
    (team.root / "baselines/s.json").unlink()
    team.write("bot.txt", ALL)
    team.run()
    team.rescore(threshold=0.0)
    team.push()
    assert team.gates() == team.gates(hub=HUB) == ("pass", "fail")
    assert "policy_loosened" in caveats()


@pytest.mark.parametrize(
    ("stated", "flags"),
    [
        ("tolerance = 1", {"tolerance": 50}),
        ("tolerance = 50\nmax_broken = 0", {"max_broken": 5}),
        ("tolerance = 50\nmin_pass_rate = 1", {"min_pass_rate": 0.1}),
    ],
)
def test_nor_does_a_flag_of_the_gate_itself(team, stated, flags):
    team.write("goldgate.toml", CONFIG + stated)
    team.write("bot.txt", "q1")
    team.run()
    assert (team.gates(**flags), caveats(**flags)) == (("pass", "fail"), {"flag_refused"})


def test_fewer_repeats_than_are_configured_are_a_doubt(team):
    team.write("goldgate.toml", CONFIG.replace("[run]", "[run]\nrepeats = 3"))
    team.run(repeats=1)
    assert team.gates() == DOUBT


def test_tracked_code_under_baselines_is_part_of_the_revision(team):
    team.write("baselines/rules.py", "a = 1")
    team.commit()
    team.run()
    team.write("baselines/rules.py", "a = 2")
    assert team.gates() == UNKNOWN


def test_an_untracked_prompt_counts_and_reports_and_output_do_not(team):
    forms = ("text", "json", "junit", "markdown", "html")
    first = team.run(midway=lambda: team.write("calls.txt", "1"))
    for form in forms:
        team.write(f"report.{form}", first.render(form))
    team.run(midway=lambda: team.write("calls.txt", "2"))
    for name in ("new.txt", "calls.txt", *(f"report.{form}" for form in forms)):
        team.write(name, "written since")
    assert (team.gates(), caveats()) == (GREEN, set())
    team.write("prompt.txt", "be rude")
    team.push()
    assert team.gates() == team.gates(hub=HUB) == DOUBT
    with pytest.raises(goldgate.InputError, match="prompt"):
        team.run(resume=True)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: bytes(len(data)), lambda data: data[:40]])
def test_an_unreadable_newer_run_blocks_until_there_is_a_later_one(team, damage):
    team.run()
    file = team.file_of(team.run())
    file.write_bytes(damage(file.read_bytes()))
    assert team.gates() == UNKNOWN
    team.run()
    assert team.gates() == GREEN


def test_a_run_from_the_future_passes_nothing(team):
    redate(team.file_of(team.run()), days=3)
    assert team.gates() == UNKNOWN


def test_resuming_does_not_freshen_a_run(team):
    redate(team.file_of(team.run()), days=-365)
    assert team.run(resume=True).decision == "inconclusive"


def test_shards_of_another_commit_do_not_merge_into_a_pass(team):
    for shard in ("1/2", "2/2"):
        team.run(shard=shard)
    assert merge(load_config()).verdict.decision == "pass"
    team.commit()
    assert merge(load_config()).verdict.decision == "inconclusive"


class Cacheable(goldgate.Target):
    info = goldgate.TargetInfo("python", "tests.support.team:answer")

    def cache_key(self, request):
        return request.input

    async def answer(self, request):
        return goldgate.Response("yes")


@pytest.mark.parametrize("aged", ["files", "entries"])
def test_a_replayed_answer_is_as_old_as_its_call(team, aged):
    team.run(Cacheable(), cache=True)
    assert team.gates()[0] == "pass"
    for file in team.root.glob(".goldgate/cache/*"):
        if aged == "files":
            os.utime(file, (time.time() - 60 * 86_400,) * 2)
        else:
            file.write_text(
                json.dumps(json.loads(file.read_text()) | {"answered_at": "2020-01-01T00:00:00Z"})
            )
    team.commit()
    team.run(Cacheable(), cache=True)
    assert team.gates() == UNKNOWN and "cached answers" in goldgate.gate().cause


def test_a_critical_failure_is_promoted_only_by_force(tmp_path):
    with Team(tmp_path / "shop") as team:
        team.write("s.jsonl", [case | {"critical": True} for case in yes_cases(10)])
        team.write("bot.txt", "q1")
        team.run()
        with pytest.raises(goldgate.InconclusiveError, match="critical"):
            goldgate.promote()
        assert goldgate.promote(force=True)


@pytest.mark.parametrize(("kept", "expected"), [(False, UNKNOWN), (True, DOUBT)])
def test_an_edited_python_check_is_named_and_kept_answers_are_rescored(team, kept, expected, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def run_with(body):
        sys.modules.pop("own_checks", None)
        team.write("own_checks.py", f"def ok(answer):\n    return {body}\n")
        team.commit()
        return team.run()

    check = {"kind": "python", "expected": "own_checks:ok"}
    team.write("s.jsonl", [{"id": f"c{n}", "input": f"q{n}", "checks": [check]} for n in range(10)])
    team.write("bot.txt", "q1")
    run_with("answer == 'yes'")
    goldgate.promote(force=True, keep_answers=kept)
    report = run_with("True").to_dict()
    sys.modules.pop("own_checks")
    team.push()
    assert report["suites"][0]["baseline"] == (1 if kept else 0.9)
    assert team.gates() == team.gates(hub=HUB) == expected
    assert "own_checks:ok was edited" in goldgate.gate(strict=True).cause


@pytest.mark.parametrize(
    ("file", "old", "new", "is_edit"),
    [
        ("c.py", "> LEAST", ">= LEAST", True),
        ("c.py", "LEAST = 1", "LEAST = 0", True),
        ("h.py", "len(text)", "9", True),
        ("c.py", "'hello'", "'goodbye'", False),
        ("c.py", "Long enough", "Not short", False),
    ],
)
def test_a_checks_code_is_what_it_uses_and_no_more(project, file, old, new, is_edit):
    project.write("h.py", "def size(text):\n    return len(text)\n")
    source = "import h\nLEAST = 1\ndef bot(q): return 'hello'\n"
    source += "def ok(a):\n 'Long enough'\n return h.size(a) > LEAST"
    project.write("c.py", source)
    suite = suite_from_rows(
        "s", [{"id": "a", "input": "q", "checks": [{"kind": "python", "expected": "c:ok"}]}]
    )
    before = check_code(suite, project.root)
    project.write(file, (project.root / file).read_text().replace(old, new))
    assert before and (check_code(suite, project.root) != before) == is_edit


def test_a_passing_branch_is_listed_apart_and_resolves_nothing(team):
    team.write("bot.txt", ALL)
    team.commit()
    team.run()
    team.push()
    team.git("switch", "-c", "mend")
    team.write("bot.txt", "")
    team.run()
    team.push(runs_only=True)
    evidence = team.hub.ok("GET", "evidence")
    (page,) = evidence["projects"]
    assert (page["branch"], page["decision"], team.site().decision) == ("main", "fail", "fail")
    assert [(one["name"], one["decision"]) for one in page["other_branches"]] == [("mend", "pass")]
    assert [alert["resolved_at"] for alert in evidence["alerts"]] == [None]
    assert "Other branches" in team.hub.get("/projects/shop/evidence").text
    team.write("goldgate.toml", 'main_branch = "mend"\n' + CONFIG)
    assert team.site().decision == "pass"


def test_a_local_hub_and_the_site_follow_the_folders_files(team, tmp_path):
    with closing(open_database(str(tmp_path / "local.db"))) as database:
        hub = Hub(database)

        def shown(watch):
            watch.catch_up()
            return evidence_for(hub, OPERATOR).projects[0].decision

        watch = FolderWatch(hub, team.root)
        team.write("bot.txt", ALL)
        team.run()
        green = team.file_of(team.run(lucky=True))
        whole = green.read_bytes()
        assert shown(watch) == "pass"
        team.write("s.jsonl", yes_cases(11))
        assert (shown(watch), team.site().decision) == UNKNOWN
        team.write("s.jsonl", yes_cases(10))
        for damaged in (b"", whole[:-200], whole.replace(b'"c4"', b"c4")):
            green.write_bytes(whole)
            assert shown(watch) == "pass"
            green.write_bytes(damaged)
            assert shown(watch) == "inconclusive"
        green.unlink()
        assert shown(FolderWatch(hub, team.root)) == "fail"


def test_an_answer_too_large_for_a_request_arrives_abridged(team):
    run = team.run(lambda question: "\n" * 12_000_000 if question == "q0" else "yes")
    assert team.push() == []
    assert "only in the run's file" in team.hub.get(f"runs/{run.run_id}/results").text
    assert "newer results" not in goldgate.gate(hub=HUB).cause


@pytest.mark.parametrize("checkout", ["shallow clone", "worktree", "merge commit"])
def test_an_ordinary_checkout_is_green_with_no_new_caveat(team, tmp_path, checkout):
    if checkout == "shallow clone":
        team.git("clone", "--depth=1", team.root.as_uri(), tmp_path / "copy")
    elif checkout == "worktree":
        team.git("worktree", "add", "--detach", tmp_path / "copy")
    else:
        team.git("switch", "-c", "side")
        team.commit()
        team.git("switch", "main")
        team.git("merge", "--no-ff", "side", "-m", "Merge")
    if checkout != "merge commit":
        os.chdir(tmp_path / "copy")
        team.write("../copy/prompt.txt", "be kind")
    assert team.run() and team.run()
    assert (team.gates(), caveats()) == (GREEN, set())
