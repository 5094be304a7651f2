"""`make demo`: promotes the support bot's run, breaks the bot, and shows the gate catching it."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).with_name("support_bot")
CAREFUL, HASTY = "MIN_SIMILARITY = 0.12", "MIN_SIMILARITY = 0.30"


def goldgate(folder: Path, heading: str, arguments: str, expected_exit: int) -> None:
    print(f"\n=== {heading}\n$ goldgate {arguments}", flush=True)
    code = subprocess.run([sys.executable, "-m", "goldgate", *arguments.split()], cwd=folder).returncode
    print(f"[exit {code}]", flush=True)
    if code != expected_exit:
        sys.exit(f"The demo expected exit {expected_exit}.")


def main(folder: Path) -> None:
    # A copy, so that the demo's baseline and its broken bot never touch the example.
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("__pycache__", ".goldgate", "baselines"))
    goldgate(folder, "1. Run the golden suite against the bot", "run --revision v1", 0)
    goldgate(folder, "2. Promote that run to be the baseline", "promote", 0)

    bot = folder / "bot.py"
    bot.write_text(bot.read_text(encoding="utf-8").replace(CAREFUL, HASTY), encoding="utf-8")
    goldgate(folder, f"3. A change makes the bot more cautious: {HASTY}", "run --revision v2", 1)
    goldgate(folder, "4. The gate stops the release", "gate --revision v2", 1)

    command = shlex.quote(str(Path(sys.executable).with_name("goldgate")))
    print(f"\n=== Open the hub on these runs\n$ cd {shlex.quote(str(folder))} && {command} serve")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
