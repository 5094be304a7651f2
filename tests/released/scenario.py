"""The shop: a small project that the release worked on, and the questions put to it then and now."""

import gzip
import json
import shutil

from tests.released.doors import FIXTURES, HERE, Goldgate
from tests.released.matching import field_paths
from tests.support.fake_provider import Raw, fake_provider

API = "/api/v1/projects/shop"
# The cache's keys hold the model's address, so this port is part of the fixture.
MODEL_PORT = 28471
ASK_MODEL = "run capitals.csv --model openai:small-1 --cache --threshold 0.5 --project atlas --revision v1"

# Commands with their exit codes. A word in braces is a run's id. These only read, so their values are pinned.
READING = {
    "runs": 0,
    "show {repeated} --all": 0,
    "show {agent} --all": 0,
    "show {judged} --all": 0,
    "show {resumed} --all": 0,
    "show {errored} --all": 0,
    "show {unfinished} --all": 0,
    "gate --revision v1": 0,
    "gate --revision worse": 1,
    "gate --revision unfinished": 2,
    "canary status": 0,
    "suites manifest support.jsonl agent.yaml tone.jsonl capitals.csv other/kinds.jsonl": 0,
    "calibrate": 0,
}
# Of these, the fields are pinned.
WORKING = {
    "compare {repeated} {worse}": 0,
    "shadow support.jsonl --python bot:worse": 1,
    "load support.jsonl --mode burst": 0,
    "audit capitals.csv": None,
    "benchmark": 0,
    "record support.jsonl -o recorded.jsonl": 0,
    "validate": 0,
    "suites list": 0,
    "suites export capitals.csv": 0,
    "promote --run {resumed}": 0,
    "labels export {judged} --by second-synthetic-labeller --limit 2": 0,
    "verify other/change.diff": None,
    "verify --list-questions": 0,
    "doctor --model openai:small-1": None,
    "import promptfoo other/promptfooconfig.yaml -o imported": 0,
    "import openai-evals other/samples.jsonl --grading includes -o imported": 0,
    "import junit other/junit.xml": 1,
    "publish site": 0,
    "evidence": None,
    "arena sync --board text --base-url {server}": 0,
    "labels import other/sheet.csv --by second-synthetic-labeller --source model": 0,
    "init --python bot:answer": 0,
    "token list --database hub.db": 0,
    "hub backup copy.gz --database hub.db": 0,
    "hub project shop --public --database hub.db": 0,
    "hub prune --keep-days 30 --dry-run --database hub.db": 0,
}

HUB_READS = [
    "/api/v1/projects",
    "/api/v1/evidence",
    "/api/v1/leaderboards",
    API,
    *(f"{API}/{part}" for part in ("runs", "promotions", "baselines", "failures", "labels", "calibrations")),
    *(f"{API}/{part}" for part in ("replays", "replays/{replay}", "canary/transitions", "gate/checks")),
    *(f"{API}/runs/{{{run}}}/results" for run in ("agent", "resumed", "errored", "unfinished")),
    *(f"{API}/leaderboards/{{board}}{part}" for part in ("", "/manifest", "/runs")),
    f"{API}/runs/{{judged}}/results?limit=2",
    f"{API}/runs/{{resumed}}",
    f"{API}/comparison?run={{repeated}}&run={{worse}}",
    f"{API}/gate/runs?revision=v1",
    f"{API}/gate?revision=v1",
    f"{API}/gate?revision=worse",
]


def open_shop(folder, checkout=None):
    """A copy of the shop as the release left it."""
    shutil.copytree(HERE / "shop", folder, dirs_exist_ok=True)
    shutil.copytree(FIXTURES / "shop", folder, dirs_exist_ok=True)
    (folder / "state").rename(folder / ".goldgate")  # Under its own name, git would ignore it.
    return Goldgate(folder, checkout)


def work(shop, words, ids, server):
    """The fields that one of WORKING prints."""
    old_database(shop.folder)
    return field_paths(
        shop.json(words.format(**ids, server=server.root), code=WORKING[words], env=server.env)
    )


def old_database(folder):
    path = folder / "hub.db"
    path.write_bytes(gzip.decompress((FIXTURES / "hub/hub.db.gz").read_bytes()))
    return path


def _model(call):
    if call.method == "GET":
        row = {"model_name": "Model 1", "rank": 1, "leaderboard_publish_date": "2024-12-20"}
        row |= {"organization": "Example", "license": "MIT", "category": "overall", "vote_count": 12345}
        row |= {"rating": 1500.5, "rating_lower": 1495.0, "rating_upper": 1506.0, "variance": 7.5}
        rows = [{"row_idx": 0, "row": row, "truncated_cells": []}]
        return Raw({"features": [], "rows": rows, "num_rows_total": 1, "partial": False})
    if "messages" not in call.body:
        return Raw("", 404)
    if call.model != "judge-1":
        return "Paris"
    verdict = "no" if "Stop asking" in call.prompt else "yes"
    return json.dumps({"reason": "Scripted.", "verdict": verdict, "confidence": 0.9})


def models(port=0):
    """A scripted model, a scripted judge and Arena's data, on one loopback server."""
    return fake_provider(_model, port=port)
