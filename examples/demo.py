"""`make demo`: promotes a bot's run and an agent's, breaks each, and shows the gate catching it."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

CAREFUL, HASTY = "MIN_SIMILARITY = 0.12", "MIN_SIMILARITY = 0.30"
LOOKS_UP = "state = call(lookup_order, order=order)"
TRUSTS = 'state = "was lost" if "lost" in question else call(lookup_order, order=order)'


def goldgate(folder: Path, heading: str, arguments: str, expected_exit: int) -> None:
    print(f"\n=== {heading}\n$ goldgate {arguments}", flush=True)
    code = subprocess.run([sys.executable, "-m", "goldgate", *arguments.split()], cwd=folder).returncode
    print(f"[exit {code}]", flush=True)
    if code != expected_exit:
        sys.exit(f"The demo expected exit {expected_exit}.")


def copy(example: str, folder: Path) -> None:
    # A copy, so that the demo's baseline and its broken code never touch the example.
    made_by_runs = shutil.ignore_patterns("__pycache__", ".goldgate", "baselines")
    shutil.copytree(Path(__file__).with_name(example), folder, ignore=made_by_runs)


def change(file: Path, old: str, new: str) -> None:
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def gate_the_bot(folder: Path) -> None:
    copy("support_bot", folder)
    goldgate(folder, "1. Run the golden suite against the bot", "run --revision v1", 0)
    goldgate(folder, "2. Promote that run to be the baseline", "promote", 0)
    change(folder / "bot.py", CAREFUL, HASTY)
    goldgate(folder, f"3. A change makes the bot more cautious: {HASTY}", "run --revision v2", 1)
    goldgate(folder, "4. The gate stops the release", "gate --revision v2", 1)


def gate_the_agent(folder: Path) -> None:
    copy("rag_agent", folder)
    goldgate(folder, "5. Run a RAG agent, whose tool calls are read from its spans", "run --revision v1", 0)
    goldgate(folder, "6. Promote it, with its answers", "promote --keep-answers", 0)
    change(folder / "agent.py", LOOKS_UP, TRUSTS)
    heading = "7. A change skips the lookup before a refund. The answers are the same, and the steps are not"
    goldgate(folder, heading, "run --revision v2 --report report.html", 1)


def main(folder: Path) -> None:
    bot, agent = folder / "support_bot", folder / "rag_agent"
    gate_the_bot(bot)
    gate_the_agent(agent)
    command = shlex.quote(str(Path(sys.executable).with_name("goldgate")))
    print(f"\n=== The agent's report is {agent / 'report.html'}")
    print(f"\n=== Open the hub on the bot's runs\n$ cd {shlex.quote(str(bot))} && {command} serve")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
