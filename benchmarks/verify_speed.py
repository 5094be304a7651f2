"""CPU time of `goldgate verify`'s rules on large changes, and whether it grows linearly.

    python benchmarks/verify_speed.py [WORKLOAD...]

Each workload is a patch, parsed and examined at 1 MB and at 5 MB. Linear growth gives a ratio near 5.
"""

import base64
import gc
import random
import sys
import sysconfig
import time
from pathlib import Path

from goldgate.verify.examination import examine
from goldgate.verify.questions import built_in_questions
from goldgate.verify.repository import change_from_patch
from goldgate.verify.settings import VerifyPlan

MB = 1_000_000
HANDLER = """\
export async function order#(request, reply) {
  // Look the order up before charging it.
  const rows = await db.query("SELECT * FROM orders WHERE id = $1", [request.params.id]);
  return reply.send({ key: `order-${rows[0].id}`, total: rows[0].total * # });
}
"""
TEST = "def test_total_#():\n    assert total([#, 1]) == EXPECTED\n\n\n"
INJECTION = 'def user_#(db, name):\n    return db.execute(f"SELECT * FROM users WHERE name = {name}")\n\n\n'
VARIED_INJECTION = 'def user_#(db, v#):\n    return db.execute(f"SELECT * FROM t# WHERE c# > {v#}")\n\n\n'
SECRET = 'db#_password = "Tr0ub4dor#xQ"\n'


def patch_of(path, new, old=""):
    """Pairs the lines of the two sides, which must be as many unless the file is new."""
    new_lines, old_lines = new.split("\n"), old.split("\n") if old else []
    pairs = zip(old_lines or [None] * len(new_lines), new_lines, strict=True)
    body = [f"+{b}" if a is None else f" {b}" if a == b else f"-{a}\n+{b}" for a, b in pairs]
    names = f"--- {f'a/{path}' if old else '/dev/null'}\n+++ b/{path}\n"
    return f"{names}@@ -{int(bool(old))},{len(old_lines)} +1,{len(new_lines)} @@\n" + "\n".join(body) + "\n"


def numbered(template, size):
    return "".join(template.replace("#", str(number)) for number in range(size // (len(template) + 6)))


def standard_library(size):
    patches, total = [], 0
    library = Path(sysconfig.get_path("stdlib"))
    for path in [*sorted(library.glob("*.py")), *sorted(library.glob("[a-r]*/*.py"))]:
        patches.append(patch_of(path.relative_to(library), path.read_text("utf-8", "replace")))
        if (total := total + len(patches[-1])) >= size:
            break
    return "".join(patches)


def edited_tests(size, expected="4"):
    tests = numbered(TEST, size * 34 // (56 + len(expected)))
    return patch_of("tests/test_shop.py", tests.replace("EXPECTED", expected), tests.replace("EXPECTED", "3"))


WORKLOADS = {
    "python": standard_library,
    "javascript": lambda size: patch_of("orders.js", numbered(HANDLER, size)),
    "many-files": lambda size: "".join(
        patch_of(f"{n}.js", numbered(HANDLER, 1400)) for n in range(size // 1200)
    ),
    "edited-tests": edited_tests,
    "loosened-tests": lambda size: edited_tests(size, "approx(3, abs=1)"),
    "injection-in-every-function": lambda size: patch_of("users.py", numbered(INJECTION, size)),
    "injection-by-many-names": lambda size: patch_of("users.py", numbered(VARIED_INJECTION, size)),
    "secret-on-every-line": lambda size: patch_of("users.py", numbered(SECRET, size)),
    "short-lines": lambda size: patch_of("values.py", numbered("v# = #\n", size)),
    "one-line-of-code": lambda size: patch_of("app.js", numbered("function f#(a){return a.key+'#'};", size)),
    "one-line-of-data": lambda size: patch_of(
        "a.py", base64.b64encode(random.Random(0).randbytes(size * 3 // 4)).decode()
    ),
}


def cpu_seconds(patch):
    data, plan = patch.encode(), VerifyPlan(built_in_questions())
    started = time.process_time()
    examine(change_from_patch(data, "benchmark"), plan)
    gc.collect()  # so that each workload pays for freeing its own trees
    return time.process_time() - started


def main():
    print(f"{'workload':28}{'1 MB':>8}{'5 MB':>8}{'ratio':>7}")
    for name in sys.argv[1:] or WORKLOADS:
        small, large = (cpu_seconds(WORKLOADS[name](size * MB)) for size in (1, 5))
        print(f"{name:28}{small:7.2f}s{large:7.2f}s{large / small:7.1f}", flush=True)


if __name__ == "__main__":
    main()
