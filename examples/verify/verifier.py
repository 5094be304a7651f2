"""`goldgate verify` as a target, so that the verifier is itself evaluated by suites.

A case's input maps each file to its new text, or to {"before": ..., "after": ...}; a side that is left out
does not exist. <random:N> becomes N random letters and digits, which keeps key-shaped text out of the suites.
"""

import difflib
import os
import random
import re
import string

import goldgate

ALPHABETS = {
    "random": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + "234567",
    "hex": "0123456789abcdef",
}


def rules(files):
    return answer(goldgate.verify_patch(patch_of(files), no_judge=True))


def with_judge(files):
    """The rules, and the judge that VERIFY_JUDGE names. Advisory findings count here."""
    return answer(goldgate.verify_patch(patch_of(files), judge=os.environ["VERIFY_JUDGE"]))


def answer(report):
    if report["judge"] and report["judge"]["failed_chunks"]:
        raise RuntimeError(report["cause"])
    return "fired: " + (
        ", ".join(sorted({finding["question"] for finding in report["findings"]})) or "nothing"
    )


def patch_of(files):
    lines = []
    for path, sides in files.items():
        sides = sides if isinstance(sides, dict) else {"after": sides}
        old, new = (filled(sides.get(side, "")).splitlines() for side in ("before", "after"))
        old_name = f"a/{path}" if "before" in sides else "/dev/null"
        new_name = f"b/{path}" if "after" in sides else "/dev/null"
        lines += difflib.unified_diff(old, new, old_name, new_name, n=1000, lineterm="")
    return "\n".join(lines)


def filled(text):
    def characters(found):
        return "".join(random.Random(found[0]).choices(ALPHABETS[found[1]], k=int(found[2])))

    return re.sub(r"<(random|upper|hex):(\d+)>", characters, text)
