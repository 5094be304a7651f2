"""Has a released goldgate write the fixtures: `python -m tests.released.write_fixtures CHECKOUT`.

Those in git were written by f7447c3. Never write them again with a later goldgate.

It needs nginx and `pip install time-machine`. The data is dated two years back, beyond every window of days,
so that the answers recorded about it do not change as it ages.
"""

import csv
import gzip
import json
import re
import shutil
import socket
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.released.doors import FIXTURES, HERE, Goldgate
from tests.released.matching import field_paths
from tests.released.scenario import (
    ASK_MODEL,
    HUB_READS,
    MODEL_PORT,
    READING,
    WORKING,
    models,
    old_database,
    open_shop,
    work,
)
from tests.released.surface import without_prose
from tests.support.fake_provider import Raw, fake_provider


def save(name, value):
    """One line for each entry of the top level."""
    path = FIXTURES / name
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [f"{compact(key)}:{compact(item)}" for key, item in value.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def write_surface(released):
    surface = released.surface()
    for name, part in surface.items():
        save(f"surface/{name}.json", part)
    options = re.findall(r"^  (--goldgate\S*)", released.python("-m", "pytest", "--help"), re.MULTILINE)
    save("surface/pytest.json", {"options": options})
    with released.hub(released.folder / "empty.db") as http:
        save("surface/openapi.json", without_prose(http.get("/api/v1/openapi.json").json()))


def copy_users_code(checkout):
    """With a suffix that keeps formatters off them."""
    (FIXTURES / "code").mkdir(exist_ok=True)
    for path in ("examples/verify/verifier.py", "examples/plugin/goldgate_shouting.py"):
        shutil.copyfile(checkout / path, FIXTURES / "code" / f"{Path(path).name}.txt")


def work_in(shop, server):
    """Returns the ids of what it made."""
    ids = {}

    def run(name, words, **options):
        before = set(shop.folder.glob(".goldgate/runs/*"))
        shop.run(f"run {words}", **options)
        (path,) = set(shop.folder.glob(".goldgate/runs/*")) - before
        ids[name] = path.stem
        return path

    run("repeated", "support.jsonl --revision v1")
    run("agent", "agent.yaml --revision v1")
    run("judged", "tone.jsonl --revision v1", code=None)
    label(shop)
    shop.run("calibrate")
    shop.run("promote")
    down = {"BOT_FAILS_ON": "order"}
    run("resumed", "support.jsonl --revision resumed", env=down, code=2)
    shop.run("run support.jsonl --revision resumed --resume")
    run("errored", "support.jsonl --revision errored", env=down, code=2)
    run("worse", "support.jsonl --revision worse", env={"BOT_FORGETS": "sku"}, code=1)
    # What a kill leaves of an append-only file: three results and part of a fourth.
    path = run("unfinished", "support.jsonl --revision unfinished")
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:4]) + lines[4][:50])
    for number in (1, 2):
        run(f"shard{number}", f"support.jsonl --revision sharded --shard {number}/2", code=None)
    run("model", ASK_MODEL.removeprefix("run "))
    shop.run("shadow support.jsonl --python bot:worse --revision v1", code=1)
    shop.run("benchmark")
    shop.run(f"arena sync --board text --base-url {server.root}")
    roll_out(shop, server)
    ids["replay"] = next(shop.folder.glob(".goldgate/replays/*")).stem
    return ids


def label(shop):
    """Synthetic labels, made by a rule: nobody read these answers. One disagrees with the judge."""
    shop.run("labels export --output sheet.csv")
    with open(shop.folder / "sheet.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    lines = ["key,label,note"]
    for row in rows:
        is_polite = "thanks" in row["answer"] and "parcel 0" not in row["answer"]
        lines.append(f"{row['key']},{'pass' if is_polite else 'fail'},synthetic test data")
    (shop.folder / "sheet.csv").write_text("\n".join(lines), encoding="utf-8")
    shop.run("labels import sheet.csv --by synthetic-test-data")


def roll_out(shop, blue):
    """Green answers, and fails its probe."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        listen = probe.getsockname()[1]
    with fake_provider(lambda call: Raw("No idea.")) as green:
        sides = f"--blue {blue.server_port} --green {green.server_port} --listen {listen}"
        try:
            shop.run(f"canary start {sides} --probe capitals.csv --revision v1", code=1)
        finally:
            shop.run("canary stop")


def keep(folder):
    kept = FIXTURES / "shop"
    for name in ("baselines", "calibrations", "evidence"):
        shutil.copytree(folder / name, kept / name)
    left_out = shutil.ignore_patterns(".gitignore", "nginx", "*.lock")
    shutil.copytree(folder / ".goldgate", kept / "state", ignore=left_out)
    # The one edit: a rollout names its probe by an absolute path.
    rollout = kept / "state/canary/rollout.json"
    rollout.write_text(rollout.read_text(encoding="utf-8").replace(f"{folder}/", ""), encoding="utf-8")


def fill_hub(shop):
    """Records what the client and the hub say to each other."""
    said, database = {}, shop.folder / "filled.db"
    with shop.hub(database) as http:

        def forward(call):
            reply = http.request(call.method, call.path, json=call.body)
            request = {"method": call.method, "path": call.path, "body": call.body}
            answer = reply.json() if reply.content else None
            exchanges.append(request | {"status": reply.status_code, "reply": answer})
            return Raw(reply.content, reply.status_code)

        steps = {"push": "push", "push again": "push", "gate": "gate --revision v1", "evidence": "evidence"}
        with fake_provider(forward) as proxy:
            for step, words in steps.items():
                exchanges = said[step] = []
                shop.run(f"{words} --hub {proxy.root}", env={"GOLDGATE_TOKEN": "the-proxy-has-its-own"})
        token = http.headers["authorization"].removeprefix("Bearer ")
        board = http.get("/api/v1/leaderboards").text
    save("hub/client.json", {f"{step} {n}": one for step in said for n, one in enumerate(said[step], 1)})
    shop.run("hub backup", FIXTURES / "hub/backup.jsonl.gz", "--database", database)
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (FIXTURES / "hub/hub.db.gz").write_bytes(gzip.compress(database.read_bytes(), mtime=0))
    return {"token": token, "board": re.search(r'"suite_hash":"(\w+)"', board)[1]}


def write_answers(scratch, checkout, ids, server):
    def new_shop():
        return open_shop(Path(tempfile.mkdtemp(dir=scratch)), checkout)

    read = {words: new_shop().json(words.format(**ids), code=code) for words, code in READING.items()}
    save("read.json", read)
    printed = {words: sorted(work(new_shop(), words, ids, server)) for words in WORKING}
    shop = new_shop()
    with shop.hub(old_database(shop.folder), ids["token"]) as http:
        replies = {path: http.get(path.format(**ids)).raise_for_status().json() for path in HUB_READS}
        pushed = shop.json(f"push --hub {http.base_url}", env={"GOLDGATE_TOKEN": ids["token"]})
    save("work.json", printed | {"push": sorted(field_paths(pushed))})
    save("hub/replies.json", replies)
    shop.run("import promptfoo other/promptfooconfig.yaml -o promptfoo")
    for path in (shop.folder / "promptfoo").rglob("*.*"):
        copy = FIXTURES / "code/promptfoo" / f"{path.relative_to(shop.folder / 'promptfoo')}.txt"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def in_the_past(folder, checkout):
    """An environment that sets Python's clock back."""
    import time_machine

    folder.mkdir()
    code = "import time, time_machine\ntime_machine.travel(time.time() - 730 * 86400).start()\n"
    (folder / "sitecustomize.py").write_text(code, encoding="utf-8")
    return {"PYTHONPATH": f"{checkout / 'src'}:{folder}:{Path(time_machine.__file__).parents[1]}"}


def main(checkout):
    shutil.rmtree(FIXTURES, ignore_errors=True)
    with tempfile.TemporaryDirectory() as temporary, models(MODEL_PORT) as server:
        scratch = Path(temporary)
        scratch.chmod(0o755)  # For nginx's workers.
        write_surface(Goldgate(scratch, checkout))
        copy_users_code(checkout)
        past = in_the_past(scratch / "clock", checkout)
        shop = Goldgate(shutil.copytree(HERE / "shop", scratch / "shop"), checkout, past | server.env)
        ids = work_in(shop, server)
        keep(shop.folder)
        ids |= fill_hub(shop)
        save("ids.json", ids)
        write_answers(scratch, checkout, ids, server)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
