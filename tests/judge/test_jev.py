import pytest
from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse

from goldgate.config import Config, ConfigFile
from goldgate.errors import InputError
from goldgate.judge.questions import Answer, Choice, JudgeError, Rating, YesNo
from goldgate.judge.registry import build_judge
from tests.support.fake_provider import KEY, Raw, fake_provider
from tests.support.judging import ask

QUESTIONS = (
    YesNo("polite", "Is it polite?"),
    Choice("queue", "Which queue?", {"billing": "money", "shipping": "parcels"}),
    Rating("urgency", "How urgent?", ("can wait", "today")),
)
ANSWERS = {
    "polite": {"type": "noul", "noul": 0.98},
    "queue": {
        "type": "choice",
        "choice": "shipping",
        "confidence": 0.9,
        "probabilities": {"billing": 0.1, "shipping": 0.9},
    },
    "urgency": {
        "type": "score",
        "score": 0.7,
        "confidence": 0.4,
        "legend": {"0": "can wait", "1": "today"},
        "probabilities": {"0": 0.3, "1": 0.7},
    },
}
REPLY = {"model": "jev-1", "answers": ANSWERS, "usage": {"input_tokens": 1000, "output_tokens": 12}}


@pytest.fixture
def judged(tmp_path, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    config = Config(tmp_path, ConfigFile(prices={"jev:jev-latest": {"input": 2, "output": 0}}))

    def judged(reply, model="jev:jev-latest", **options):
        with fake_provider(lambda _: reply) as server:
            return ask(build_judge(model, config, server.root), *QUESTIONS, **options), server.calls

    return judged


def test_the_request_and_the_fixture_fit_the_vendors_types(judged):
    _, [call] = judged(Raw(REPLY))
    assert SystemOneRequest.model_validate(call.body).model_dump(exclude_none=True) == call.body
    assert SystemOneResponse.model_validate(REPLY).model_dump() == REPLY
    assert (call.path, call.headers["Authorization"]) == ("/v1/systemone", f"Bearer {KEY}")


def test_one_call_answers_every_kind_of_question(judged):
    judgement, _ = judged(Raw(REPLY | {"added_later": True}))
    values = {"polite": 0.98, "queue": "shipping", "urgency": 0.7}
    assert judgement.answers == {id_: Answer(value, served_as="jev-1") for id_, value in values.items()}
    assert [attempt.cost_usd for attempt in judgement.attempts] == [0.002]


@pytest.mark.parametrize(
    "wrong",
    [
        {"polite": None},
        {"polite": {"type": "noul", "noul": 1.2}},
        {"polite": {"type": "noul", "noul": "0.9"}},
        {"polite": ANSWERS["urgency"]},
        {"queue": ANSWERS["queue"] | {"choice": "legal"}},
        {"urgency": ANSWERS["urgency"] | {"score": 2}},
    ],
)
def test_an_answer_that_the_question_does_not_allow_is_an_error(judged, wrong):
    error, _ = judged(Raw(REPLY | {"answers": ANSWERS | wrong}))
    assert isinstance(error, JudgeError)
    assert "unreadable verdict" in error.attempts[0].error.message


def test_a_page_in_place_of_a_reply_is_an_error(judged):
    error, _ = judged(Raw("<html>Welcome</html>"))
    assert "not what Jev sends" in str(error)


def test_another_model_than_the_one_asked_for_is_refused(judged):
    error, _ = judged(Raw(REPLY), model="jev:jev-2")
    assert '"jev-1" answered' in str(error)


def test_a_rejected_key_is_sent_once_and_never_shown(judged):
    error, calls = judged(Raw({"detail": f"Bad key {KEY}"}, 401), times=3)
    assert len(calls) == 1
    assert "Bad key" in str(error)
    assert KEY not in str(error)


def test_the_vendors_own_address_needs_a_key(tmp_path, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY", raising=False)
    monkeypatch.delenv("TYPESAFE_BASE_URL", raising=False)
    with pytest.raises(InputError, match="TYPESAFE_API_KEY"):
        build_judge("jev:jev-latest", Config(tmp_path))


def test_an_alias_is_answered_by_whichever_version_is_current(judged):
    judgement, _ = judged(Raw(REPLY), model="jev:jev-preview")
    assert judgement.answers["polite"] == Answer(0.98, served_as="jev-1")
