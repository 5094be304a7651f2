"""Asks the model at OPENAI_BASE_URL every case, with Inspect's default limits and retries."""

import json
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

cases = map(json.loads, Path("cases.jsonl").read_text(encoding="utf-8").splitlines())
samples = [Sample(case["input"], target=case["expected"], id=case["id"]) for case in cases]
inspect_ai.eval(
    inspect_ai.Task(dataset=samples, scorer=includes()),
    model="openai/m",
    model_args={"responses_api": False},
    display="none",
    log_dir="logs",
    fail_on_error=False,
)
