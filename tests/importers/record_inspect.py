"""Makes the logs in inspect_logs/ with the real Inspect and its mock model, which calls no host.

benchmarks/peers/install.sh inspect && .tools/peers/inspect/bin/python tests/importers/record_inspect.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, includes, mean, scorer

LOGS = Path(__file__).resolve().with_name("inspect_logs")
REPLIES = {"France": "Paris", "Spain": "It is Lyon", "Italy": "Rome, of course"}
CAPITALS = {"France": "Paris", "Spain": "Madrid", "Italy": "Rome", "Atlantis": "Poseidonis"}


def reply(messages, tools, tool_choice, config):
    if messages[-1].text == "Atlantis" and "killed" in sys.argv:
        os._exit(0)
    output = ModelOutput.from_content("mockllm", REPLIES[messages[-1].text])
    # Without a usage, the mock model would download a tokeniser to count one.
    output.usage = ModelUsage(input_tokens=3, output_tokens=2, total_tokens=5)
    return output


@scorer(metrics=[mean()])
def length():
    async def score(state, target):
        return Score(value=len(state.output.completion))

    return score


def record(name, countries, scorers=(), **options):
    samples = [Sample(country, target=CAPITALS[country], id=country) for country in countries]
    task = inspect_ai.Task(name="capitals", dataset=samples, scorer=[includes(), *scorers])
    model = get_model("mockllm/model", custom_outputs=reply)
    settings = {"display": "none", "max_samples": 1, "log_buffer": 1, "log_realtime": False}
    inspect_ai.eval(task, model=model, log_dir=name, log_format=name.split(".")[1], **settings, **options)


def copy_without_paths(log, destination):
    """Tracebacks name the folders of the machine that made them."""

    def cleaned(data):
        return data.replace(str(LOGS.parents[2]).encode(), b".").replace(sys.base_prefix.encode(), b"python")

    if log.suffix == ".json":
        destination.write_bytes(cleaned(log.read_bytes()))
        return
    with zipfile.ZipFile(log) as source, zipfile.ZipFile(destination, "w") as copy:
        for member in source.infolist():
            copy.writestr(member.filename, cleaned(source.read(member)), member.compress_type)


if __name__ == "__main__" and "killed" in sys.argv:
    record("killed.eval", CAPITALS)
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        record("whole.eval", REPLIES, epochs=2)
        record("whole.json", REPLIES, epochs=2)
        record("crash.eval", CAPITALS, fail_on_error=False)
        record("stopped.eval", ["France", "Atlantis", "Italy", "Spain"])
        record("limited.eval", REPLIES, limit=1)
        record("lengths.eval", REPLIES, [length()])
        subprocess.run(
            [sys.executable, shutil.copy(LOGS.with_name("record_inspect.py"), "."), "killed"], check=True
        )
        LOGS.mkdir(exist_ok=True)
        for folder in filter(Path.is_dir, Path().glob("*.*")):
            [log] = folder.glob(f"*{folder.suffix}")
            copy_without_paths(log, LOGS / folder.name)
