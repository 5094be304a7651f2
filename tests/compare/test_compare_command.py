import json

import pytest

from tests.support.fake_provider import fake_provider
from tests.support.llama import llama_server

BOTH = ("compare", "support.jsonl", "--python", "bot:old", "--python", "bot:new")


def run_files(project):
    return sorted((project.root / ".goldgate/runs").iterdir(), key=lambda path: path.stat().st_mtime_ns)


def test_targets_are_run_compared_and_kept_from_the_gate(shop):
    done = shop.run(*BOTH, "--format", "json")
    (difference,) = done.json["differences"]
    assert (done.code, done.json["ranked"]) == (0, True)
    assert [difference[kind] for kind in ("broken", "fixed", "changed")] == [
        ["refund"],
        ["sku"],
        ["hours", "order"],
    ]
    assert [run["cost_usd_per_1000"] for run in done.json["runs"]] == [2, 0.5]
    assert [run["latency_ms"]["n"] for run in done.json["runs"]] == [5, 5]
    assert len(run_files(shop)) == 2
    assert shop.run("gate").code == 2


def test_a_mistyped_case_is_refused_before_any_call(shop):
    refused = shop.run(*BOTH, "--case", "hour")
    assert (refused.code, 'no case "hour"' in refused.err) == (3, True)
    assert not (shop.root / ".goldgate").exists()


def test_every_format_shows_the_diff_and_keeps_answers_as_text(shop):
    done = shop.run(*BOTH, "--report", "out.html", "--report", "out.md")
    html, markdown = ((shop.root / name).read_text() for name in ("out.html", "out.md"))
    for report in (done.out, markdown):
        assert "We [-close -]{+shut +}at five." in report
        assert "items[0].id: " in report
    assert "Score against cost" in done.out
    assert "<del>close </del>" in html
    assert "<b>Support" not in html
    assert "\x1b" not in done.out + html + markdown


def test_runs_are_named_by_id_or_file_and_the_first_is_the_reference(shop):
    shop.run(*BOTH)
    old, new = run_files(shop)
    moved = new.rename(shop.root / "from-ci.jsonl")
    report = shop.run("compare", moved, old.stem, "--format", "json", "--case", "hours").json
    assert report["differences"][0]["broken"] == ["sku"]
    assert [case["id"] for group in report["groups"] for case in group["cases"]] == ["hours"]
    assert "named twice" in shop.run("compare", old, old.stem).err
    assert 'a case "hour"' in shop.run("compare", moved, old, "--case", "hour").err


def test_targets_of_different_kinds_keep_the_order_in_which_they_were_typed(shop):
    shop.write(
        "said.jsonl", [{"id": name, "answer": "hello"} for name in ("refund", "sku", "hours", "hi", "order")]
    )
    targets = ("--python", "bot:new", "--answers", "said.jsonl", "--python=bot:old")
    runs = shop.run("compare", "support.jsonl", *targets, "--format", "json").json["runs"]
    assert [(run["target"], run["rank"]) for run in runs] == [
        ("bot:new", 1),
        ("recorded answers", 3),
        ("bot:old", 1),
    ]
    assert (runs[1]["variant"], runs[1]["cost_usd"]) == ("--answers said.jsonl", None)


def test_unlike_coverage_exits_2_and_still_shows_the_common_cases(shop):
    done = shop.run("compare", "support.jsonl", "--python", "bot:new", "--python", "bot:crashing")
    assert done.code == 2
    assert done.out.startswith("NOT RANKED: A and B have unlike coverage")
    assert "4 cases" in done.out
    assert "ZeroDivisionError" in done.out
    assert "Rank " not in done.out


def test_an_edited_suite_exits_2_and_names_the_edit(shop):
    shop.run("run", "support.jsonl", "--python", "bot:old")
    shop.write("support.jsonl", (shop.root / "support.jsonl").read_text().replace("AB-", "idea"))
    shop.run("run", "support.jsonl", "--python", "bot:old")
    done = shop.run("compare", *run_files(shop), "--format", "json")
    assert done.code == 2
    assert "different suite versions" in done.json["cause"]
    assert "edited: sku" in done.json["cause"]
    assert done.json["differences"][0]["edited"] == done.json["differences"][0]["fixed"] == ["sku"]


def test_every_model_is_tried_with_every_prompt(project):
    project.write("s.jsonl", [{"id": "c", "input": "hi", "kind": "contains", "expected": "terse"}])
    with fake_provider(lambda call: json.dumps(call.body["messages"])) as provider:
        models = ("--model", "openai:one", "--model", "openai:two", "--base-url", provider.url)
        done = project.run(
            "compare", "s.jsonl", *models, "--system", "warm", "--system", "terse", "--format", "json"
        )
    assert [(run["target"], run["variant"], run["score"]) for run in done.json["runs"]] == [
        ("openai:one", "--system warm", 0),
        ("openai:one", "--system terse", 1),
        ("openai:two", "--system warm", 0),
        ("openai:two", "--system terse", 1),
    ]


def test_two_prompts_of_a_real_model(project):
    project.write("s.jsonl", [{"id": "c", "input": "France", "kind": "contains", "expected": "Paris"}])
    prompts = ("--prompt", "Name a cheese from {{input}}.", "--prompt", "What is the capital of {{input}}?")
    with llama_server() as llama:
        model = ("--model", f"openai:{llama.model}", "--base-url", llama.url)
        settings = ("--param", "max_tokens=200", "--param", "temperature=0", "--format", "json")
        done = project.run("compare", "s.jsonl", *model, *prompts, *settings, env=llama.env)
    assert done.json["runs"][1]["score"] == 1
    assert done.json["groups"][0]["cases"][0]["cells"][1]["text_diff"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("support.jsonl",), "two or more"),
        (("support.jsonl", "--python", "bot:old"), "two or more"),
        (("one", "two", "--python", "bot:old"), "two or more"),
        (("one", "two", "--repeats", "2"), "--repeats goes with a suite"),
        (("one", "two"), "No run has the id"),
        ((*BOTH[1:], "--system", "x"), "--system goes with --model"),
        (("support.jsonl", "--answers", "-", "--answers", "-"), "only once"),
        (("support.jsonl", "--python", "bot:old", "--target", "nope"), "nope"),
    ],
)
def test_bad_usage_exits_3_before_any_call(shop, arguments, complaint):
    done = shop.run("compare", *arguments)
    assert done.code == 3
    assert complaint in done.err
    assert not (shop.root / ".goldgate/runs").exists()
