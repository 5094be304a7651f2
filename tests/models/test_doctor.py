import pytest

from tests.support.fake_provider import KEY, Answer, Raw, failure

PAGES = {
    "/foundation-models": {"modelSummaries": [{"modelId": "nova"}]},
    "/inference-profiles": {"inferenceProfileSummaries": [], "nextToken": "n"},
    "/inference-profiles?nextToken=n": {"inferenceProfileSummaries": [{"inferenceProfileId": "eu.nova"}]},
    "/v1/models": {"data": [{"id": "b"}], "has_more": True, "last_id": "b"},
    "/v1/models?after_id=b": {"data": [{"id": "a"}], "has_more": False},
    "/v1beta/models": {"models": [{"name": "models/g1"}], "nextPageToken": "t 2"},
    "/v1beta/models?pageToken=t+2": {"models": [{"name": "models/g2"}]},
}


def listing_or(reply):
    return lambda call: Raw(PAGES[call.path]) if call.method == "GET" else reply


def test_it_lists_every_page_of_each_configured_provider_and_asks_no_model(project, serve):
    server = serve(listing_or("OK"))
    finished = project.run("doctor", "--format", "json")
    providers = {provider["name"]: provider for provider in finished.json["providers"]}
    assert (providers["anthropic"]["models"], providers["gemini"]["models"]) == (["a", "b"], ["g1", "g2"])
    assert providers["bedrock"]["models"] == ["eu.nova", "nova"]
    assert (providers["ollama"]["status"], finished.code) == ("not_configured", 0)
    assert {call.method for call in server.calls} == {"GET"}


def test_with_nothing_configured_it_says_what_to_set_and_does_not_pass(project):
    finished = project.run("doctor")
    assert (finished.code, "set OPENAI_API_KEY" in finished.out) == (2, True)


def test_it_asks_one_case_of_a_named_model_even_if_there_is_no_list(project, serve):
    server = serve(lambda call: failure(404) if call.method == "GET" else Answer("OK", model="m-2026-01-01"))
    finished = project.run("doctor", "--model", "openai:m")
    assert (finished.code, "as m-2026-01-01" in finished.out) == (0, True)
    assert [call.method for call in server.calls] == ["GET", "POST"]


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_a_list_of_models_does_not_hide_a_wrong_key(project, serve, output_format):
    serve(listing_or(failure(401, f"Incorrect key {KEY}")))
    finished = project.run("doctor", "--model", "openai:m", "--format", output_format)
    assert (finished.code, "authentication" in finished.out) == (2, True)
    assert KEY not in finished.out + finished.err


def test_it_checks_each_configured_target_whatever_is_wrong_with_another(project, serve):
    server = serve(listing_or(Raw({"text": "OK"})))
    project.write(
        "goldgate.toml",
        f"""
        targets.app = {{ url = "{server.root}", answer = "text", body = {{ q = "{{{{customer.name}}}}" }} }}
        targets.keyless = {{ model = "vllm:m", api_key_env = "UNSET_KEY" }}
        targets.function = {{ python = "bot:answer" }}
        """,
    )
    finished = project.run("doctor", "--format", "json")
    assert {check["target"]: check["status"] for check in finished.json["checks"]} == {
        "app": "ok",
        "keyless": "failed",
    }
    assert finished.code == 2
