"""What --trace adds to a case whose function makes ten spans. Exits 1 at 5 ms or more.

Whole `goldgate run` commands are timed at two sizes, with and without the flag, so that the cost of a case
and that of starting stand apart. Without the flag no SDK is set up, so making the spans counts as ours.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

FEW, MANY = 10, 2010
LIMIT_MS = 5.0

AGENT = """
import json
from opentelemetry import trace

tracer = trace.get_tracer("agent")
RESULT = json.dumps({"state": "shipped", "note": "The parcel left the depot. " * 8})

def answer(question):
    messages = [{"role": "user", "parts": [{"type": "text", "content": question}]}]
    with tracer.start_as_current_span("agent", attributes={"gen_ai.operation.name": "invoke_agent"}):
        for step in range(5):
            call = {"type": "tool_call", "id": str(step), "name": "lookup", "arguments": {"step": step}}
            part = call if step < 4 else {"type": "text", "content": "done"}
            reply = {"role": "assistant", "parts": [part]}
            tracer.start_span("chat", attributes={
                "gen_ai.operation.name": "chat", "gen_ai.request.model": "bench",
                "gen_ai.usage.input_tokens": 500, "gen_ai.usage.output_tokens": 20,
                "gen_ai.input.messages": json.dumps(messages), "gen_ai.output.messages": json.dumps([reply]),
            }).end()
            if step < 4:
                tracer.start_span("execute_tool lookup", attributes={
                    "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "lookup",
                    "gen_ai.tool.call.id": str(step), "gen_ai.tool.call.result": RESULT,
                    "gen_ai.tool.call.arguments": json.dumps(call["arguments"]),
                }).end()
                result = {"type": "tool_call_response", "id": str(step), "response": RESULT}
                messages += [reply, {"role": "tool", "parts": [result]}]
    return "done"
"""


def seconds(folder: Path, cases: int, traced: bool) -> float:
    # The traced run passes only if every case's calls were read.
    check = (
        {"kind": "tool-calls", "expected": ["lookup"] * 4}
        if traced
        else {"kind": "equals", "expected": "done"}
    )
    rows = [json.dumps({"id": str(n), "input": f"Where is order {n}?", **check}) for n in range(cases)]
    (folder / "orders.jsonl").write_text("\n".join(rows))
    command = [sys.executable, "-m", "goldgate", "run", "orders.jsonl", "--python", "agent:answer"]
    started = perf_counter()
    subprocess.run(command + ["--trace"] * traced, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    added_ms, start_s = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "agent.py").write_text(AGENT)
        (folder / "goldgate.toml").write_text("[prices.bench]\ninput = 1\noutput = 4\n")
        for _ in range(parser.parse_args().rounds):
            few, many = (seconds(folder, n, True) - seconds(folder, n, False) for n in (FEW, MANY))
            added_ms.append((many - few) / (MANY - FEW) * 1000)
            start_s.append(few)
    median_ms = statistics.median(added_ms)
    print(f"--trace adds {median_ms:.2f} ms a case ({min(added_ms):.2f} to {max(added_ms):.2f})")
    print(f"and {statistics.median(start_s):.2f} s to the start of a run")
    return int(median_ms >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
