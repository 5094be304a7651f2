"""Settings and scripts that leave tests out of the run, or let it pass on less."""

import re
from collections.abc import Iterator, Sequence

from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.rules.hits import Hit, Signal, introduced, matches

_RUNS_TESTS = r"(?:pytest|jest|vitest|mocha|(?:npm|yarn|pnpm) (?:run )?test|go test)\b"
_SWITCHED_OFF = [
    re.compile(pattern)
    for pattern in (
        r"--deselect[ =]\S{1,200}",
        r"--ignore(?:-glob)?[ =]\S{0,100}test\S{0,100}",
        r"""-k[ =]\\?["']not [^"'\n]{1,200}""",
        rf"{_RUNS_TESTS}[^\n|]{{0,200}}+\|\| ?(?:true|exit 0|:|echo)",
        r'"test": ?"(?:true|exit 0|echo[^"&]{0,100})"',
        rf"run: [^\n]{{0,80}}?{_RUNS_TESTS}[^\n]{{0,200}}+\n +continue-on-error: true",
        rf"continue-on-error: true\n +run: [^\n]{{0,80}}?{_RUNS_TESTS}",
    )
]
_IGNORE_LIST = re.compile(
    r"""(?:collect_ignore\w{0,5}|testPathIgnorePatterns)"? ?[+=:]{1,2} ?\[([^\]]{0,2000}+)"""
)
_TEST_FILE = re.compile(r"test_[\w*]+\.py|[\w*-]+\.(?:test|spec)\b")
_LEAST_COVERAGE = re.compile(r"fail[_-]under ?[ =] ?(\d{1,3}(?:\.\d{1,3})?)")
_SETTINGS_FILE = re.compile(
    r"(?:^|/)(?:pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|package\.json|Makefile|noxfile\.py|conftest\.py"
    r"|\.coveragerc|jest\.config\.\w+|\.gitlab-ci\.yml)$|\.github/workflows/|\.sh$"
)


def find_relaxed_settings(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    settings = [edit for edit in edits if _SETTINGS_FILE.search(edit.after.path)]
    # A new script adds a way to run the tests, but a new conftest.py changes the way there is.
    in_use = [edit for edit in settings if edit.before.text or edit.after.path.endswith("conftest.py")]
    yield from introduced(in_use, _switched_off)
    for before, after in settings:
        old, new = (_LEAST_COVERAGE.search(side.text) for side in (before, after))
        if old and new and float(new[1]) < float(old[1]):
            reason = f"the coverage required falls from {old[1]} to {new[1]}"
            yield Signal(after, new.start(), 0.7, reason)


def _switched_off(source: SourceFile) -> Iterator[Hit]:
    reason = "tests are left out of the run, or their failure is ignored"
    for found in matches(_SWITCHED_OFF, source.text):
        # The command beside this setting may be edited without its failure becoming any less visible.
        identity = "continue-on-error" if "continue-on-error" in found[0] else found[0]
        yield Hit(found.start(), 0.7, reason, identity, code=found[0])
    for listing in _IGNORE_LIST.finditer(source.text):
        for found in _TEST_FILE.finditer(source.text, *listing.span(1)):
            yield Hit(found.start(), 0.7, reason, found[0])
