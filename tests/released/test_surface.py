"""Every name that the release offered is still there. Additions pass; removals do not."""

from copy import deepcopy

import pytest

from tests.released.doors import Goldgate, fixture
from tests.released.scenario import models
from tests.released.surface import SCHEMAS, breaks, fields, routes


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    return Goldgate(tmp_path_factory.mktemp("surface")).surface()


def test_every_command_argument_and_flag_remains(today):
    assert breaks(fixture("surface/commands.json"), today["commands"]) == []


def test_every_python_name_keeps_its_parameters_and_their_order(today):
    assert breaks(fixture("surface/python.json"), today["python"]) == []


@pytest.mark.parametrize("subject", SCHEMAS)
def test_every_key_of_a_case_the_configuration_and_the_report_remains(today, subject):
    then, now = fixture("surface/schemas.json")[subject], today["schemas"][subject]
    is_input = subject != "report"
    assert breaks(fields(then, subject, is_input), fields(now, subject, is_input)) == []


def test_every_route_keeps_its_request_and_reply_fields(tmp_path):
    with Goldgate(tmp_path).hub(tmp_path / "hub.db") as http:
        now = http.get("/api/v1/openapi.json").json()
    assert breaks(routes(fixture("surface/openapi.json")), routes(now)) == []


def test_every_pytest_option_remains(tmp_path):
    words = Goldgate(tmp_path).python("-m", "pytest", "--help").split()
    options = fixture("surface/pytest.json")["options"]
    assert len(options) == 8
    assert {word.partition("=")[0] for word in options} <= {word.partition("=")[0] for word in words}


@pytest.mark.parametrize(
    ("part", "name", "traits", "complaint"),
    [
        ("commands", "goldgate run > --shard", None, "is gone"),
        ("commands", "goldgate gate > --strict", ["takes 1 value"], "lost: is a switch"),
        ("commands", "goldgate gate > --reason", ["required"], "is now required"),
        ("python", "Usage > input_tokens", ["by name", "position 1", "default None"], "lost: position 0"),
        ("python", "run > threshold", None, "is gone"),
        ("python", "config.make_state_dir", None, "is gone"),
    ],
)
def test_a_break_is_seen_and_an_addition_is_not(part, name, traits, complaint):
    then = fixture(f"surface/{part}.json")
    now = then | {"new": [], "new > argument": ["required"], name: traits}
    assert breaks(then, {key: one for key, one in now.items() if one is not None}) == [f"{name} {complaint}"]


def test_a_break_deep_in_a_schema_is_seen():
    then = fixture("surface/openapi.json")
    now = deepcopy(then)
    shapes = now["components"]["schemas"]
    del shapes["Refusal"]["properties"]["detail"]
    shapes["Transition"]["properties"]["kind"]["enum"].remove("paused")
    shapes["Transition"]["required"].append("revision")
    found = breaks(routes(then), routes(now))
    route = "POST /api/v1/projects/{project}/canary/transitions"
    assert f"{route} > 400 > detail is gone" in found
    assert f"{route} > body > transitions > * > kind lost: may be 'paused'" in found
    assert f"{route} > body > transitions > * > revision is now required" in found


UNTYPED_TABLES = """
[targets.cmd]
cmd = ["echo", '{"answer": "Paris"}']
output = "record"
[targets.recorded]
answers = "answers.jsonl"
[judges.default]
model = "openai:judge-1"
base_url = "URL"
api_key_env = "OPENAI_API_KEY"
params = { temperature = 0 }
timeout = 30
retries = 0
[judges.typed]
model = "jev:jev-latest"
base_url = "URL"
api_key_env = "OPENAI_API_KEY"
timeout = 30
retries = 0
[hub]
url = "URL"
"""


def test_the_keys_that_the_configurations_schema_leaves_open_remain(shop):
    (shop.folder / "answers.jsonl").write_text('{"id": "fr", "answer": "Paris"}')
    case = '{"id": "fr", "input": "q", "kind": "judge", "expected": "Polite.", "judge": "typed"}'
    (shop.folder / "typed.jsonl").write_text(case)
    with models() as server:
        shop.env = server.env
        (shop.folder / "goldgate.toml").write_text(UNTYPED_TABLES.replace("URL", server.root))
        for target in ("cmd", "recorded"):
            assert shop.json(f"run capitals.csv --id fr --target {target}")["suites"][0]["score"] == 1
        # An unknown key would end each of these with exit code 3, before any call.
        for words in ("run tone.jsonl --id p0 --target cmd", "run typed.jsonl --target cmd", "push"):
            server.calls.clear()
            shop.run(words, code=None)
            assert server.calls, words
