import pytest
from sklearn.metrics import cohen_kappa_score

from goldgate.config import Config, ConfigFile, PolicySettings
from goldgate.errors import InputError
from goldgate.judge.calibrations import kappa_in_force

COLUMNS = ("--human", "human", "--judge", "judge")
RUBRIC_HASH = "0123456789abcdef"
GOOD = [("pass", "pass")] * 14 + [("fail", "fail")] * 9 + [("fail", "pass")]


def rows(pairs, **others):
    return [{"human": human, "judge": judge, **others} for human, judge in pairs]


def calibrate(project, table, *options, name="pairs.jsonl"):
    project.write(name, table)
    return project.run("calibrate", "--pairs", name, *COLUMNS, "--format", "json", *options)


def test_any_number_of_classes_is_measured_and_rows_with_no_verdict_are_counted(project):
    pairs = [("a", "a")] * 9 + [("b", "b")] * 8 + [("c", "c")] * 6 + [("c", "a"), ("b", "c")]
    finished = calibrate(project, rows([*pairs, ("a", None), ("b", " "), (None, "a")]), "--passing", "a")
    report = finished.json
    assert (finished.code, report["status"], report["pairs"]) == (0, "calibrated", 25)
    assert report["kappa"] == round(cohen_kappa_score(*zip(*pairs, strict=True)), 6)
    assert (report["no_verdict"], report["unlabelled"], report["false_pass"]["count"]) == (2, 1, 1)
    assert report["disagreements"][0] == {"id": "line 24", "human": "c", "judge": "a"}


@pytest.mark.parametrize("pairs", [GOOD[5:], [("pass", "pass")] * 25, []], ids=["few", "undefined", "empty"])
def test_without_a_kappa_the_judge_is_uncalibrated(project, pairs):
    finished = calibrate(project, rows(pairs))
    assert (finished.code, finished.json["kappa"], finished.json["status"]) == (2, None, "uncalibrated")


def test_false_and_zero_are_verdicts_and_spellings_of_pass_are_one_class(project):
    report = calibrate(
        project, rows([("Pass. ", True), ("**FAIL**", False), (0, 0.0), ("ｙｅｓ", 1)] * 5)
    ).json
    assert report["confusion"] == {"fail": {"fail": 10, "pass": 0}, "pass": {"fail": 0, "pass": 10}}


def test_the_marks_that_tools_write_for_a_missing_value_are_no_verdict(project):
    report = calibrate(project, rows([*GOOD, ("pass", "NA"), ("fail", "#N/A")])).json
    assert (report["pairs"], report["no_verdict"]) == (24, 2)


def test_a_spreadsheets_csv_is_read(project):
    table = "\ufeffHuman;Judge\r\n" + "".join(f"{human};{judge}\r\n" for human, judge in GOOD) + "pass;\r\n"
    report = calibrate(project, table, name="pairs.csv").json
    assert (report["pairs"], report["no_verdict"], report["status"]) == (24, 1, "calibrated")


def test_groups_are_measured_apart_and_the_weakest_decides(project):
    table = rows(GOOD, model="good") + rows([(human, "pass") for human, _ in GOOD], model="lax")
    finished = calibrate(project, table, "--by", "model")
    assert (finished.code, finished.json["name"], finished.json["kappa"]) == (2, "lax", 0)
    assert [judge["status"] for judge in finished.json["judges"]] == ["calibrated", "uncalibrated"]
    assert calibrate(project, table, "--where", "model=good").code == 0


def test_the_text_report_shows_the_band_the_matrix_and_the_false_passes(project):
    project.write("pairs.jsonl", rows(GOOD, id="\x1b[2J"))
    out = project.run("calibrate", "--pairs", "pairs.jsonl", *COLUMNS).out
    for part in ("CALIBRATED", "0.9130, almost perfect", "false passes  1 of 10", "people: fail  9"):
        assert part in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--judge", "jugde"], 'Did you mean "judge"'),
        (["--judge", "human"], "same column"),
        (["--where", "model"], "COLUMN=VALUE"),
        (["--passing", "good"], "fail, pass"),
        (["--save-as", "m", "../x"], "rubric hash"),
        (["--pairs", "absent.csv"], "no such file"),
    ],
)
def test_bad_usage_names_the_fix(project, options, message):
    finished = calibrate(project, rows(GOOD), *options)
    assert finished.code == 3
    assert message in finished.err


@pytest.fixture
def saved(project):
    return project.root / calibrate(project, rows(GOOD), "--save-as", "openai:a/b", RUBRIC_HASH).json["file"]


def in_force(project, model="openai:a/b", rubric_hash=RUBRIC_HASH, min_kappa=0.6):
    config = Config(project.root, ConfigFile(policy=PolicySettings(min_kappa=min_kappa)))
    return kappa_in_force(config, model, rubric_hash)


def test_a_calibration_holds_for_one_model_and_rubric_under_todays_minimum(project, saved):
    assert saved.parent == project.root / "calibrations"
    assert in_force(project) == pytest.approx(0.913, abs=1e-3)
    assert in_force(project, model="openai:a-b") is None
    assert in_force(project, rubric_hash="f" * 16) is None
    assert in_force(project, min_kappa=0.95) is None


def test_a_poor_result_replaces_a_calibration_but_too_few_pairs_do_not(project, saved):
    calibrate(project, rows(GOOD[:3]), "--save-as", "openai:a/b", RUBRIC_HASH)
    assert in_force(project)
    calibrate(project, rows((human, "pass") for human, _ in GOOD), "--save-as", "openai:a/b", RUBRIC_HASH)
    assert in_force(project) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"kappa": 0.91', '"kappa": 0.99', "do not follow"),
        ('"pairs": 24', '"pairs": 240', "do not follow"),
        ("calibration/v1", "calibration/v2", "Upgrade"),
        ('"model"', "<<<<<<<", "not a valid calibration"),
    ],
)
def test_an_edited_damaged_or_newer_calibration_is_refused(project, saved, old, new, message):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        in_force(project)


def test_two_calibrations_of_one_judge_are_refused(project, saved):
    saved.with_name("copy.json").write_bytes(saved.read_bytes())
    with pytest.raises(InputError, match="Delete one"):
        in_force(project)
