"""Asks the rules, and a judge if there is one, masks secrets, sets accepted findings aside, and decides."""

import gc
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import structs

from goldgate.analysis.calibration import calibrated_name
from goldgate.analysis.spending import may_have_cost
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.judge.questions import Judge
from goldgate.phrasing import counted, listed, one_line, quote
from goldgate.redaction import redact
from goldgate.verify.change import CodeChange, FileChange, Hunk, NotExamined
from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.report import HighestAnswer, JudgeSummary, VerifyFinding, VerifyReport
from goldgate.verify.rules.answering import beyond_the_rules, parsed_in_part, rule_for
from goldgate.verify.rules.secrets import find_secrets
from goldgate.verify.settings import VerifyPlan

if TYPE_CHECKING:
    from goldgate.verify.judging import JudgedChunk

_ByQuestion = dict[str, list[VerifyFinding]]

MASK = "[masked secret]"
_PREFIX = 6

_MARKER = re.compile(r"goldgate: ?accept[ =]([a-z0-9_]++(?:, ?[a-z0-9_]++)*+)([^\n]{0,2000}+)")
_COMMENT_OPENERS = ("#", "//", "/*", "--", ";", "<!--", "{/*", "*", "{#")


class RatedJudge(NamedTuple):
    judge: Judge
    kappa_in_force: Callable[[str, str], float | None]
    """By model and rubric hash. None where that pair is not calibrated."""

    @classmethod
    def named(cls, name: str, config: Config, base_url: str | None = None) -> "RatedJudge":
        from goldgate.judge.calibrations import kappa_in_force, read_calibrations
        from goldgate.judge.registry import build_judge

        read_calibrations(config)  # a damaged file is reported before any call is paid for
        return cls(build_judge(name, config, base_url), cache(partial(kappa_in_force, config)))

    def name(self, served_as: str | None) -> str:
        return calibrated_name(self.judge.model, served_as)


class Examination(NamedTuple):
    report: VerifyReport
    rulings: "list[JudgedChunk]"


class Acceptances:
    """Findings that someone has accepted: by a comment at the place, or on the command line."""

    def __init__(self, sources: Iterable[SourceFile], options: Sequence[tuple[str, str]]) -> None:
        self._options = options
        self._inline: dict[tuple[str, str, int], str] = {}
        for source in sources:
            for marker in _MARKER.finditer(source.text):
                line = source.line_number(marker.start())
                stands_alone = source.line_at(marker.start()).lstrip().startswith(_COMMENT_OPENERS)
                reason = (
                    marker[2].strip().removesuffix("-->").removesuffix("*/").strip(" -:") or "no reason given"
                )
                for question in re.split(", ?", marker[1]):
                    self._inline[question, source.path, line + stands_alone] = reason
                    self._inline[question, source.path, line] = reason

    def reason_for(self, question: str, file: str, line: int) -> str | None:
        for accepted, pattern in self._options:
            if accepted == question and (file == pattern or fnmatchcase(file, pattern)):
                return "accepted with --accept"
        return self._inline.get((question, file, line))


def examine(
    change: CodeChange,
    plan: VerifyPlan,
    rated: RatedJudge | None = None,
    accept: Sequence[tuple[str, str]] = (),
) -> Examination:
    started = time.perf_counter()
    files = [file for file in change.files if not plan.excludes(file.path)]
    staged = [file for file in change.staged if not plan.excludes(file.path)]
    answers, masker, acceptances, unread, parsing_notes = _ask_rules(files, staged, plan, accept)
    rulings = []
    if rated is not None and (files or staged):
        from goldgate.verify.judging import ask_judge

        masked = [masker.file(file) for file in files + staged]
        rulings = ask_judge(rated.judge, masked, [*plan.questions.values()], plan.settings.concurrency)
        answers += _by_judge(rulings, plan, rated)

    shown = cache(lambda text: one_line(masker.text(text)))
    findings: list[VerifyFinding] = []
    accepted: list[VerifyFinding] = []
    by_question = _by_question(answers, plan)
    for finding in _fired(by_question, plan):
        excuse = acceptances.reason_for(finding.question, finding.file, finding.line)
        finding = structs.replace(finding, file=shown(finding.file), reason=shown(finding.reason))
        if excuse is None:
            findings.append(finding)
        else:
            accepted.append(structs.replace(finding, blocking=False, accepted=shown(excuse)))
    gaps = [
        NotExamined(question=gap.question, file=gap.file and shown(gap.file), reason=shown(gap.reason))
        for gap in _gaps(change, plan, unread, rulings, rated)
    ]
    decision, cause = _decide(change, findings, accepted, rulings)
    report = VerifyReport(
        decision=decision,
        cause=cause,
        change=shown(change.description),
        files=len({file.path for file in files + staged}),
        findings=findings,
        accepted=accepted,
        not_examined=gaps,
        answers=[
            structs.replace(top, file=top.file and shown(top.file)) for top in _highest(by_question, plan)
        ],
        notes=[*(plan.notes or _settings_note(change.files, plan)), *map(shown, parsing_notes)],
        judge=rated and _summary(rated, rulings, plan),
        cost_usd=_cost(rulings),
        latency_ms=round((time.perf_counter() - started) * 1000, 1),
    )
    return Examination(report, rulings)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The rules make many small objects that all stay in use, so looking for cycles only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def _ask_rules(
    files: Sequence[FileChange],
    staged: Sequence[FileChange],
    plan: VerifyPlan,
    accept: Sequence[tuple[str, str]],
) -> tuple[list[VerifyFinding], "Masker", Acceptances, list[NotExamined], list[str]]:
    """All that needs the parsed files, which are freed on return."""
    edits, staged_edits = [*map(FileEdit.of, files)], [*map(FileEdit.of, staged)]
    both = edits + staged_edits
    masker = Masker(side for edit in both for side in edit)
    acceptances = Acceptances((edit.after for edit in both), accept)
    answers = list(_by_rules(edits, plan))
    answers += _only_staged(answers, edits, staged_edits, plan, acceptances)
    return answers, masker, acceptances, [*dict.fromkeys(beyond_the_rules(both))], [*parsed_in_part(both)]


def _by_rules(edits: Sequence[FileEdit], plan: VerifyPlan) -> Iterator[VerifyFinding]:
    for question in plan.questions.values():
        if rule := rule_for(question):
            id_, blocking = question.id, question.blocking
            for seen in rule(edits):
                file, line = seen.source.path, seen.source.line_number(seen.offset)
                yield VerifyFinding(id_, file, line, seen.probability, blocking, "rules", seen.reason)


def _only_staged(
    found: Sequence[VerifyFinding],
    edits: Sequence[FileEdit],
    staged: Sequence[FileEdit],
    plan: VerifyPlan,
    acceptances: Acceptances,
) -> list[VerifyFinding]:
    """What the working tree no longer shows, but a commit or a push would ship."""
    if not staged:
        return []
    paths = {edit.after.path for edit in staged}
    others = [edit for edit in edits if edit.after.path not in paths]  # code may have moved to or from these

    def kind_of(finding: VerifyFinding) -> tuple[object, ...]:
        """An accepted finding cannot stand for a like one that is not."""
        excuse = acceptances.reason_for(finding.question, finding.file, finding.line)
        return finding.question, finding.file, finding.reason, finding.value, excuse

    known = set(map(kind_of, found))
    return [
        structs.replace(finding, reason=f"{finding.reason} (in the version that git holds: stage your edit)")
        for finding in _by_rules([*staged, *others], plan)
        if finding.file in paths and kind_of(finding) not in known
    ]


def _by_judge(
    rulings: "Sequence[JudgedChunk]", plan: VerifyPlan, rated: RatedJudge
) -> Iterator[VerifyFinding]:
    for ruling in rulings:
        for id_, answer in ruling.answers.items():
            question, value = plan.questions[id_], float(answer.value)
            advisory = rated.kappa_in_force(rated.name(answer.served_as), question.rubric_hash) is None
            yield VerifyFinding(
                id_,
                ruling.chunk.file,
                ruling.chunk.line,
                probability=None if question.levels else value,
                score=value if question.levels else None,
                blocking=question.blocking and not advisory,
                source="judge",
                reason=answer.reason or question.ask,
                advisory=advisory,
            )


def _by_question(answers: Sequence[VerifyFinding], plan: VerifyPlan) -> _ByQuestion:
    grouped: _ByQuestion = {id_: [] for id_ in plan.questions}
    for answer in answers:
        grouped[answer.question].append(answer)
    return grouped


def _fired(answers: _ByQuestion, plan: VerifyPlan) -> list[VerifyFinding]:
    """Blocking ones first, then by question, the surest first."""
    fired: list[VerifyFinding] = []
    for id_, question in plan.questions.items():
        own = [answer for answer in answers[id_] if question.fires_at(answer.value)]
        own.sort(key=lambda item: (item.advisory, -item.value, item.file, item.line))
        fired += _one_for_each_place(own)
    return sorted(fired, key=attrgetter("blocking"), reverse=True)


def _one_for_each_place(findings: Sequence[VerifyFinding]) -> Iterator[VerifyFinding]:
    seen: set[tuple[str, int, str]] = set()
    for finding in findings:
        key = place = (finding.file, finding.line, "")
        # Two dependencies may share a line, and are two findings.
        if finding.question == "new_dependency" and finding.source == "rules":
            key = (finding.file, finding.line, finding.reason)
        if key not in seen:
            seen.update((key, place))
            yield finding


def _highest(answers: _ByQuestion, plan: VerifyPlan) -> Iterator[HighestAnswer]:
    for question in plan.questions.values():
        blank = HighestAnswer(
            question=question.id, threshold=question.threshold, rubric_hash=question.rubric_hash
        )
        if top := max(answers[question.id], key=attrgetter("value"), default=None):
            yield structs.replace(
                blank,
                probability=top.probability,
                score=top.score,
                file=top.file,
                line=top.line,
                source=top.source,
            )
        else:
            yield structs.replace(blank, probability=0.0, source="rules") if rule_for(question) else blank


def _gaps(
    change: CodeChange,
    plan: VerifyPlan,
    unread: Sequence[NotExamined],
    rulings: "Sequence[JudgedChunk]",
    rated: RatedJudge | None,
) -> Iterator[NotExamined]:
    if rated is None:
        for question in plan.questions.values():
            if rule_for(question) is None:
                yield NotExamined(question=question.id, reason="needs a judge (--judge)")
    yield from unread
    yield from change.not_examined
    for path in dict.fromkeys(file.path for file in change.files + change.staged):
        if plan.excludes(path):
            yield NotExamined(file=path, reason="excluded in [verify]")
    for ruling in rulings:
        if ruling.failure is not None:
            yield NotExamined(
                file=ruling.chunk.file,
                reason=f"the judge failed at line {ruling.chunk.line}: {ruling.failure}",
            )


def _settings_note(files: Sequence[FileChange], plan: VerifyPlan) -> Iterator[str]:
    names = {name.rpartition("/")[2] for name in plan.files}
    for file in files:
        if file.path.rpartition("/")[2] in names or "calibrations/" in file.path:
            yield f"This change edits {one_line(file.path)}, which bears on how it is examined."


def _decide(
    change: CodeChange,
    findings: Sequence[VerifyFinding],
    accepted: Sequence[VerifyFinding],
    rulings: "Sequence[JudgedChunk]",
) -> tuple[Literal["pass", "fail", "inconclusive"], str]:
    if change.is_empty:
        return (
            "inconclusive",
            "Nothing has changed. To examine committed work, pass --base REV, such as --base HEAD~1.",
        )
    failed = sum(ruling.failure is not None for ruling in rulings)
    outage = f"The judge failed on {failed:,} of {counted(len(rulings), 'chunk')}."
    if blocking := [finding.question for finding in findings if finding.blocking]:
        cause = f"{counted(len(blocking), 'blocking finding')}: {listed(dict.fromkeys(blocking))}."
        return "fail", f"{cause} {outage}" if failed else cause
    if failed:
        return "inconclusive", outage
    others = [
        f"{len(items):,} {name}"
        for items, name in ((findings, "for information"), (accepted, "accepted"))
        if items
    ]
    return "pass", "; ".join(["No blocking finding", *others]) + "."


def _summary(rated: RatedJudge, rulings: "Sequence[JudgedChunk]", plan: VerifyPlan) -> JudgeSummary:
    failed = sum(ruling.failure is not None for ruling in rulings)
    calls = sum(len(ruling.attempts) for ruling in rulings)
    served = (answer.served_as for ruling in rulings for answer in ruling.answers.values())
    model = rated.name(next(served, None))
    kappa = {id_: rated.kappa_in_force(model, item.rubric_hash) for id_, item in plan.questions.items()}
    return JudgeSummary(model, len(rulings), failed, calls, kappa)


def _cost(rulings: "Sequence[JudgedChunk]") -> float | None:
    attempts = [attempt for ruling in rulings for attempt in ruling.attempts]
    if any(attempt.cost_usd is None and may_have_cost(attempt) for attempt in attempts):
        return None
    return round(sum((attempt.cost_usd or 0.0 for attempt in attempts), 0.0), 9)


class Masker:
    """Hides the secrets that the rules found, wherever they recur.

    It looks them up by their first characters, so that the time does not grow with their number.
    """

    def __init__(self, sources: Iterable[SourceFile]) -> None:
        # A plain word that did not fire is no secret, and masking it would garble file names.
        hits = (hit for source in sources for hit in source.hits(find_secrets))
        values = (
            hit.identity for hit in hits if hit.probability > 0.5 or not re.fullmatch("[a-z]+", hit.identity)
        )
        self._secrets = {line for value in values for line in value.split()}  # a private key has many lines
        self._lengths: dict[str, set[int]] = {}
        for secret in self._secrets:
            if len(secret) >= _PREFIX:
                self._lengths.setdefault(secret[:_PREFIX], set()).add(len(secret))

    def text(self, text: str) -> str:
        if not self._lengths:
            return redact(text)
        pieces, done = [], 0
        for start in range(len(text) - _PREFIX + 1):
            for length in sorted(self._lengths.get(text[start : start + _PREFIX], ()), reverse=True):
                if start + length > done and text[start : start + length] in self._secrets:
                    pieces += [text[done:start], MASK] if start >= done else []
                    done = start + length
        return redact("".join(pieces) + text[done:])

    def file(self, file: FileChange) -> FileChange:
        hunks = (
            Hunk(hunk.old_start, hunk.new_start, [line[0] + self.text(line[1:]) for line in hunk.lines])
            for hunk in file.hunks
        )
        old_path, new_path = (path and self.text(path) for path in (file.old_path, file.new_path))
        return FileChange(old_path, new_path, tuple(hunks))


def read_accept_option(text: str, plan: VerifyPlan) -> tuple[str, str]:
    question, _, file = text.partition(":")
    if not file:
        raise InputError(
            f"--accept takes QUESTION:FILE, such as test_weakened:tests/test_old.py, not {quote(text)}."
        )
    return plan.question(question, "--accept").id, file
