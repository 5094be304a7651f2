"""A provider that names a model is sent what its settings say, and whatever it is not sent is listed."""

import base64
import json
import tomllib

import pytest

from goldgate.importers.conversion import write_files
from goldgate.targets.providers.presets import PROVIDERS
from tests.importers.promptfoo_config import cases_of, convert, target_of
from tests.support.fake_provider import fake_provider

PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}


@pytest.mark.parametrize(
    ("written", "model"),
    [
        *((f"{name}:m-1", f"{name}:m-1") for name in PROVIDERS),
        ("togetherai:chat:meta-llama/Llama-3", "together:meta-llama/Llama-3"),
        ("google:gemini-2.5-pro", "gemini:gemini-2.5-pro"),
        ("bedrock:us.amazon.nova-lite-v1:0", "bedrock:us.amazon.nova-lite-v1:0"),
        ("bedrock:converse:arn:aws:bedrock:eu-west-1:1:x/y", "bedrock:arn:aws:bedrock:eu-west-1:1:x/y"),
        ("vertex:llama-3.3-70b-instruct-maas", "vertex:meta/llama-3.3-70b-instruct-maas"),
        ("openai:ft:gpt-4o:shop::1", "openai:ft:gpt-4o:shop::1"),
        ("ollama:mistral:7b", "ollama:mistral:7b"),
        ("xai:responses:grok-4", "openai-responses:grok-4"),
    ],
)
def test_every_preset_is_a_provider(project, written, model):
    conversion = convert(project, providers=[written])
    assert (target_of(conversion)["model"], conversion.needs_attention) == (model, False)


@pytest.mark.parametrize(
    "written",
    [
        "bedrock:agents:A1",
        "bedrock:responses:m",
        "bedrock:amazon.titan-embed-text-v2:0",
        "vertex:video:m",
        "xai:voice:m",
        "openai:gpt-image-1",
        "anthropic:claude-agent-sdk",
        "openai:chat:{{env.MODEL}}",
        "replicate:m",
        {"id": "openai:m", "config": {"passthrough": {"messages": []}}},
        {"id": "openai:m", "config": {"headers": {"X-User": "{{q}}"}}},
    ],
)
def test_a_provider_that_could_not_answer_gets_no_target(project, written):
    conversion = convert(project, providers=[written])
    assert conversion.needs_attention and "targets" not in tomllib.loads(conversion.files["goldgate.toml"])


def test_another_hosts_responses_never_get_openais_address_or_key(project):
    table = target_of(convert(project, providers=["groq:responses:m"]))
    assert (table["base_url"], table["api_key_env"]) == (PROVIDERS["groq"].default_url, "GROQ_API_KEY")


SENT = {
    "groq:m": (
        {"reasoning_format": "hidden", "user": "ana"},
        {"reasoning_format": "hidden", "user": "ana", "temperature": 0},
    ),
    "openai:o3": (
        {"temperature": 0, "max_tokens": 5, "max_completion_tokens": 9},
        {"temperature": None, "max_tokens": None, "max_completion_tokens": 9},
    ),
    "openai:responses:gpt-5": (
        {
            "instructions": "Answer {{q}}",
            "reasoning_effort": "low",
            "response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": SCHEMA}},
        },
        {
            "instructions": "Answer hi",
            "reasoning": {"effort": "low"},
            "text": {"format": {"type": "json_schema", "name": "a", "strict": True, "schema": SCHEMA}},
        },
    ),
    "anthropic:messages:claude": (
        {"stop_sequences": ["."], "effort": "low", "tool_choice": "none"},
        {"stop_sequences": ["."], "output_config": {"effort": "low"}, "tool_choice": {"type": "none"}},
    ),
    "bedrock:amazon.nova-lite-v1:0": (
        {"region": "eu-west-1", "interfaceConfig": {"max_new_tokens": 9}, "guardrailIdentifier": 7},
        {
            "inferenceConfig": {"maxTokens": 9},
            "guardrailConfig": {"guardrailIdentifier": "7", "guardrailVersion": "DRAFT"},
        },
    ),
    "vertex:gemini-2.5-pro": (
        {
            "projectId": "shop",
            "region": "europe-west1",
            "systemInstruction": {"parts": [{"text": "Be brief"}]},
            "generationConfig": {"topK": 3},
            "responseSchema": json.dumps(SCHEMA),
        },
        {
            "systemInstruction": {"parts": [{"text": "Be brief"}]},
            "generationConfig": {"topK": 3, "responseMimeType": "application/json", "responseSchema": SCHEMA},
        },
    ),
}


def test_each_protocol_is_sent_its_settings_under_its_own_names(project):
    with fake_provider(lambda call: "hi") as server:
        reach = {"apiBaseUrl": server.url, "apiKey": "{{env.KEY}}"}
        providers = [
            {"id": name, "config": config | reach | {"headers": {"X-Provider": name}}}
            for name, (config, _) in SENT.items()
        ]
        conversion = convert(project, providers=providers)
        assert not conversion.needs_attention
        write_files(conversion, project.root, force=False)
        assert project.run("run", env={"KEY": "made-up"}).code == 0
    calls = {call.headers["X-Provider"]: call for call in server.calls}
    for name, (_, wanted) in SENT.items():
        assert {key: calls[name].body.get(key) for key in wanted} == wanted
    assert "/projects/shop/locations/europe-west1/" in calls["vertex:gemini-2.5-pro"].path


@pytest.mark.parametrize(
    ("provider", "setting", "value"),
    [
        ("openai:m", "reasoning_effort", "{{effort}}"),
        ("anthropic:m", "response_format", {"type": "json_object"}),
        ("bedrock:m", "profile", "work"),
        ("ollama:m", "num_ctx", 8192),
        ("google:m", "systemInstruction", "{% if q %}Be brief{% endif %}"),
    ],
)
def test_a_setting_that_cannot_be_sent_is_listed_for_a_target_and_for_a_grader(
    project, provider, setting, value
):
    entry = {"id": provider, "config": {setting: value}}
    graded = [{"assert": [{"type": "llm-rubric", "value": "Is kind", "provider": entry}]}]
    for conversion in convert(project, providers=[entry]), convert(project, tests=graded):
        assert any(
            found.effect == "not_carried" and setting in found.message for found in conversion.differences
        )
        assert setting not in conversion.files["goldgate.toml"]


def test_functions_and_a_vendors_own_tools_stay_apart(project):
    declared = {"functionDeclarations": [{"name": "find", "parameters": {"type": "OBJECT"}}]}
    provider = {"id": "google:m", "config": {"tools": [declared, {"googleSearch": {}}]}}
    table = target_of(convert(project, providers=[provider]))
    assert table["tools"] == [{"name": "find", "description": "", "parameters": {"type": "object"}}]
    assert table["params"] == {"tools": [{"googleSearch": {}}]}


def asking(*parts, key="content"):
    return [{"role": "user", key: [{"type": "text", "text": "Say {{q}}"}, *parts]}]


PICTURE = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}}


def test_an_image_in_a_prompt_reaches_the_model(project):
    chats = [
        asking(PICTURE),
        asking({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG}}),
        asking({"inline_data": {"mime_type": "image/png", "data": PNG}}, key="parts"),
    ]
    with fake_provider(lambda call: "hi") as server:
        provider = {"id": "openai:m", "config": {"apiBaseUrl": server.url}}
        conversion = convert(project, prompts=list(map(json.dumps, chats)), providers=[provider])
        assert not conversion.needs_attention
        write_files(conversion, project.root, force=False)
        assert project.run("run").code == 0
    assert len(server.calls) == 3
    for call in server.calls:
        [message] = call.body["messages"]
        assert PICTURE in message["content"] and {"type": "text", "text": "Say hi"} in message["content"]


@pytest.mark.parametrize(
    "chat",
    [
        asking({"type": "image_url", "image_url": {"url": "https://example.com/cat.png"}}),
        asking({"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}),
        asking({"type": "input_audio", "input_audio": {"data": "AAAA"}}),
        [*asking(), *asking(PICTURE)],
        [*asking(), {"role": "tool", "content": "7"}],
        {"contents": [{"role": "user", "parts": [{"text": "hi"}]}]},
    ],
)
def test_a_prompt_that_a_model_cannot_be_sent_is_listed_by_case(project, chat):
    conversion = convert(project, prompts=[json.dumps(chat)], providers=["openai:m"])
    assert [(found.effect, found.case) for found in conversion.differences] == [("not_carried", "greets")]
    assert "not_carried_over" in json.dumps(cases_of(conversion)[0]["checks"])
