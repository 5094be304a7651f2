"""The `judge` check in real runs, from its first advisory verdict to a calibration that gates."""

import csv
import io

import pytest
from msgspec.structs import replace

from goldgate.analysis.gate import run_verdict
from goldgate.config import load_config
from goldgate.judge.calibrations import read_labels
from goldgate.store.assessing import assess_locally
from goldgate.store.labels import add_labels
from goldgate.store.runs import find_run
from goldgate.workflows.reporting import report_of
from tests.support.fake_provider import failure, fake_provider
from tests.support.judging import verdict, with_logprobs
from tests.support.provider_replies import Answer

JUDGE = {"kind": "judge", "expected": "The answer is polite."}
HAS_PARCEL = {"kind": "contains", "expected": "parcel"}
KIND, RUDE = "Your parcel is on its way, thanks!", "Find the parcel yourself."
MIXED = [f"{text} ({number})" for number in range(12) for text in (KIND, RUDE)]


@pytest.fixture
def server(project):
    def respond(call):
        return verdict("no", reason="It is curt.") if "yourself" in call.prompt else verdict("yes")

    with fake_provider(respond) as server:
        configure(project, server)
        yield server


def configure(project, server, model="openai:m"):
    project.write("goldgate.toml", f'[judges.default]\nmodel = "{model}"\nbase_url = "{server.url}"\n')


def run(project, answers, *checks, options=()):
    ids = [f"c{number}" for number in range(len(answers))]
    project.write("tone.jsonl", [{"id": id, "input": "Where is it?", "checks": checks} for id in ids])
    project.write("answers.jsonl", [{"id": id, "answer": a} for id, a in zip(ids, answers, strict=True)])
    return project.run("run", "tone.jsonl", "--answers", "answers.jsonl", "--format", "json", *options)


def cases(finished):
    return finished.json["suites"][0]["cases"]


def exported(project, *options):
    finished = project.run("labels", "export", *options)
    assert finished.code == 0, finished.err
    return list(csv.DictReader(io.StringIO(finished.out.removeprefix("\ufeff"))))


def import_sheet(project, rows, *options):
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    project.write("sheet.csv", sheet.getvalue())
    return project.run("labels", "import", "sheet.csv", "--by", "tester", "--format", "json", *options)


def filled(rows):
    return [row | {"label": "fail" if "yourself" in row["answer"] else "Pass"} for row in rows]


def test_an_uncalibrated_judge_is_shown_but_gates_nothing(project, server):
    finished = run(project, [RUDE], HAS_PARCEL, JUDGE)
    assert (finished.code, cases(finished)[0]["score"]) == (0, 1)
    assert "It is curt." in cases(finished)[0]["checks"][1]["reason"]


def test_a_case_with_only_an_uncalibrated_judge_is_never_a_pass(project, server):
    finished = run(project, [KIND], JUDGE)
    assert (finished.code, cases(finished)[0]["error"]["category"]) == (2, "check")


def test_the_judge_is_not_asked_after_a_deterministic_failure(project, server):
    assert run(project, ["Thanks!"], JUDGE, HAS_PARCEL).code == 1
    assert not server.calls


@pytest.mark.parametrize("negate", [False, True])
def test_an_unreadable_verdict_is_an_error_and_is_counted_beside_kappa(project, server, negate):
    server.respond = lambda _: "Seems fine to me overall."
    finished = run(project, [KIND], HAS_PARCEL, JUDGE | {"negate": negate})
    assert (finished.code, cases(finished)[0]["score"]) == (2, None)
    assert "Seems fine to me overall." in cases(finished)[0]["error"]["message"]
    assert project.run("calibrate", "--format", "json").json["no_verdict"] == 1


@pytest.mark.parametrize("negate", [False, True])
@pytest.mark.parametrize(("word", "other"), [("yes", "no"), ("no", "yes")])
def test_a_judge_that_contradicts_itself_passes_nothing(project, server, negate, word, other):
    server.respond = lambda call: with_logprobs(call, word, {word: 0.2, other: 0.8})
    finished = run(project, [KIND], HAS_PARCEL, JUDGE | {"negate": negate})
    assert not cases(finished)[0]["checks"][1]["passed"]


def test_an_exhausted_quota_is_not_tried_for_every_case(project, server):
    server.respond = lambda _: failure(429, type="insufficient_quota")
    assert run(project, MIXED, HAS_PARCEL, JUDGE, options=["--concurrency", 1]).code == 2
    assert len(server.calls) == 1


def test_being_forbidden_token_probabilities_does_not_stop_the_run(project, server):
    forbidden = failure(403, "You are not allowed to request logprobs from this model")
    server.respond = lambda call: forbidden if "logprobs" in call.body else verdict("yes")
    assert run(project, MIXED, HAS_PARCEL, JUDGE, options=["--concurrency", 1]).code == 0


def test_labels_calibrate_a_judge_until_its_model_rubric_or_threshold_changes(project, server):
    from_file = {"kind": "judge", "rubric": "rubrics/tone.md"}
    project.write("rubrics/tone.md", "The answer is polite.\nIt never blames the customer.\n")
    run(project, MIXED, from_file)
    assert import_sheet(project, filled(exported(project))).json["imported"] == 24
    calibrated = project.run("calibrate", "--format", "json")
    assert (calibrated.code, calibrated.json["pairs"], calibrated.json["kappa"]) == (0, 24, 1)

    project.write("rubrics/tone.md", "\ufeffThe answer is polite. \r\nIt never blames the customer.")
    gated = run(project, [KIND, RUDE], from_file)
    assert (gated.code, [case["status"] for case in cases(gated)]) == (1, ["passed", "failed"])
    assert run(project, [RUDE], from_file | {"negate": True}).code == 0

    assert run(project, [KIND], from_file | {"threshold": 0.8}).code == 2
    assert run(project, [KIND], JUDGE).code == 2
    configure(project, server, "openai:newer")
    run(project, MIXED, from_file)
    assert run(project, [KIND], from_file).code == 2
    relabelled = project.run("calibrate", "--format", "json").json
    assert [(judge["model"], judge["pairs"]) for judge in relabelled["judges"]] == [("openai:newer", 24)]


def test_the_gate_reads_a_run_under_the_calibrations_in_force_now(project, server):
    assert run(project, MIXED, HAS_PARCEL, JUDGE, options=["--threshold", 1]).code == 0
    import_sheet(project, filled(exported(project)))
    project.run("calibrate")
    assert project.run("gate").code == 1
    next((project.root / "calibrations").glob("*.json")).unlink()
    assert project.run("gate").code == 0


def test_the_sheet_is_blind_and_holds_no_formula(project, server):
    run(project, ["=2+3", RUDE], JUDGE)
    rows = exported(project)
    assert sorted(row["answer"] for row in rows) == ["'=2+3", RUDE]
    assert not any(word in str(rows) for word in ("curt", "probability", "fail", "openai"))
    assert "=2+3" in [row["answer"] for row in project.run("labels", "export", "--format", "json").json]


def test_importing_twice_adds_nothing_and_labelled_answers_leave_the_sheet(project, server):
    run(project, [KIND, RUDE], JUDGE)
    first, second = exported(project)
    rows = [*filled([first]), second]
    counts = [import_sheet(project, rows).json for _ in range(2)]
    assert [(c["imported"], c["unchanged"], c["blank"]) for c in counts] == [(1, 0, 1), (0, 1, 1)]
    assert exported(project) == [second]


def test_a_models_labels_are_recorded_as_such_and_calibrate_nothing(project, server):
    run(project, MIXED, JUDGE)
    import_sheet(project, filled(exported(project)), "--source", "model")
    assert '"source":"model"' in (project.root / "calibrations/labels.jsonl").read_text()
    finished = project.run("calibrate", "--format", "json")
    assert (finished.code, finished.json["pairs"], finished.json["file"]) == (2, 0, None)


def test_a_sheet_with_bad_rows_is_refused_whole_with_their_lines(project):
    key = "-".join(["0123456789abcdef"] * 3)
    cells = [(key, "pass"), (key, "fail"), (key, "maybe"), (key[:-1], "pass")]
    finished = import_sheet(project, [{"key": key, "label": label} for key, label in cells])
    assert finished.code == 3
    assert all(f"sheet.csv:{line}: " in finished.err for line in (3, 4, 5))
    assert not (project.root / "calibrations").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [("<<<<<<< HEAD", "not a valid label"), ('{"schema":"goldgate.label/v2"}', "Upgrade")],
)
def test_damaged_or_newer_stored_labels_are_refused_and_kept(project, line, message):
    stored = project.write("calibrations/labels.jsonl", f"\n{line}\n")
    finished = import_sheet(project, [{"key": "-".join(["0123456789abcdef"] * 3), "label": "pass"}])
    assert (finished.code, stored.read_text()) == (3, f"\n{line}\n")
    assert "labels.jsonl:2: " in finished.err
    assert message in finished.err


def test_export_never_overwrites_a_sheet(project):
    project.write("sheet.csv", "an hour of labels")
    assert project.run("labels", "export", "--output", "sheet.csv").code == 3


def test_calibrating_with_no_judged_run_is_inconclusive(project):
    finished = project.run("calibrate")
    assert (finished.code, "No judged answers" in finished.err) == (2, True)


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"kind": "judge"}, "rubric's text"),
        (JUDGE | {"rubric": "tone.md"}, "rubric's text"),
        ({"kind": "judge", "rubric": "Be polite."}, "no rubric file"),
        (JUDGE, "needs a model"),
    ],
)
def test_a_check_that_could_never_run_is_refused_first(project, check, message):
    finished = run(project, [KIND], check)
    assert finished.code == 3
    assert message in finished.err


def calibrate_on(project, *checks):
    run(project, MIXED, *checks)
    import_sheet(project, filled(exported(project)))
    return project.run("calibrate", "--format", "json")


def served_by(server, snapshot):
    def respond(call):
        if "(11)" in call.prompt:
            return "No verdict here."
        return Answer(verdict("no" if "yourself" in call.prompt else "yes"), model=snapshot)

    server.respond = respond


def test_a_calibration_lapses_when_another_snapshot_answers_to_the_same_name(project, server):
    served_by(server, "m-2025-01-01")
    calibrated = calibrate_on(project, JUDGE)
    assert (calibrated.code, calibrated.json["pairs"], calibrated.json["no_verdict"]) == (0, 22, 2)
    assert run(project, [KIND], JUDGE).code == 0
    served_by(server, "m-2025-06-01")
    assert run(project, ["A new answer."], JUDGE).code == 2
    # Now that the move is known, the earlier snapshot's verdicts are not reused.
    assert run(project, [KIND], JUDGE).code == 2


def test_the_gate_refuses_a_run_from_before_its_rubric_file_was_edited(project, server):
    from_file = {"kind": "judge", "rubric": "tone.md"}
    project.write("tone.md", "The answer is polite.")
    calibrate_on(project, from_file)
    run(project, [KIND], from_file, options=["--threshold", 1])
    assert project.run("gate").code == 0
    project.write("tone.md", "The answer is polite, and gives a date.")
    refused = project.run("gate", "--format", "json")
    assert (refused.code, "rubric" in refused.json["cause"]) == (2, True)


def test_advisory_failures_lead_every_format_with_their_reasons(project, server):
    report = run(project, [RUDE, KIND], HAS_PARCEL, JUDGE).json
    assert "uncalibrated judge that failed 1 of its 2 checks" in report["cause"]
    assert report["suites"][0]["advisory"] == {"passed": 1, "failed": 1, "failed_cases": ["c0"]}
    for output_format in ("text", "markdown", "html", "junit"):
        text = "".join(stored_report(project).render(output_format))
        assert "failed 1 of its 2 checks" in text and "It is curt" in text, output_format
    rows = project.run("show", "--failed").out.partition("PASS")[0]
    assert "It is curt." in rows and "c1 " not in rows
    assert project.run("rescore").code == 0 and len(server.calls) == 2


def stored_report(project):
    config = load_config(project.root)
    file = find_run(config)
    return report_of(run_verdict([assess_locally(file.summary(), config)]), [file], config)


def review(project, keys, *options):
    return project.run("labels", "review", "--by", "tester", *options, stdin="\n".join(keys))


def test_one_review_calibrates_a_rubric_for_each_case_and_a_correction_undoes_it(project, server):
    project.write("goldgate.toml", (project.root / "goldgate.toml").read_text() + 'family = "tone"\n')
    own = [JUDGE | {"expected": f"It is polite about order {n}."} for n in range(len(MIXED))]
    project.write("tone.jsonl", [{"id": f"c{n}", "input": "?", "checks": [one]} for n, one in enumerate(own)])
    project.write("answers.jsonl", [{"id": f"c{n}", "answer": text} for n, text in enumerate(MIXED)])
    command = ("run", "tone.jsonl", "--answers", "answers.jsonl", "--format", "json")
    assert project.run(*command).code == 2
    rows = filled(exported(project))[:20]
    reviewed = review(project, [row["label"] for row in rows]).out
    labelling, _, result = reviewed.partition("Saved 20 labels")
    assert "20 labels to go" in labelling and "1 label to go" in labelling and "curt" not in labelling
    assert result.split()[2] == "CALIBRATED"
    gated = project.run(*command)
    [judge] = gated.json["suites"][0]["judges"]
    assert (gated.code, judge["corrected_pass_rate"], len(server.calls)) == (1, 0.5, 24)

    # As when another's labels arrive through git: no command measures them first.
    config = load_config(project.root)
    second = [replace(one, by="second", passed=not one.passed) for one in read_labels(config)[:2]]
    add_labels(config, second)
    lapsed = project.run(*command)
    assert lapsed.code == 2 and "newer labels overturned" in lapsed.json["suites"][0]["judges"][0]["lapse"]


def test_going_back_shows_the_earlier_label_and_keeps_its_note(project, server):
    run(project, [KIND, RUDE], JUDGE)
    assert "You said pass: unsure" in review(project, ["n", "unsure", "p", "b", "f", "s"]).out
    labels = read_labels(load_config(project.root))
    assert [(one.passed, one.note) for one in labels] == [(True, "unsure"), (False, "unsure")]
    assert review(project, ["maybe", "p"]).code == 3
    assert len(read_labels(load_config(project.root))) == 2


def test_a_sheet_of_another_project_or_an_old_rubric_is_not_called_imported(project, server):
    run(project, [KIND, RUDE], JUDGE)
    rows = filled(exported(project))
    foreign = import_sheet(project, [rows[0] | {"key": "-".join(["0123456789abcdef"] * 3)}])
    assert (foreign.code, (project.root / "calibrations").exists()) == (3, False)
    run(project, [KIND, RUDE], JUDGE | {"expected": "The answer is warm."})
    old = import_sheet(project, rows)
    assert (old.code, old.json["outdated"], "no longer in use" in old.err) == (2, 2, True)


def test_labels_that_arrive_by_a_merge_are_never_passed_over_in_silence(project, server):
    def gate(*options):
        return project.run("gate", "--revision", "r", *options)

    run(project, MIXED, HAS_PARCEL, JUDGE, options=["--revision", "r", "--threshold", 0.9])
    assert gate("--strict").code == 0
    import_sheet(project, filled(exported(project)))
    assert "labels that no calibration of openai:m counts yet" in " ".join(gate().out.split())
    strict = gate("--strict")
    assert (strict.code, "run `goldgate calibrate`" in " ".join(strict.out.split())) == (2, True)
    assert project.run("calibrate").code == 0
    assert (gate().code, "counts yet" in gate().out) == (1, False)

    calibrations = {path: path.read_text() for path in (project.root / "calibrations").glob("*.json")}
    run(project, [f"{text} Bye." for text in MIXED], HAS_PARCEL, JUDGE, options=["--revision", "r"])
    import_sheet(project, [row | {"label": "pass"} for row in exported(project) if "Bye." in row["answer"]])
    for path, text in calibrations.items():
        path.write_text(text)
    assert "whose newest labels change whether it counts" in " ".join(gate().out.split())
