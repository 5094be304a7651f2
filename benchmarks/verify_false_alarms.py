"""How often `goldgate verify` blocks real code.

    python benchmarks/verify_false_alarms.py FOLDER [--show]

FOLDER holds PACKAGE/VERSION/, each an unpacked release. Every step from one version to the next is examined
as one change. A release is many commits, so the share of changed files with a finding is given as well.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from goldgate.verify.examination import examine
from goldgate.verify.questions import built_in_questions
from goldgate.verify.repository import Repository
from goldgate.verify.settings import VerifyPlan


def releases_of(package):
    return sorted(package.iterdir(), key=lambda path: [int(part) for part in re.findall(r"\d+", path.name)])


def change_between(old, new):
    with tempfile.TemporaryDirectory() as folder:

        def git(*arguments):
            return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True)

        git("init")
        git(f"--work-tree={old}", "add", "--all", "--force")
        start = git("write-tree").stdout.strip()
        git("read-tree", "--empty")
        git(f"--work-tree={new}", "add", "--all", "--force")
        return Repository(Path(folder)).staged_change(start, f"{old.name} to {new.name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print every blocking finding")
    options = parser.parse_args()
    plan = VerifyPlan(built_in_questions())
    releases, files, totals = Counter(), Counter(), Counter()
    for package in sorted(options.folder.resolve().iterdir()):
        for old, new in pairwise(releases_of(package)):
            report = examine(change_between(old, new), plan).report
            blocking = [finding for finding in report.findings if finding.blocking]
            places = {(question, item.file) for item in blocking for question in (item.question, "any")}
            totals.update(releases=1, files=report.files)
            files.update(question for question, _ in places)
            releases.update({question for question, _ in places})
            for item in blocking if options.show else ():
                print(f"{new / item.file}:{item.line} {item.question} {item.probability} {item.reason}")
    print(f"{totals['releases']} releases, {totals['files']} changed files")
    for name in [*(question.id for question in plan.questions.values() if question.blocking), "any"]:
        print(
            f"{name:17} {releases[name]:4} releases ({releases[name] / totals['releases']:.1%})"
            f" {files[name]:4} files ({files[name] / totals['files']:.2%})"
        )


if __name__ == "__main__":
    main()
