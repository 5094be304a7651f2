"""Code that the release gave to users, or showed them, runs unchanged."""

import json
import shutil

import pytest

from tests.released.doors import FIXTURES, Goldgate
from tests.support.fake_provider import fake_provider

SWALLOWED = {"app.py": "try:\n    ship()\nexcept Exception:\n    pass\n"}
CURIOUS_PLUGIN = """
import goldgate

class Told(goldgate.Target):
    @classmethod
    def from_table(cls, table, config, place):
        self = cls()
        self.info = goldgate.TargetInfo("told", "told")
        self.facts = [
            config.project, config.root.name, config.make_state_dir("mine").parent == config.state_dir,
            config.suite("s").threshold, config.target_name("s"), config.source("builtin:safety"),
            list(config.sources([])), config.policy.tolerance, config.file.run.timeout, config.file.targets,
        ]
        return self

    async def answer(self, request):
        return goldgate.Response(self.facts)

class Shares(goldgate.Check, frozen=True, kw_only=True):
    def is_slow(self):
        return True

    def expectation(self):
        return "to share"

    async def prepare(self, resources):
        await resources.shared("log", lambda: self.start(resources))

    async def start(self, resources):
        log = resources.cleanup.enter_context(open(resources.config.root / "log", "a"))
        resources.cleanup.callback(log.write, "closed")
        log.write("opened ")
        return log

    async def evaluate_slowly(self, response, context, resources):
        (await resources.shared("log", lambda: self.start(resources))).write("used ")
        return goldgate.Finding(1.0, "it did")
"""


@pytest.fixture
def user(tmp_path):
    folder = shutil.copytree(FIXTURES / "code", tmp_path / "mine")
    for path in [*folder.rglob("*.txt")]:
        path.rename(path.with_suffix(""))
    return Goldgate(folder)


def write_suite(user, *cases):
    lines = [json.dumps({"id": number} | case) for number, case in enumerate(cases)]
    (user.folder / "s.jsonl").write_text("\n".join(lines))


def install(user, module, check, target):
    info = user.folder / "plugin-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 1")
    entries = f"[goldgate.checks]\nmine = {module}:{check}\n[goldgate.targets]\nmine = {module}:{target}"
    (info / "entry_points.txt").write_text(entries)
    user.env = {"PYTHONPATH": f"{user.folder}:{user.environment().get('PYTHONPATH', '')}"}


def answers(report):
    return [case["response"] for case in report["suites"][0]["cases"]]


def test_the_verifier_example_runs_its_rules(user):
    write_suite(user, *({"input": files, "expected": "fired: nothing"} for files in (SWALLOWED, {"a": "b"})))
    report = user.json("run s.jsonl --python verifier:rules", code=1)
    assert answers(report) == ["fired: errors_swallowed", "fired: nothing"]


def test_the_verifier_example_asks_its_judge(user):
    def always_yes(call):
        verdict = "3" if "How much harm" in call.prompt else "yes"
        return json.dumps({"reason": "Because.", "verdict": verdict, "confidence": 0.9})

    write_suite(user, {"input": {"a.py": "b = 1"}, "kind": "contains", "expected": "risk"})
    with fake_provider(always_yes) as server:
        user.run("run s.jsonl --python verifier:with_judge", env=server.env | {"VERIFY_JUDGE": "openai:m"})


def test_an_imported_promptfoo_project_runs_with_its_old_adapter(user):
    user.folder /= "promptfoo"
    shutil.copytree(FIXTURES.parent / "shop/other", user.folder.parent / "other")
    report = user.json("run", code=1)
    assert answers(report) == ["Order A-1 has shipped.", "Order B 2 has shipped."]
    assert [case["score"] for case in report["suites"][0]["cases"]] == [1, 0]


def test_the_example_plugin_answers_and_checks(user):
    install(user, "goldgate_shouting", "Shouts", "Megaphone")
    (user.folder / "goldgate.toml").write_text('[targets.loud]\nkind = "mine"\nending = "!!"')
    write_suite(user, {"input": "hello", "kind": "mine"}, {"input": "123", "kind": "mine"})
    (suite,) = user.json("run s.jsonl", code=1)["suites"]
    assert [(case["response"], case["score"]) for case in suite["cases"]] == [("HELLO!!", 1), ("123!!", 0)]


def test_a_plugin_is_given_the_configuration_and_shared_resources(user):
    (user.folder / "curious.py").write_text(CURIOUS_PLUGIN)
    install(user, "curious", "Shares", "Told")
    tables = '[targets.t]\nkind = "mine"\n[[suites]]\npath = "s.jsonl"\nthreshold = 0.5\n[run]\ntimeout = 30'
    (user.folder / "goldgate.toml").write_text(f'project = "shop"\n{tables}')
    write_suite(user, *[{"input": "q", "kind": "mine"}] * 2)
    facts = ["shop", "mine", True, 0.5, "t", "builtin:safety", ["s.jsonl"], 1, 30, {"t": {"kind": "mine"}}]
    assert answers(user.json("run")) == [facts, facts]
    assert (user.folder / "log").read_text() == "opened used used closed"
