"""The [verify] table, and why a change cannot use it to switch off its own examination."""

import posixpath
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from msgspec import Struct, field, structs

from goldgate.config import CONFIG_NAME, Config, Count, Settings, read_table
from goldgate.decoding import decode, read_text
from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import quote
from goldgate.verify.questions import Question, built_in_questions, read_questions, read_toml
from goldgate.verify.repository import Repository


class VerifySettings(Settings, frozen=True):
    judge: str | None = None
    concurrency: Count = 4
    questions: str | None = None
    blocking: tuple[str, ...] | None = None
    thresholds: dict[str, float] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()


class VerifyPlan(Struct, frozen=True):
    """What is asked, of which files."""

    questions: dict[str, Question]
    settings: VerifySettings = VerifySettings()
    files: tuple[str, ...] = ()
    """Those that it was read from."""
    notes: tuple[str, ...] = ()

    def excludes(self, path: str) -> bool:
        return any(
            fnmatchcase(path, pattern) or path.startswith(pattern.rstrip("/") + "/")
            for pattern in self.settings.exclude
        )

    def question(self, id_: str, place: str) -> Question:
        if id_ not in self.questions:
            hint = did_you_mean(id_, self.questions) or " `goldgate verify --list-questions` shows them."
            raise InputError(f"{place}: no question is named {quote(id_)}.{hint}")
        return self.questions[id_]


Plan = VerifyPlan
"""The name that users' copies of examples/verify/verifier.py import."""


def current_plan(config: Config) -> VerifyPlan:
    return _plan(config.file.verify, lambda name: read_text(config.root / name))


def stricter_of_base(plan: VerifyPlan, repository: Repository, start: str) -> VerifyPlan:
    """`plan`, made as strict as the settings were before the change. Relaxing counts from the next one."""
    try:
        earlier = _plan_at(repository, start)
    except InputError:  # the change may be the repair
        earlier = VerifyPlan(built_in_questions())
    if (earlier.questions, earlier.settings.exclude) == (plan.questions, plan.settings.exclude):
        if earlier.settings.judge and not plan.settings.judge:
            return structs.replace(plan, notes=("This change takes the judge out of the [verify] settings.",))
        return plan
    questions = dict(plan.questions)
    for id_, was in earlier.questions.items():
        now = questions.get(id_, was)
        threshold, blocking = min(was.threshold, now.threshold), was.blocking or now.blocking
        questions[id_] = structs.replace(was, threshold=threshold, blocking=blocking)
    exclude = tuple(pattern for pattern in plan.settings.exclude if pattern in earlier.settings.exclude)
    note = "This change edits the [verify] settings. It is held to the stricter of the old and the new."
    return VerifyPlan(questions, structs.replace(plan.settings, exclude=exclude), plan.files, (note,))


def _plan_at(repository: Repository, revision: str) -> VerifyPlan:
    here = Path.cwd().resolve()
    inside = here.relative_to(repository.top) if here.is_relative_to(repository.top) else Path()
    for folder in (inside, *inside.parents):

        def read(name: str, folder: Path = folder) -> str:
            path = posixpath.normpath((folder / name).as_posix())
            return decode(repository.stored(revision, path) or b"", path)

        if text := read(CONFIG_NAME):
            return _plan(read_toml(text, CONFIG_NAME).get("verify", {}), read)
    return VerifyPlan(built_in_questions())


def _plan(table: Any, read: Callable[[str], str]) -> VerifyPlan:
    place = f"{CONFIG_NAME} [verify]"
    settings = read_table(table, VerifySettings, place)
    questions = built_in_questions()
    if settings.questions is not None:
        own = read_questions(read(settings.questions), settings.questions)
        if taken := sorted(own.keys() & questions.keys()):
            raise InputError(
                f"{settings.questions}: {taken[0]} is built in. Rename yours, or adjust it in {place}."
            )
        questions |= own
    plan = VerifyPlan(questions, settings, (CONFIG_NAME, *filter(None, [settings.questions])))
    for id_, threshold in settings.thresholds.items():
        questions[id_] = plan.question(id_, place).with_threshold(threshold, place)
    if settings.blocking is not None:
        blocking = {plan.question(id_, place).id for id_ in settings.blocking}
        questions |= {id_: structs.replace(item, blocking=id_ in blocking) for id_, item in questions.items()}
    return plan
