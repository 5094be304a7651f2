"""Bedrock, Vertex and Entra, through the clouds' real libraries with made-up credentials."""

import json
import socket
import sys
from datetime import UTC, datetime
from functools import cache
from itertools import count

import genai_prices
import pytest

from goldgate.config import Config
from goldgate.judge.questions import YesNo
from goldgate.judge.registry import build_judge
from goldgate.redaction import redact
from goldgate.targets.credentials import MissingKeyError
from tests.support import judging
from tests.support.asking import ask, error_from, outcomes, request_of, target_of
from tests.support.fake_provider import Answer, Raw, aws_stream, failure
from tests.support.provider_replies import reply_events

CLAUDE = "eu.anthropic.claude-haiku-4-5-20251001-v1:0"
ARN = "arn:aws:bedrock:eu-west-3:123456789012:application-inference-profile/abc"
AWS = {
    "AWS_ACCESS_KEY_ID": "AKIDEXAMPLE",
    "AWS_SECRET_ACCESS_KEY": "made-up-secret",
    "AWS_SESSION_TOKEN": "made-up-session",
    "AWS_REGION": "eu-west-3",
    "AWS_BEARER_TOKEN_BEDROCK": "",
}


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"a library tried to reach {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def set_env(monkeypatch):
    return lambda **values: [monkeypatch.setenv(name, str(value)) for name, value in values.items()]


@pytest.fixture(params=["vertex:gemini-x", "vertex:claude-x", "azure:d"])
def signed_in(request, serve, set_env, tmp_path, private_tls):
    """Gives a table whose tokens come from a loopback issuer, and the model's server."""

    def start(reply="ok", lifetime_s=3600, issue=None):
        numbers = count(1)

        def token(_):
            body = {
                "access_token": f"issued-{next(numbers)}",
                "expires_in": lifetime_s,
                "token_type": "Bearer",
            }
            return issue or Raw(body)

        issuer = serve(token, private_tls[0]).root.replace("http:", "https:")
        account = {"type": "service_account", "client_email": "a@example.com", "token_uri": issuer}
        (tmp_path / "account.json").write_text(json.dumps(account | {"private_key": rsa_key()}))
        (tmp_path / "federated").write_text("made-up-assertion")
        set_env(
            REQUESTS_CA_BUNDLE=private_tls[1],
            GOOGLE_APPLICATION_CREDENTIALS=tmp_path / "account.json",
            GOOGLE_CLOUD_PROJECT="shop",
            AZURE_AUTHORITY_HOST=issuer,
            AZURE_TENANT_ID="tenant",
            AZURE_CLIENT_ID="client",
            AZURE_FEDERATED_TOKEN_FILE=tmp_path / "federated",
        )
        server = serve(reply)
        return {"model": request.param, "base_url": server.root, "cloud_auth": True}, server

    return start


@cache
def rsa_key():
    from cryptography.hazmat.primitives import serialization as forms
    from cryptography.hazmat.primitives.asymmetric import rsa

    key = rsa.generate_private_key(65537, 2048)
    return key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption()).decode()


def tokens_of(server):
    return [call.headers["Authorization"].removeprefix("Bearer ") for call in server.calls]


@pytest.mark.parametrize(("lifetime_s", "distinct"), [(3600, 1), (1, 2)])
def test_a_token_is_kept_until_it_runs_out(signed_in, lifetime_s, distinct):
    table, server = signed_in(lifetime_s=lifetime_s)
    assert [reply.answer for reply in outcomes(target_of(table), request_of(), request_of())] == ["ok", "ok"]
    assert len(set(tokens_of(server))) == distinct
    assert "issued" not in redact(str(tokens_of(server)))


def test_a_token_that_is_refused_early_is_replaced(signed_in):
    table, server = signed_in(lambda call: failure(401) if "issued-1" in str(call.headers) else "ok")
    assert (ask(table).answer, tokens_of(server)) == ("ok", ["issued-1", "issued-2"])


def test_a_second_refusal_stops_the_run(signed_in):
    table, server = signed_in(failure(401))
    error = error_from(table)
    assert (error.error.category, error.stops_run, len(server.calls)) == ("authentication", True, 2)


def test_a_failed_sign_in_says_what_to_do_and_asks_no_model(signed_in):
    table, server = signed_in(issue=Raw({"error": "invalid_client", "error_description": "Unknown"}, 400))
    error = error_from(table)
    assert (error.error.category, " login`" in error.error.message, server.calls) == (
        "authentication",
        True,
        [],
    )


@pytest.mark.parametrize("model", [CLAUDE, ARN])
def test_a_request_is_signed_as_botocores_own_client_signs_it(serve, set_env, monkeypatch, model):
    from botocore import auth
    from botocore.session import Session

    server = serve()
    set_env(**AWS)
    monkeypatch.delenv("AWS_BEARER_TOKEN_BEDROCK")
    monkeypatch.setattr(auth, "get_current_datetime", lambda: datetime(2026, 1, 2, tzinfo=UTC))
    assert ask({"model": f"bedrock:{model}"}).answer == "hello"
    [ours] = server.calls
    client = Session().create_client("bedrock-runtime", "eu-west-3", endpoint_url=server.root)
    # The same JSON, but spaced alike, since the signature covers the bytes.
    client.meta.events.register("before-call.*.*", lambda params, **_: params.update(body=ours.data))
    client.converse(modelId=model, **ours.body)
    theirs = server.calls[1]
    assert ours.path == theirs.path
    for header in ("Authorization", "X-Amz-Date", "X-Amz-Security-Token"):
        assert ours.headers[header] == theirs.headers[header] is not None


def test_without_aws_credentials_the_run_stops_with_advice(serve, set_env):
    server = serve()
    set_env(AWS_BEARER_TOKEN_BEDROCK="", AWS_REGION="eu-west-3")
    error = error_from({"model": "bedrock:m"})
    assert (error.stops_run, "AWS_PROFILE" in error.error.message, server.calls) == (True, True, [])


def test_without_the_extra_a_key_works_and_its_absence_names_both_ways(serve, set_env, monkeypatch):
    monkeypatch.setitem(sys.modules, "botocore", None)
    with pytest.raises(MissingKeyError, match=r"AWS_BEARER_TOKEN_BEDROCK.*goldgate\[bedrock\]"):
        target_of({"model": "bedrock:m", "region": "eu-west-3"})
    serve()
    assert ask({"model": "bedrock:m", "stream": True}).answer == "hello"


def test_the_region_may_come_from_the_aws_profile(tmp_path):
    (tmp_path / "AWS_CONFIG_FILE").write_text("[default]\nregion = ap-south-1\n")
    assert target_of({"model": "bedrock:m"}).address.host == "bedrock-runtime.ap-south-1.amazonaws.com"


@pytest.mark.parametrize(
    ("table", "address"),
    [
        (
            {"model": "bedrock:m:0", "region": "us-east-1"},
            "bedrock-runtime.us-east-1.amazonaws.com/model/m%3A0/",
        ),
        ({"model": f"bedrock:{ARN}"}, "bedrock-runtime.eu-west-3.amazonaws.com/model/arn%3Aaws"),
        (
            {"model": "vertex:g"},
            "aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/google/",
        ),
        ({"model": "vertex:claude-x", "region": "eu"}, "aiplatform.eu.rep.googleapis.com/v1/projects/p/"),
        (
            {"model": "vertex:meta/llama", "region": "us-east5"},
            "us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5/endpoints/openapi/chat/",
        ),
    ],
)
def test_the_address_follows_from_the_region(set_env, table, address):
    set_env(GOOGLE_CLOUD_PROJECT="p", AWS_REGION="ca-central-1")
    assert str(target_of(table).address).startswith(f"https://{address}")


def test_a_vertex_key_needs_no_project(serve, set_env):
    server = serve()
    set_env(VERTEX_API_KEY="vertex-0000")
    ask({"model": "vertex:g", "base_url": server.root})
    [call] = server.calls
    assert call.path == "/v1/publishers/google/models/g:generateContent"
    assert call.headers["x-goog-api-key"] == "vertex-0000"


def test_an_entra_token_goes_in_place_of_the_key(serve, set_env):
    server = serve()
    set_env(AZURE_OPENAI_AD_TOKEN="entra-0000", AZURE_OPENAI_API_KEY="azure-0000")
    ask({"model": "azure:d", "base_url": server.root})
    assert (tokens_of(server), server.calls[0].headers["api-key"]) == (["entra-0000"], None)


@pytest.mark.parametrize(
    ("url", "signs_in"), [("https://a.openai.azure.com", True), ("https://a.example", False)]
)
def test_entra_is_used_unasked_only_at_azures_own_addresses(url, signs_in):
    assert (target_of({"model": "azure:d", "base_url": url}).endpoint.cloud is not None) is signs_in


def test_anyones_server_in_azure_is_not_sent_a_token():
    with pytest.raises(MissingKeyError, match="AZURE_OPENAI_API_KEY"):
        target_of({"model": "azure:d", "base_url": "https://a.westus.cloudapp.azure.com"})


@pytest.mark.parametrize(
    ("status", "message", "category", "stops"),
    [
        (400, "The provided model identifier is invalid.", "schema", True),
        (400, "Input is too long for requested model.", "schema", False),
        (403, "User is not authorized to perform: bedrock:InvokeModel", "authentication", True),
        (424, "The model failed.", "transport", False),
        (429, "Too many tokens, please wait before trying again.", "rate_limit", False),
    ],
)
def test_bedrocks_errors_are_categorised(serve, status, message, category, stops):
    serve(Raw({"Message": message}, status))
    error = error_from({"model": "bedrock:m"})
    assert (error.error.category, error.stops_run) == (category, stops)
    assert error.error.message.startswith(f"HTTP {status}: {message}")


def test_an_exception_in_bedrocks_stream_is_categorised(serve):
    events = reply_events("bedrock", Answer("Half"), "m")[:2]
    serve(aws_stream([*events, {"throttlingException": {"message": "Slow down"}}]))
    error = error_from({"model": "bedrock:m", "stream": True}).error
    assert (error.category, "Slow down" in error.message) == ("rate_limit", True)


def test_a_damaged_frame_is_no_answer(serve):
    stream = aws_stream(reply_events("bedrock", Answer("Bergen"), "m"))
    stream.pieces[1] = stream.pieces[1].replace(b"Ber", b"Osl")
    serve(stream)
    assert error_from({"model": "bedrock:m", "stream": True}).error.category == "transport"


@pytest.mark.parametrize(
    ("model", "seller"),
    [
        (f"bedrock:{CLAUDE}", "aws"),
        ("vertex:gemini-2.5-flash", "google"),
        ("vertex:claude-haiku-4-5@20251001", "google"),
    ],
)
def test_a_clouds_model_judges_at_the_clouds_price(serve, set_env, tmp_path, model, seller):
    server = serve(judging.verdict("yes"))
    set_env(GOOGLE_OAUTH_ACCESS_TOKEN="token-0000", GOOGLE_CLOUD_PROJECT="p")
    judgement = judging.ask(
        build_judge(model, Config(tmp_path), server.root), YesNo("polite", "Is it polite?")
    )
    usage = genai_prices.Usage(input_tokens=10, output_tokens=5)
    listed = genai_prices.calc_price(usage, model.partition(":")[2], provider_id=seller).total_price
    assert judgement.answers["polite"].value == 0.9
    assert [attempt.cost_usd for attempt in judgement.attempts] == [pytest.approx(float(listed))]
