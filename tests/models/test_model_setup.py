import pytest

from goldgate.errors import InputError
from goldgate.targets.credentials import MissingKeyError
from goldgate.targets.providers.presets import is_same_model
from goldgate.targets.variables import needed_variables
from tests.support.asking import ask, error_from, outcomes, request_of, target_of
from tests.support.fake_provider import KEY, Answer

LOCAL = "http://127.0.0.1:9"


@pytest.mark.parametrize(
    ("requested", "served"),
    [
        ("gpt-4o", "gpt-4o-2024-08-06"),
        ("gpt-4", "gpt-4-0613"),
        ("claude-3-5-haiku-latest", "claude-3-5-haiku-20241022"),
        ("claude-opus-4-0", "claude-opus-4-20250514"),
        ("models/gemini-2.0-flash", "gemini-2.0-flash-001"),
        ("mistral-large-latest", "mistral-large-2411"),
        ("llama3", "llama3:latest"),
        ("claude-haiku-4-5@20251001", "claude-haiku-4-5-20251001"),
        ("claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet-20241022"),
        ("qwen/qwen3:free", "Qwen/Qwen3"),
    ],
)
def test_a_dated_snapshot_is_the_same_model(requested, served):
    assert is_same_model(requested, served)


@pytest.mark.parametrize(
    ("requested", "served"),
    [
        ("gpt-4o", "gpt-4o-mini"),
        ("gpt-4o", "gpt-4o-mini-2024-07-18"),
        ("gpt-4", "gpt-4o"),
        ("gpt-4.1", "gpt-4-1"),
        ("claude-opus-4", "claude-opus-4-1-20250805"),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-08-06"),
        ("gpt-4o-2024-05-13", "gpt-4o"),
        ("llama3", "llama3-8192"),
        ("llama3:70b", "llama3:8b"),
    ],
)
def test_a_relative_is_another_model(requested, served):
    assert not is_same_model(requested, served)


def test_another_model_stops_the_run_unless_it_is_a_declared_alias(serve):
    serve(Answer("hi", model="cheap-2026-01-01"))
    error = error_from({"model": "openai:dear"})
    assert (error.error.category, error.stops_run, error.response.model) == (
        "schema",
        True,
        "cheap-2026-01-01",
    )
    assert ask({"model": "openai:dear", "aliases": ["cheap"]}).answer == "hi"


@pytest.mark.parametrize(
    ("table", "address"),
    [
        ({"model": "openai:m", "base_url": LOCAL}, "/v1/chat/completions"),
        ({"model": "openai:m", "base_url": f"{LOCAL}/v1/"}, "/v1/chat/completions"),
        ({"model": "openai:m", "base_url": f"{LOCAL}/gw?team=a"}, "/gw/chat/completions?team=a"),
        ({"model": "openai:m", "base_url": f"{LOCAL}/chat/completions"}, "/chat/completions"),
        ({"model": "anthropic:m", "base_url": f"{LOCAL}/gw"}, "/gw/v1/messages"),
        ({"model": "anthropic:m", "base_url": f"{LOCAL}/v1"}, "/v1/messages"),
        ({"model": "gemini:models/m", "base_url": f"{LOCAL}/v1"}, "/v1/models/m:generateContent"),
        ({"model": "azure:d", "base_url": LOCAL}, "/openai/v1/chat/completions"),
        (
            {"model": "azure:d", "base_url": LOCAL, "api_version": "2024-10-21"},
            "/openai/deployments/d/chat/completions?api-version=2024-10-21",
        ),
    ],
)
def test_a_base_url_is_taken_in_the_forms_that_people_write(table, address):
    assert str(target_of(table).address) == LOCAL + address


def test_ollama_takes_its_own_host_variable_and_tagged_names(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1")
    target = target_of({"model": "ollama:llama3:8b"})
    assert (str(target.address), target.info.name) == (
        "http://127.0.0.1:11434/v1/chat/completions",
        "ollama:llama3:8b",
    )


@pytest.mark.parametrize("provider", ["ollama", "vllm", "llamacpp", "openrouter", "azure", "groq", "xai"])
def test_openais_key_goes_to_no_other_provider(serve, provider):
    server = serve()
    assert ask({"model": f"{provider}:m", "base_url": server.root}).answer == "hello"
    assert KEY not in str(server.calls[0].headers)


def test_azure_sends_its_key_in_its_own_header(serve, monkeypatch):
    server = serve()
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.root)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key-0000\n")
    ask({"model": "azure:d"})
    assert server.calls[0].headers["api-key"] == "azure-key-0000"


@pytest.mark.parametrize(
    ("table", "variable"),
    [
        ({"model": "openai:m"}, "OPENAI_API_KEY"),
        ({"model": "together:m"}, "TOGETHER_API_KEY"),
        ({"model": "bedrock:m"}, "AWS_REGION"),
        ({"model": "vertex:m"}, "GOOGLE_CLOUD_PROJECT"),
        ({"model": "gemini:m"}, "GEMINI_API_KEY"),
        ({"model": "azure:d"}, "AZURE_OPENAI_ENDPOINT"),
        ({"model": "vllm:m", "api_key_env": "UNSET_KEY"}, "UNSET_KEY"),
        ({"model": "vllm:m", "headers": {"X-Team": "${UNSET_TEAM}"}}, "UNSET_TEAM"),
    ],
)
def test_a_missing_variable_is_named_before_any_call(table, variable):
    with pytest.raises(MissingKeyError, match=variable):
        target_of(table)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"model": "gpt-4o"}, "as in openai:gpt-4o"),
        ({"model": "openai:"}, "as in openai:NAME"),
        ({"model": "antropic:m"}, 'Did you mean "anthropic"'),
        ({"base_url": "localhost:8000"}, "is not a web address"),
        ({"base_url": "http://127.0.0.1:port"}, "is not a web address"),
        ({"region": "eu"}, "for bedrock and vertex only"),
        ({"model": "bedrock:m", "region": "US East (Ohio)"}, "is not a region"),
        ({"model": "openai:m", "cloud_auth": True}, "cloud_auth is for"),
        ({"alias": ["a"]}, 'Did you mean "aliases"'),
        ({"temperature": 0}, "belongs in params"),
        ({"api_key": "sk-typed-0000"}, "keys come from the environment"),
        ({"api_key_env": "sk-typed-0000"}, "keys come from the environment"),
        ({"params": {"stream": True}}, "cannot be in params"),
        ({"params": {"tools": "search"}}, "must be a list"),
        ({"prompt": "Answer {input}"}, "the same for every case"),
        ({"prompt_file": "absent.txt"}, "cannot be read"),
        ({"headers": {"X-A": "one\ntwo"}}, "HTTP does not allow"),
    ],
)
def test_a_faulty_table_is_refused_with_the_fix(change, advice):
    with pytest.raises(InputError, match=advice) as raised:
        target_of({"model": "vllm:m"} | change)
    assert "sk-typed" not in str(raised.value)


def test_a_case_is_substituted_once_and_arrives_unchanged(serve):
    serve()
    text = 'Why does my mail say {{ plan }}, {% oops, ${HOME} and \\1 "?'
    table = {"model": "openai:m", "prompt": "[{{ plan }}] {{input}} \\{{kept}} {a: {b: 1}}"}
    assert (
        ask(table, text, vars={"plan": "{{input}}"}).answer == "[{{input}}] " + text + " {{kept}} {a: {b: 1}}"
    )


def test_an_object_input_supplies_variables(serve):
    serve()
    table = {"model": "openai:m", "prompt": "{{city}} {{input.sizes.1}} {{sizes}} {{open}}"}
    assert ask(table, {"city": "Bonn", "sizes": [1, 0], "open": False}).answer == "Bonn 0 [1, 0] false"


@pytest.mark.parametrize(
    ("table", "user_input", "advice"),
    [
        ({"prompt": "{{plann}}"}, "hi", 'Did you mean "plan"'),
        ({"prompt": "{{input}}"}, None, "uses {{input}}"),
        ({}, None, "give the target a prompt template"),
    ],
)
def test_a_missing_variable_costs_its_case_and_no_call(serve, table, user_input, advice):
    server = serve()
    error = error_from({"model": "openai:m", **table}, user_input, vars={"plan": "team"})
    assert advice in error.error.message
    assert (error.stops_run, server.calls) == (False, [])


def test_an_input_that_is_a_list_of_messages_is_sent_as_one(serve):
    server = serve()
    roles = ("system", "user", "assistant", "user")
    messages = [{"role": role, "content": f"text {n}"} for n, role in enumerate(roles)]
    ask({"model": "openai:m"}, messages)
    assert server.calls[0].body["messages"] == messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_prompt_file_reads_the_same_however_it_was_saved(serve, tmp_path, encoding):
    serve()
    (tmp_path / "prompt.txt").write_bytes("Größe?\r\n{{input}}\r\n".encode(encoding))
    target = target_of({"model": "openai:m", "prompt_file": "prompt.txt"}, root=tmp_path)
    assert outcomes(target, request_of("M"))[0].answer == "Größe?\nM"


def test_the_cache_key_covers_all_that_could_change_the_answer_but_no_secret(serve, monkeypatch):
    serve()
    table = {"model": "openai:m", "prompt": "{{plan}}", "headers": {"X-Tenant": "${TENANT}"}}

    def key(change=None, plan="basic", tenant="tenant-north", seed=None):
        monkeypatch.setenv("TENANT", tenant)
        return str(target_of(table | (change or {})).cache_key(request_of(vars={"plan": plan}, seed=seed)))

    changes = [
        {"model": "openai:n"},
        {"base_url": LOCAL},
        {"aliases": ["x"]},
        {"system": "s"},
        {"params": {"n": 1}},
    ]
    keys = [key(), key(plan="team"), key(tenant="tenant-south"), key(seed=1), *map(key, changes)]
    assert len(set(keys)) == len(keys)
    assert key() == keys[0]
    assert KEY not in keys[0]
    assert "tenant-north" not in keys[0]


def test_a_login_in_the_base_url_is_sent_but_not_recorded(serve):
    server = serve()
    table = {
        "model": "openai:m",
        "base_url": server.url.replace("://", "://ann:pass-0000-word@") + "?key=query-0000",
    }
    ask(table)
    assert server.calls[0].headers["Authorization"] == "Basic YW5uOnBhc3MtMDAwMC13b3Jk"
    assert "0000" not in str(target_of(table).info).replace(server.root, "")


def test_mistral_gets_only_parameters_that_it_knows(serve):
    server = serve()
    ask({"model": "mistral:m", "base_url": server.url, "stream": True}, seed=7)
    assert server.calls[0].body.keys() == {"model", "messages", "stream", "random_seed"}


@pytest.mark.parametrize(
    ("words", "tokens", "is_cut"),
    [(9000, 2050, True), (3500, 4096, True), (3500, 4500, False), (5, 3, False)],
)
def test_a_prompt_that_ollama_cut_is_an_error(serve, words, tokens, is_cut):
    target = target_of({"model": "ollama:m", "base_url": serve(Answer("ok", input_tokens=tokens)).url})
    [outcome] = outcomes(target, request_of("word " * words))
    assert ("OLLAMA_CONTEXT_LENGTH" in str(outcome)) is is_cut


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ({"model": "groq:m"}, "GROQ_API_KEY"),
        ({"model": "jev:jev-latest"}, "TYPESAFE_API_KEY"),
        ({"model": "azure:d"}, "AZURE_OPENAI_API_KEY AZURE_OPENAI_ENDPOINT"),
        ({"model": "azure:d", "api_key_env": "OWN"}, "OWN AZURE_OPENAI_ENDPOINT"),
        ({"model": "azure:d", "base_url": "${WHERE}", "cloud_auth": True}, "WHERE"),
        (
            {"model": "bedrock:m"},
            "AWS_BEARER_TOKEN_BEDROCK AWS_REGION AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN",
        ),
        ({"model": "bedrock:m", "cloud_auth": False}, "AWS_BEARER_TOKEN_BEDROCK AWS_REGION"),
        ({"model": "vertex:claude-x", "region": "eu"}, "GOOGLE_CLOUD_PROJECT"),
        ({"url": LOCAL, "headers": {"Authorization": "Bearer ${APP_KEY}"}}, "APP_KEY"),
        ({"python": "bot:answer"}, ""),
    ],
)
def test_a_table_says_which_variables_it_needs(table, names):
    assert needed_variables(table) == names.split()
