"""How close a whole `goldgate run` comes to the time that a model server's delay alone would take.

2,000 cases, 64 at once, against a loopback server that answers after 50 ms: 1.56 s at best. A bare aiohttp
client runs beside it, to show how much of the gap is Python's start-up and the machine. Exits 1 above 1.6x.
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from aiohttp import web

CASES = 2000
CONCURRENCY = 64
DELAY_S = 0.05
IDEAL_S = CASES / CONCURRENCY * DELAY_S
LIMIT = 1.6

BARE_CLIENT = f"""
import asyncio, sys, aiohttp

async def main():
    numbers = iter(range({CASES}))
    async def work(session):
        for number in numbers:
            body = dict(model="bench", messages=[dict(role="user", content=str(number))])
            async with session.post(sys.argv[1] + "/chat/completions", json=body) as reply:
                await reply.json()
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(work(session) for _ in range({CONCURRENCY})))

asyncio.run(main())
"""


async def echo(request: web.Request) -> web.Response:
    body = await request.json()
    await asyncio.sleep(DELAY_S)
    message = {"role": "assistant", "content": body["messages"][-1]["content"]}
    return web.json_response(
        {
            "model": body["model"],
            "choices": [{"message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 5},
        }
    )


def timed(command: list[str], folder: str) -> tuple[float, float]:
    """Wall and CPU seconds. A case with a wrong or missing answer makes goldgate, and so this, fail."""
    started, before = perf_counter(), os.times()
    environment = os.environ | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1", "OPENAI_API_KEY": "none"}
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    wall_s, after = perf_counter() - started, os.times()
    return wall_s, after.children_user + after.children_system - before.children_user - before.children_system


async def measure(folder: str, rounds: int) -> dict[str, list[tuple[float, float]]]:
    app = web.Application()
    app.router.add_post("/v1/chat/completions", echo)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    run = [sys.executable, "-m", "goldgate", "run", "suite.jsonl", "--base-url", url]
    run += ["--concurrency", str(CONCURRENCY), "--model"]
    commands = {
        "bare aiohttp client": [sys.executable, "-c", BARE_CLIENT, url],
        "goldgate": [*run, "openai:bench"],
        "goldgate, priced model": [*run, "openai:gpt-4o-mini"],
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    try:
        for _ in range(rounds):
            for name, command in commands.items():
                times[name].append(await asyncio.to_thread(timed, command, folder))
    finally:
        await runner.cleanup()
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        cases = ({"id": f"c{n}", "input": f"item {n}", "expected": f"item {n}"} for n in range(CASES))
        Path(folder, "suite.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        times = asyncio.run(measure(folder, rounds))
    print(f"{CASES:,} cases, {CONCURRENCY} at once; ideal {IDEAL_S:.2f} s; median of {rounds}")
    ratios = {}
    for name, samples in times.items():
        wall_s, cpu_s = map(statistics.median, zip(*samples, strict=True))
        ratios[name] = wall_s / IDEAL_S
        print(f"{name:<24}{wall_s:6.2f} s{ratios[name]:7.2f}x ideal{cpu_s:7.2f} s of CPU")
    return int(ratios["goldgate"] > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
