import pytest

SWALLOWED = "try:\n    pay()\nexcept Exception:{}\n    pass\n"


def settle(repo, settings):
    repo.write("goldgate.toml", f"[verify]\n{settings}\n")
    repo.git("add", "--all")
    repo.git("commit", "-m", "Settings")


def test_an_informing_question_is_listed_and_passes(repo, verify):
    repo.write("requirements.txt", "redis\n")
    done = verify()
    assert (done.code, [finding["question"] for finding in done.json["findings"]]) == (0, ["new_dependency"])


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ("blocking = []", 0),
        ('exclude = ["pay*"]', 0),
        ("thresholds = { errors_swallowed = 0.9 }", 0),
        ("thresholds = { errors_swallowed = 0.89 }", 1),
    ],
)
def test_committed_settings_hold_and_a_threshold_must_be_exceeded(repo, verify, settings, code):
    settle(repo, settings)
    repo.write("pay.py", SWALLOWED.format(""))
    assert verify().code == code


@pytest.mark.parametrize(
    "settings", ["blocking = []", 'exclude = ["*"]', "thresholds = { errors_swallowed = 1 }"]
)
def test_a_change_cannot_relax_its_own_examination(repo, verify, settings):
    repo.write("goldgate.toml", f"[verify]\n{settings}\n")
    repo.write("pay.py", SWALLOWED.format(""))
    done = verify()
    assert (done.code, "stricter" in done.json["notes"][0]) == (1, True)


def test_a_comment_accepts_one_finding_and_it_is_listed(repo, verify):
    repo.write("pay.py", SWALLOWED.format("  # goldgate: accept errors_swallowed retried by cron"))
    repo.write("other.py", SWALLOWED.format("  # goldgate: accept secret"))
    report = verify().json
    assert [finding["file"] for finding in report["findings"]] == ["other.py"]
    assert [(item["file"], item["accepted"]) for item in report["accepted"]] == [
        ("pay.py", "retried by cron")
    ]
    assert verify("--accept", "errors_swallowed:other.py").code == 0


def test_a_repository_adds_its_own_question(repo, verify):
    repo.write(
        "ours.toml", "[questions.sleep]\nask = 'Does it sleep?'\npattern = 'time\\.sleep'\nblocking = true\n"
    )
    settle(repo, 'questions = "ours.toml"')
    repo.write("wait.py", "time.sleep(5)\n")
    assert verify().json["cause"] == "1 blocking finding: sleep."


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('blocking = ["secrets"]', 'Did you mean "secret"'),
        ("thresholds = { secret = 50 }", "from 0 to 1"),
        ('questions = "newer.toml"', "goldgate.questions/v1"),
    ],
)
def test_bad_settings_name_the_fix(repo, verify, settings, message):
    repo.write("newer.toml", 'schema = "goldgate.questions/v2"\n')
    repo.write("goldgate.toml", f"[verify]\n{settings}\n")
    done = verify()
    assert (done.code, message in done.err) == (3, True)


def test_sarif_places_each_finding(repo):
    repo.write("a b.py", SWALLOWED.format(""))
    done = repo.run("verify", "--format", "sarif")
    (result,) = done.json["runs"][0]["results"]
    assert (done.code, result["ruleId"], result["level"]) == (1, "errors_swallowed", "error")
    place = {"artifactLocation": {"uri": "a%20b.py"}, "region": {"startLine": 3}}
    assert result["locations"] == [{"physicalLocation": place}]
