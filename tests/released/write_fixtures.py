"""Has a released goldgate write the fixtures: `python -m tests.released.write_fixtures CHECKOUT`.

Those in git were written by f7447c3. Never write them again with a later goldgate.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tests.released.doors import FIXTURES, Goldgate
from tests.released.surface import without_prose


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


def main(checkout):
    with tempfile.TemporaryDirectory() as scratch:
        write_surface(Goldgate(Path(scratch), checkout))
    copy_users_code(checkout)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
