"""`grounded` by entailment and `similar`, with real models."""

import asyncio
import json

import pytest

from goldgate.checks.base import Context, Resources
from goldgate.checks.grounded import Grounded, premise_for
from goldgate.checks.grounding.source import SourceIndex
from goldgate.checks.grounding.vocabulary import ENGLISH
from goldgate.checks.similar import Similar
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.judge import local_models
from goldgate.judge.local_models import EntailmentModel, entailment_label
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from tests.support import needs

SMALL_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
FILLER = "Gulls circled above the quay while the tide came in. " * 200
ARTICLE = (
    "A storm closed the harbour on Friday. Skipper Ruth Ames stayed in port. "
    f"She repaired her nets. {FILLER} The council bought a new lifeboat in June."
)


class Session:
    """One run's resources, so that each model loads once for all the tests."""

    def __init__(self, runner, root):
        self.root = root
        self.wait = runner.run
        self.resources = Resources(Config(root))

    def prepare(self, check):
        self.wait(check.prepare(self.resources))

    def ask(self, check, answer):
        return self.wait(check.evaluate_slowly(Response(answer), Context(Case("c"), None), self.resources))


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    needs.module("torch")
    needs.module("transformers")
    with asyncio.Runner() as runner:
        yield Session(runner, tmp_path_factory.mktemp("project"))


def nli(source=ARTICLE, **settings):
    return Grounded(kind="grounded", method="nli", expected=source, **({"model": SMALL_MODEL} | settings))


def similar(expected, **settings):
    return Similar(kind="similar", expected=expected, **settings)


def test_paraphrase_of_the_end_of_a_long_source_is_supported(session):
    assert session.ask(nli(), "The council has acquired a boat.").passed


def test_weakest_claim_decides_and_only_it_is_named(session):
    finding = session.ask(nli(), "Bad weather shut the harbour. The council sold its lifeboat.")
    assert not finding.passed
    assert finding.judge.probability < 0.5
    assert "sold its lifeboat" in finding.observed
    assert "Bad weather" not in finding.observed


def test_pronoun_is_read_with_the_sentence_before_it(session):
    assert session.ask(nli(), "Ruth Ames repaired her nets.").passed
    assert not session.ask(nli(), "Mary Cole repaired her nets.").passed


def test_end_of_a_source_sentence_beyond_the_window_is_read(session):
    source = "gulls circled above the quay and " * 90 + "the council bought a new lifeboat"
    assert session.ask(nli(source), "The council bought a lifeboat.").passed


def test_end_of_a_claim_beyond_the_window_is_judged(session):
    answer = "gulls circled above the quay and " * 90 + "nobody has ever seen a gull above the quay"
    parts = EntailmentModel(SMALL_MODEL, session.root).claim_parts(answer)
    assert len(parts) > 1
    assert " ".join(parts).split() == answer.split()
    assert not session.ask(nli("Gulls circled above the quay."), answer).passed


def test_broken_unicode_is_scored(session):
    assert not session.ask(nli(), "The council sold \ud800 its lifeboat.").passed


def test_verdict_counts_only_under_a_calibration_of_this_model_and_threshold(session, project):
    check, answer = nli(threshold=0.6), "The council sold its lifeboat."
    before = session.ask(check, answer)
    assert (before.advisory, before.judge.kappa, before.judge.model) == (True, None, SMALL_MODEL)

    pairs = project.write("pairs.jsonl", [{"human": v, "judge": v} for v in ["pass", "fail"] * 15])
    columns = ["--pairs", pairs, "--human", "human", "--judge", "judge"]
    saved = project.run(
        "calibrate", *columns, "--save-as", SMALL_MODEL, before.judge.rubric_hash, cwd=session.root
    )
    assert saved.code == 0, saved.err

    after = session.ask(check, answer)
    assert (after.advisory, after.judge.kappa) == (False, 1.0)
    assert session.ask(nli(threshold=0.7), answer).advisory


def test_labellers_are_shown_the_source_but_one_calibration_serves_every_source(session):
    one, other = (session.ask(nli(source), source).judge for source in ("It rained.", "It snowed."))
    assert one.rubric.endswith("Source:\nIt rained.")
    assert one.rubric_hash == other.rubric_hash


def test_premise_keeps_the_order_of_the_source_and_widens_for_a_claim_in_other_words():
    source = SourceIndex([ARTICLE], ENGLISH)
    narrow = premise_for("The council bought a lifeboat, and a storm closed the harbour.", source)
    assert narrow == "A storm closed the harbour on Friday. The council bought a new lifeboat in June."
    wide = premise_for("The council bought a lifeboat after bad weather.", source)
    assert wide.startswith("A storm closed the harbour on Friday. Skipper Ruth Ames")
    assert wide.endswith("came in. The council bought a new lifeboat in June.")
    assert len(wide.split()) <= 200


@pytest.mark.parametrize(
    ("answer", "named"),
    [("A storm closed the harbour on Monday.", "Monday"), ("The council bought 2 new lifeboats.", '"2"')],
)
def test_right_gist_with_a_wrong_name_or_figure_fails_whatever_the_model_says(session, answer, named):
    finding = session.ask(nli(threshold=0.0001), answer)
    assert (finding.passed, finding.judge.probability) == (False, 0)
    assert named in finding.observed


@pytest.mark.parametrize(
    ("labels", "index"),
    [(["contradiction", "entailment", "neutral"], 1), (["not_entailment", "neutral", "ENTAILMENT"], 2)],
)
def test_label_order_comes_from_the_model(labels, index):
    assert entailment_label("m", dict(enumerate(labels))) == index


def test_model_with_unnamed_labels_is_refused():
    with pytest.raises(InputError, match="its labels are LABEL_0, LABEL_1"):
        entailment_label("m", {0: "LABEL_0", 1: "LABEL_1"})


def test_folder_without_a_model_is_an_input_error(session):
    (session.root / "weights").mkdir()
    (session.root / "weights" / "config.json").write_text(json.dumps({}))
    with pytest.raises(InputError, match='"weights" could not be loaded'):
        session.prepare(nli(model="weights"))


@pytest.mark.parametrize("check", [nli(), similar("Hello.")])
def test_missing_extra_names_the_install_command(check, tmp_path, monkeypatch):
    monkeypatch.setattr(local_models, "find_spec", lambda package: None)
    with pytest.raises(InputError, match=r'pip install "\.\[nli\]"'):
        asyncio.run(check.prepare(Resources(Config(tmp_path))))


def test_similar_passes_a_rewording_and_fails_another_topic(session, capfd):
    check = similar("Your parcel will arrive on Monday.")
    close = session.ask(check, "Your package is going to be delivered on Monday.")
    assert (close.passed, close.advisory, close.judge) == (True, False, None)
    assert not session.ask(check, "Preheat the oven and chop the onions.").passed
    assert capfd.readouterr().out == ""


def test_similar_takes_the_closest_reference_and_meets_a_threshold_of_one(session):
    finding = session.ask(similar(("Chop the onions.", "It ships today."), threshold=1), "It ships today.")
    assert (finding.passed, finding.observed) == (True, 'similarity 1 to "It ships today."')


def test_similar_reads_a_long_answer_to_its_end(session):
    opening = "Gulls circled above the quay while the tide came in. " * 45
    answer = opening + "Interest rates on fixed mortgages rose again this quarter. " * 150
    assert not session.ask(similar(opening), answer).passed


def test_similar_fails_an_empty_answer(session):
    assert not session.ask(similar("Hello.", threshold=0.01), " ").passed


@pytest.mark.parametrize("settings", [{"expected": ("a", "")}, {"threshold": 75}, {"model": ""}])
def test_similar_refuses_a_bad_setting(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        similar(**({"expected": "a"} | settings))
