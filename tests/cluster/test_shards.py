import pytest

from tests.support.suites import answers, run_answers, run_files, yes_cases

GIVEN = answers(10, wrong=[4])


@pytest.fixture
def shard(project):
    project.write("s.jsonl", yes_cases(10))
    return lambda part, *flags: run_answers(project, GIVEN, "--shard", part, "--threshold", "0.9", *flags)


def test_merged_shards_give_the_report_of_a_whole_run_and_reach_the_gate(project, shard):
    for part in ("1/3", "2/3", "3/3"):
        shard(part)
    assert project.run("gate").code == 2
    merged = project.run("merge", "--format", "json")
    assert (merged.code, project.run("gate").code) == (0, 0)
    assert merged.out == run_answers(project, GIVEN, "--threshold", "0.9").out


def test_a_missing_shard_is_inconclusive(project, shard):
    shard("1/3")
    shard("3/3")
    shard("3/3")
    merged = project.run("merge", "--format", "json")
    assert (merged.code, merged.json["cause"]) == (2, "s is missing shard 2/3.")
    assert len(run_files(project)) == 3


def test_an_unfinished_shard_makes_an_unfinished_run(project, shard):
    shard("2/2")
    shard("1/2")
    path = run_files(project)[-1]
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))
    assert project.run("merge", "--format", "json").json["suites"][0]["state"] == "unfinished"


def test_shards_of_different_revisions_are_never_joined(project, shard):
    shard("1/2", "--revision", "old")
    shard("2/2", "--revision", "new")
    assert project.run("merge").code == 2
    named = project.run("merge", ".goldgate")
    assert (named.code, "revision" in named.err) == (3, True)
