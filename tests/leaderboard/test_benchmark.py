import json

import msgspec
import pytest

from goldgate.config import load_config
from goldgate.errors import InputError
from goldgate.leaderboard.evidence_files import local_leaderboards, save_submission, submission_path
from goldgate.leaderboard.submission import Submission
from goldgate.runner.blocking import run_blocking
from goldgate.workflows.benchmark import chosen_models, chosen_suites, run_benchmark
from tests.support.boards import SUMS, answers, report_of, sums
from tests.support.fake_provider import KEY, failure, fake_provider


def add_up(call):
    number = int(call.prompt.split()[0])
    return str(2 * number) if call.model == "strong" or number < 4 else "no idea"


@pytest.fixture
def server(project, monkeypatch):
    monkeypatch.delenv("SHOP_KEY", raising=False)
    with fake_provider(add_up) as running:
        project.write("sums.jsonl", SUMS)
        tables = [
            f'[targets.{name}]\nmodel = "openai:{name}"\nbase_url = "{running.url}"\n'
            for name in ("strong", "weak", "keyed")
        ]
        start = 'suites = ["sums.jsonl"]\n[run]\nretries = 0\n'
        project.write("goldgate.toml", start + "".join(tables) + 'api_key_env = "SHOP_KEY"\n')
        yield running


def benchmark(project, *models):
    """The names whose evidence changed."""
    config = load_config(project.root)
    work = run_benchmark(chosen_suites(config, ()), chosen_models(config, models), config)
    return [result.name for result in run_blocking(work) if result.changed]


def boards(project):
    return local_leaderboards(load_config(project.root)).projects[0].boards


def contents(project, *patterns):
    return {path: path.read_bytes() for pattern in patterns for path in project.root.glob(pattern)}


def test_one_command_ranks_the_models_and_a_second_changes_nothing(project, server):
    first = project.run("benchmark")
    assert first.code == 0, first.err
    assert [line.split()[:3] for line in first.out.splitlines()[2:5]] == [
        ["1", "strong", "100.00"],
        ["2", "weak", "40.00"],
        ["-", "keyed", "not"],
    ]
    assert "SHOP_KEY" in first.out
    before = contents(project, "evidence/**/*.json", "site/leaderboard.*")
    assert len(before) == 6
    second = project.run("benchmark", "--format", "json").json
    assert [result["changed"] for result in second["results"]] == [False] * 3
    assert contents(project, "evidence/**/*.json", "site/leaderboard.*") == before
    assert len(server.calls) == 40
    assert project.run("gate").code == 2, "a benchmark is no release run"


def test_no_model_run_is_inconclusive(project, server):
    done = project.run("benchmark", "--model", "keyed")
    assert done.code == 2
    assert "No model was run" in done.out


def test_an_outage_is_inconclusive_and_its_wording_is_no_evidence(project, server):
    server.respond = lambda call: (
        failure(500, f"request {len(server.calls)}") if call.prompt == "9 + 9" else add_up(call)
    )
    done = project.run("benchmark", "--model", "strong")
    assert done.code == 2
    assert "between 90.00 and 100.00" in done.out
    assert benchmark(project, "strong") == []


@pytest.mark.parametrize("failing", ["9 + 9", ""])
def test_an_outage_leaves_a_model_its_rank_and_says_so(project, server, failing):
    benchmark(project, "strong", "weak")
    server.respond = lambda call: failure(503, "away") if failing in call.prompt else add_up(call)
    assert (benchmark(project, "strong"), benchmark(project, "strong")) == (["strong"], [])
    row = boards(project)[0].rows[0]
    assert (row.entry.name, row.rank, row.entry.score) == ("strong", 1, 1)
    assert row.note.startswith("These are earlier results.") and "calls to it failed (transport" in row.note
    server.respond = add_up
    benchmark(project, "strong")
    assert boards(project)[0].rows[0].note is None


def test_results_under_other_settings_do_not_stand_in_during_an_outage(project, server):
    benchmark(project, "strong")
    settings = (project.root / "goldgate.toml").read_text()
    project.write(
        "goldgate.toml", settings.replace("[targets.strong]", "[targets.strong]\nparams.temperature = 1")
    )
    server.respond = lambda call: failure(503, "away")
    benchmark(project, "strong")
    assert boards(project)[0].rows[0].rank is None


def test_a_changed_answer_changes_only_that_models_file(project, server):
    benchmark(project)
    server.respond = lambda call: "0" if call.model == "weak" else add_up(call)
    assert benchmark(project) == ["weak"]


def test_a_model_that_loses_its_key_keeps_its_results_marked_as_earlier(project, server, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", KEY)
    benchmark(project, "keyed")
    assert not any(KEY.encode() in data for data in contents(project, "evidence/**/*.json").values())
    monkeypatch.delenv("SHOP_KEY")
    assert (benchmark(project, "keyed"), benchmark(project, "keyed")) == (["keyed"], [])
    (row,) = boards(project)[0].rows
    assert row.entry.score == 0.4
    assert row.note.startswith("These are earlier results.")


def test_each_version_of_a_suite_has_a_board_of_its_own(project, server):
    benchmark(project, "weak")
    project.write("sums.jsonl", SUMS[:4])
    benchmark(project, "weak")
    assert {board.cases: board.rows[0].entry.score for board in boards(project)} == {10: 0.4, 4: 1}


def test_an_edited_evidence_file_is_not_ranked(project, server):
    benchmark(project, "weak")
    (path,) = project.root.glob("evidence/*/models/weak.json")
    edited = json.loads(path.read_text())
    edited["report"]["suites"][0]["score"] = 0.99
    path.write_text(json.dumps(edited))
    (row,) = boards(project)[0].rows
    assert (row.rank, row.entry.score) == (None, None)


def test_a_damaged_evidence_file_is_found_before_any_call(project, server):
    benchmark(project, "weak")
    server.calls.clear()
    next(project.root.glob("evidence/*/models/weak.json")).write_text("<<<<<<< HEAD")
    with pytest.raises(InputError, match=r"weak\.json: is damaged"):
        benchmark(project)
    assert not server.calls


def test_a_suite_with_a_python_check_has_a_board_that_says_it_is_not_verified(project, server):
    project.write("own.py", "def fine(answer):\n    return answer == '0'\n")
    project.write("sums.jsonl", [{"id": "a", "input": "0 + 0", "kind": "python", "expected": "own.py:fine"}])
    benchmark(project, "weak")
    (board,) = boards(project)
    assert board.verification.startswith("Not verified: its python checks")
    assert (board.rows[0].entry.score, board.rows[0].entry.verified) == (1, False)


def test_a_misspelt_model_is_bad_input(project, server):
    with pytest.raises(InputError, match='Did you mean "strong"'):
        benchmark(project, "weak", "strnog")
    assert not server.calls


@pytest.mark.parametrize(
    ("claims", "rewritten"),
    [
        ({"p50_ms": 1500, "p95_ms": 9000}, False),
        ({"p50_ms": 1501}, True),
        ({"p50_ms": 600}, True),
        ({"cost_usd": 1.09}, False),
        ({"cost_usd": 1.2}, True),
        ({"cost_usd": None}, True),
        ({"settings": {"params": {"temperature": 1}}}, True),
    ],
)
def test_jitter_leaves_a_file_alone_and_a_real_move_does_not(tmp_path, claims, rewritten):
    report = report_of(sums(), answers(7), tmp_path)
    first = {"model": "m", "p50_ms": 1000, "p95_ms": 2000, "cost_usd": 1, "report": report}
    save_submission(tmp_path / "m.json", msgspec.convert(first, Submission))
    assert save_submission(tmp_path / "m.json", msgspec.convert(first | claims, Submission)) == rewritten


def test_names_that_look_alike_get_files_of_their_own_inside_the_folder(tmp_path):
    paths = {submission_path(tmp_path, name) for name in ("a:b", "a/b", "a-b", "A-B", "../a-b", "模型")}
    assert len({path.name.lower() for path in paths}) == 6
    assert {path.parent for path in paths} == {tmp_path / "models"}
