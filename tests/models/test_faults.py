from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.support.asking import error_from, outcomes, request_of, target_of
from tests.support.fake_provider import KEY, Raw, failure

MODEL = {"model": "openai:m", "params": {"max_tokens": 5}}
QUOTA = "You exceeded your current quota, please check your plan and billing details."


@pytest.mark.parametrize(
    ("reply", "category"),
    [
        (failure(402), "billing"),
        (failure(429, type="insufficient_quota"), "billing"),
        (failure(429, code="project_spend_limit_exceeded"), "billing"),
        (failure(429, QUOTA), "billing"),
        (failure(400, "You have reached your specified API usage limits."), "billing"),
        (
            failure(429, type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
            "billing",
        ),
        (failure(429, "Your prepayment credits are depleted."), "billing"),
        (failure(429, type="insufficient_quota", headers={"Retry-After": 1}), "billing"),
        (failure(200, code=402), "billing"),
        (failure(401), "authentication"),
        (Raw("<h1>Forbidden</h1>", 403), "authentication"),
        (failure(400, details=[{"reason": "API_KEY_INVALID"}]), "authentication"),
    ],
)
def test_billing_and_authentication_stop_the_run_without_a_retry(serve, reply, category):
    serve(reply)
    error = error_from(MODEL)
    assert (error.error.category, error.retryable, error.stops_run) == (category, False, True)


@pytest.mark.parametrize(
    ("reply", "category"),
    [
        (failure(429), "rate_limit"),
        (failure(429, QUOTA, details=[{"retryDelay": "13s"}]), "rate_limit"),
        (failure(402, headers={"Retry-After": 2}), "rate_limit"),
        (failure(200, code=429), "rate_limit"),
        (failure(408), "timeout"),
        (Raw("<html>Gateway Time-out</html>", 504), "timeout"),
        (failure(500), "transport"),
        (failure(529, type="overloaded_error"), "transport"),
        (Raw(b"\xff\xfe", 503), "transport"),
        (failure(200, code=502), "transport"),
        (Raw({"error": "upstream fell over"}), "transport"),
    ],
)
def test_passing_faults_may_be_retried(serve, reply, category):
    serve(reply)
    error = error_from(MODEL)
    assert (error.error.category, error.retryable, error.stops_run) == (category, True, False)


@pytest.mark.parametrize(
    "reply",
    [failure(400, code="content_filter"), failure(403, "m requires moderation. Your input was flagged")],
)
def test_a_policy_block_is_a_refusal_of_one_case(serve, reply):
    serve(reply)
    error = error_from(MODEL)
    assert (error.error.category, error.response.refused, error.stops_run) == ("blocked", True, False)


@pytest.mark.parametrize(
    ("reply", "stops_run"),
    [
        (failure(400, "Unsupported parameter: 'n'."), True),
        (failure(400, "Use max_completion_tokens instead of max_tokens."), True),
        (failure(400, "Too large.", param="max_tokens"), True),
        (failure(400, "No such thing.", code="model_not_found"), True),
        (failure(404), True),
        (failure(400, "The maximum context length is 8 tokens; lower max_tokens."), False),
        (failure(400, "Request is big.", type="exceed_context_size_error"), False),
        (failure(400, "Could not decode the image."), False),
        (failure(413), False),
    ],
)
def test_a_rejected_request_stops_the_run_only_if_every_case_would_meet_it(serve, reply, stops_run):
    serve(reply)
    error = error_from(MODEL)
    assert (error.error.category, error.retryable, error.stops_run) == ("schema", False, stops_run)


def test_after_one_answer_a_rejection_is_not_blamed_on_the_setup(serve):
    serve(lambda call: failure(404) if call.prompt == "odd" else "fine")
    _, error = outcomes(target_of(MODEL), request_of("usual"), request_of("odd"))
    assert not error.stops_run


@pytest.mark.parametrize(
    ("headers", "delay_s"),
    [
        ({"Retry-After": "1.5"}, 1.5),
        ({"retry-after": "9", "Retry-After-Ms": "250"}, 0.25),
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": "-3"}, None),
        ({"Retry-After": "soon"}, None),
    ],
)
def test_the_servers_delay_is_read(serve, headers, delay_s):
    serve(failure(429, headers=headers))
    assert error_from(MODEL).retry_after_s == delay_s


def test_a_delay_may_be_a_date(serve):
    when = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    serve(failure(429, headers={"Retry-After": when}))
    assert error_from(MODEL).retry_after_s == pytest.approx(3600, abs=60)


def test_the_server_may_forbid_a_retry(serve):
    serve(failure(500, headers={"x-should-retry": "false"}))
    assert not error_from(MODEL).retryable


@pytest.mark.parametrize("padding", [0, 290, 490])
@pytest.mark.parametrize("status", [200, 401])
def test_an_echoed_key_is_hidden_even_where_the_message_is_cut(serve, status, padding):
    serve(Raw("x" * padding + KEY + "y" * 100, status))
    assert KEY[:8] not in error_from(MODEL).error.message


@pytest.mark.parametrize("echo", ["ab%2Fcd%2Bef%3D%3D", "ab\\/cd+ef=="])
def test_an_echoed_key_is_hidden_in_its_escaped_forms(serve, monkeypatch, echo):
    serve(Raw(f"bad key {echo}", 401))
    monkeypatch.setenv("OPENAI_API_KEY", "ab/cd+ef==")
    assert "bad key [redacted OPENAI_API_KEY]" in error_from(MODEL).error.message
