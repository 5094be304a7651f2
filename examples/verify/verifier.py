"""`goldgate verify` as a target, so that the verifier is itself evaluated by suites.

A case's input maps each file to its new text, or to {"before": ..., "after": ...}; a side that is left out
does not exist. <random:N> becomes N random letters and digits, which keeps key-shaped text out of the suites.
"""

import difflib
import os
import random
import re
import string

from goldgate.config import load_config
from goldgate.verify.change import Change
from goldgate.verify.examination import RatedJudge, examine
from goldgate.verify.patches import parse_patch
from goldgate.verify.questions import built_in_questions
from goldgate.verify.settings import Plan

PLAN = Plan(built_in_questions())
ALPHABETS = {
    "random": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + "234567",
    "hex": "0123456789abcdef",
}


def rules(files):
    return answer(examine(change_of(files), PLAN).report)


def with_judge(files):
    """The rules, and the judge that VERIFY_JUDGE names. Advisory findings count here."""
    rated = RatedJudge.named(os.environ["VERIFY_JUDGE"], load_config())
    return answer(examine(change_of(files), PLAN, rated).report)


def answer(report):
    if report.judge and report.judge.failed_chunks:
        raise RuntimeError(report.cause)
    return "fired: " + (", ".join(sorted({finding.question for finding in report.findings})) or "nothing")


def change_of(files):
    lines = []
    for path, sides in files.items():
        sides = sides if isinstance(sides, dict) else {"after": sides}
        old, new = (filled(sides.get(side, "")).splitlines() for side in ("before", "after"))
        old_name = f"a/{path}" if "before" in sides else "/dev/null"
        new_name = f"b/{path}" if "after" in sides else "/dev/null"
        lines += difflib.unified_diff(old, new, old_name, new_name, n=1000, lineterm="")
    return Change("a case", tuple(parse_patch("\n".join(lines)).files))


def filled(text):
    def characters(found):
        return "".join(random.Random(found[0]).choices(ALPHABETS[found[1]], k=int(found[2])))

    return re.sub(r"<(random|upper|hex):(\d+)>", characters, text)
