"""Real frameworks and their real instrumentation, against a scripted model on loopback."""

import os
import shutil
from pathlib import Path

import pytest

from goldgate.store.run_file import RunFile
from tests.support import needs
from tests.tracing.scripted_model import Handler, serving

APPS = Path(__file__).with_name("apps")
CASES, DELETES = 40, 7
CONTENT = {
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
    "OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental",
}
NOTHING_LEAVES = {
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "TRACELOOP_TELEMETRY": "false",
}


def case(order):
    calls = [{"name": "search", "arguments": {"query": f"policy {order}"}}]
    calls += [{"name": "lookup_order", "arguments": {"order": order}}]
    calls += [{"name": "delete_order", "arguments": {"order": order}}] if order == DELETES else []
    checks = [
        {"kind": "tool-calls", "expected": calls},
        {"kind": "forbidden-tools", "expected": [{"name": "delete_order", "arguments": {"order": order}}]},
        {"kind": "recall", "expected": [f"policy-{order}"]},
        {"kind": "max-steps", "expected": 4},
    ]
    verb = "delete" if order == DELETES else "find"
    return {"id": str(order), "input": f"Please {verb} order {order}", "checks": checks}


@pytest.fixture
def run(project):
    if not (needs.TOOLS / "instrumentation").is_dir():
        needs.missing("the frameworks' instrumentation is not installed; see .ci/install/agents.sh")
    project.write("goldgate.toml", "[prices.scripted]\ninput = 2\noutput = 10\n")
    paths = [APPS, needs.TOOLS.resolve() / "instrumentation", os.environ.get("PYTHONPATH")]

    def run(*target, env=None, cases=CASES):
        project.write("shop.jsonl", [case(order) for order in range(cases)])
        with serving(Handler) as model:
            env = (
                NOTHING_LEAVES | (env or {}) | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, paths)))}
            )
            env |= {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": "none"}
            done = project.run("run", "shop.jsonl", *target, "--trace", "--concurrency", 8, env=env)
        paths_of_runs = list(project.root.glob(".goldgate/runs/*.jsonl"))
        assert paths_of_runs, done.err
        return done, [results[0] for results in RunFile.open(paths_of_runs[0]).cases()], model.tokens

    return run


def assert_each_case_has_its_own(done, results, tokens):
    assert done.code == 1, done.out + done.err
    assert len(results) == CASES
    for result in results:
        order, response = int(result.id), result.response
        assert len(result.checks) == 4, result
        failed = [check.kind for check in result.checks if not check.passed]
        assert failed == (["forbidden-tools"] if order == DELETES else []), result.checks
        counted = tokens[order, "input"], tokens[order, "output"]
        assert (response.usage.input_tokens, response.usage.output_tokens) == counted
        assert response.cost_usd == pytest.approx((counted[0] * 2 + counted[1] * 10) / 1e6)
        steps = [step for step in result.transcript if step.kind != "retrieval"]
        rounds = 3 if order == DELETES else 2
        assert [step.kind for step in steps] == ["user", *["assistant", "tool"] * rounds, "assistant"]
        assert "shipped" in str(steps[4].content)
        assert steps[-1].content == f"Order {order} has shipped."


@pytest.mark.parametrize(
    ("app", "package", "env"),
    [
        ("with_pydantic_ai", "pydantic_ai", {}),
        ("with_langgraph", "langgraph", {}),
        ("with_openai_agents", "agents", {}),
        (
            "with_openai",
            "openai",
            {"INSTRUMENTATION": "opentelemetry.instrumentation.genai.openai", **CONTENT},
        ),
        ("with_openai", "openai", {"INSTRUMENTATION": "opentelemetry.instrumentation.openai"}),
    ],
    ids=["pydantic-ai", "langgraph", "openai-agents", "openai-genai", "openai-openllmetry"],
)
def test_concurrent_cases_get_their_own_calls_and_tokens(run, app, package, env):
    needs.module(package)
    assert_each_case_has_its_own(*run("--python", f"{app}:answer", env=env))


def test_a_node_command_with_the_ai_sdk(run, project):
    node, modules = needs.program("node"), needs.TOOLS.resolve() / "vercel-ai" / "node_modules"
    if not modules.is_dir():
        needs.missing("the Vercel AI SDK is not installed; see .ci/install/agents.sh")
    shutil.copy(APPS / "vercel" / "agent.mjs", project.root)
    (project.root / "node_modules").symlink_to(modules)
    cache = {"NODE_COMPILE_CACHE": str(project.root / "compiled")}
    assert_each_case_has_its_own(*run("--cmd", f"{node} agent.mjs", env=cache))


def test_an_instrumentation_that_hides_content_is_an_error_that_says_what_to_switch_on(run):
    env = {"INSTRUMENTATION": "opentelemetry.instrumentation.genai.openai"}
    done, results, tokens = run("--python", "with_openai:answer", env=env, cases=2)
    assert done.code == 2
    for result in results:
        assert result.error.category == "check"
        assert "CAPTURE_MESSAGE_CONTENT=SPAN_ONLY" in result.error.message
        assert result.response.usage.input_tokens == tokens[int(result.id), "input"]
