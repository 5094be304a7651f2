"""An index of what judges said of each answer, so that labelling and calibrating read no whole run."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from goldgate.analysis.labelling import (
    BlindAnswer,
    JudgedAnswer,
    distinct_answers,
    in_families,
    judged_answers,
)
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import labels, results, run_judges, runs, verdicts
from goldgate.hub.errors import NotFoundError
from goldgate.hub.runs.stored import decode_result
from goldgate.records.calibration import JudgeInUse, judge_key
from goldgate.records.labels import AnswerKey
from goldgate.records.results import Result

_RECENT_RUNS = 200
_RECENT_VERDICTS = 10_000

_JUDGES_OF_RUNS = select(run_judges).join(runs)
_VERDICTS = (
    select(*verdicts.c, run_judges.c.model, run_judges.c.rubric_hash, run_judges.c.rubric)
    .join(runs, runs.c.key == verdicts.c.run)
    .join(run_judges, (run_judges.c.run == verdicts.c.run) & (run_judges.c.judge == verdicts.c.judge))
)


def index_verdicts(
    database: Database, connection: Connection, run_key: int, judged: dict[int, Result]
) -> None:
    """`judged` holds, by arrival, the newly stored results on which a judge was asked."""
    # A rubric's first line only, since a check may add each case's own source below.
    judges = {
        judge_key(record.model, record.rubric_hash): JudgeInUse(
            record.model, record.rubric_hash, record.rubric.partition("\n")[0], record.family
        )
        for result in judged.values()
        for outcome in result.checks
        if (record := outcome.judge)
    }
    named = [{"run": run_key, "judge": key, **judge._asdict()} for key, judge in judges.items()]
    connection.execute(database.insert(run_judges).on_conflict_do_nothing(), named)
    arrivals = {answer: arrival for arrival, result in judged.items() for answer in judged_answers([result])}
    rows = [
        {
            "run": run_key,
            "judge": judge_key(*answer.judged_by),
            "prompt_hash": answer.blind.key.prompt_hash,
            "answer_hash": answer.blind.key.answer_hash,
            "arrival": arrivals[answer],
            "passed": answer.passed,
        }
        for answer in distinct_answers(arrivals)
    ]
    if rows:
        upsert = database.insert(verdicts)
        readable = {"arrival": upsert.excluded.arrival, "passed": upsert.excluded.passed}
        connection.execute(
            upsert.on_conflict_do_update(
                index_elements=list(verdicts.primary_key), set_=readable, where=verdicts.c.passed.is_(None)
            ),
            rows,
        )


def judges_of_runs(database: Database, project: str, run_ids: Sequence[str]) -> dict[str, JudgeInUse]:
    return _judges(database.rows(_JUDGES_OF_RUNS.where(runs.c.project == project, runs.c.id.in_(run_ids))))


def judges_in_use(database: Database, project: str) -> dict[str, JudgeInUse]:
    with database.reading() as connection:
        return _judges(_recent_judged_runs(connection, project))


def latest_judged_runs(database: Database, project: str) -> list[str]:
    """The id of each suite's newest."""
    with database.reading() as connection:
        return list(
            {row.suite: row.id for row in reversed(_recent_judged_runs(connection, project))}.values()
        )


def recent_answers(database: Database, project: str) -> list[JudgedAnswer]:
    """What the judges in use read lately, without its texts: `with_texts` adds those."""
    rows: list[Row[Any]] = []
    with database.reading() as connection:
        recent = _recent_judged_runs(connection, project)
        in_use = _judges(recent)
        for run in dict.fromkeys(row.run for row in recent):
            if room := _RECENT_VERDICTS - len(rows):
                own = _VERDICTS.where(verdicts.c.run == run).order_by(verdicts.c.prompt_hash).limit(room)
                read: Iterable[Row[Any]] = connection.execute(own)
                rows += (row for row in read if row.judge in in_use)
    return in_families(distinct_answers(map(_textless, rows)), _families(in_use))


def _families(in_use: dict[str, JudgeInUse]) -> dict[tuple[str, str], str | None]:
    return {(judge.model, judge.rubric_hash): judge.family for judge in in_use.values()}


def labelled_answers(database: Database, project: str) -> list[JudgedAnswer]:
    """Each judge's newest readable verdict on every answer that has a label, without its texts."""
    answer = (verdicts.c.prompt_hash, verdicts.c.answer_hash)
    labelled = select(labels.c.prompt_hash).where(labels.c.project == project)
    place = func.row_number().over(
        partition_by=(verdicts.c.judge, *answer),
        order_by=(verdicts.c.passed.is_(None), runs.c.evidence_time.desc(), runs.c.key.desc()),
    )
    ranked = (
        _VERDICTS.add_columns(place.label("place"))
        .where(runs.c.project == project, answer[0].in_(labelled))
        .subquery()
    )
    found = map(_textless, database.rows(select(ranked).where(ranked.c.place == 1)))
    return in_families(found, _families(judges_in_use(database, project)))


def _verdicts_on(project: str, key: AnswerKey) -> Select[Any]:
    return _VERDICTS.where(
        runs.c.project == project,
        verdicts.c.prompt_hash == key.prompt_hash,
        verdicts.c.answer_hash == key.answer_hash,
        run_judges.c.rubric_hash == key.rubric_hash,
    )


def is_on_record(database: Database, project: str, key: AnswerKey) -> bool:
    return database.first(_verdicts_on(project, key).limit(1)) is not None


def with_texts(database: Database, project: str, key: AnswerKey, model: str | None = None) -> JudgedAnswer:
    """As `model` judged it last, or as any judge did."""
    where = [] if model is None else [run_judges.c.model == model]
    holds_it = (results.c.run == verdicts.c.run) & (results.c.arrival == verdicts.c.arrival)
    query = _verdicts_on(project, key).add_columns(results.c.record).join(results, holds_it).where(*where)
    row = database.first(query.order_by(verdicts.c.passed.is_(None), runs.c.evidence_time.desc()).limit(1))
    if row is None:
        raise NotFoundError("No stored run of this project holds that answer.")
    found = judged_answers([decode_result(row.record)])
    return next(answer for answer in found if (answer.blind.key, answer.model) == (key, row.model))


def whole_rubric(database: Database, project: str, judge: JudgeInUse) -> str:
    """From a stored run, or else as far as `judge` has it."""
    own = _VERDICTS.where(runs.c.project == project, verdicts.c.judge == judge_key(*judge[:2]))
    row = database.first(own.limit(1))
    return with_texts(database, project, _textless(row).blind.key).blind.rubric if row else judge.rubric


def verdict_counts(database: Database, project: str, run_ids: Sequence[str]) -> list[Row[Any]]:
    """How many distinct answers each `judge` `passed` or failed in these runs, as `answers`."""
    where = runs.c.project == project, runs.c.id.in_(run_ids), verdicts.c.passed.is_not(None)
    groups = verdicts.c.judge, verdicts.c.passed
    query = select(*groups, func.count().label("answers")).join(runs, runs.c.key == verdicts.c.run)
    return list(database.rows(query.where(*where).group_by(*groups)))


def _recent_judged_runs(connection: Connection, project: str) -> list[Row[Any]]:
    """Rows of `run_judges`, newest first, for the judges that each suite used last."""
    query = _JUDGES_OF_RUNS.add_columns(runs.c.id, runs.c.suite, runs.c.gateable).where(
        runs.c.project == project
    )
    newest_first = runs.c.evidence_time.desc(), runs.c.key.desc()
    judged = select(runs.c.key).where(runs.c.project == project, runs.c.key.in_(select(run_judges.c.run)))
    recent = connection.scalars(judged.order_by(*newest_first).limit(_RECENT_RUNS)).all()
    rows = connection.execute(query.where(runs.c.key.in_(recent)).order_by(*newest_first)).all()
    in_use: set[str] = set()
    newest_whole: dict[str, int] = {}
    for row in rows:
        if newest_whole.get(row.suite, row.run) == row.run:
            in_use.add(row.judge)
        if row.gateable:
            newest_whole.setdefault(row.suite, row.run)
    return [row for row in rows if row.judge in in_use]


def _judges(rows: Iterable[Row[Any]]) -> dict[str, JudgeInUse]:
    """A rubric's family is as the first row has it."""
    judges: dict[str, JudgeInUse] = {}
    for row in rows:
        judges.setdefault(row.judge, JudgeInUse(row.model, row.rubric_hash, row.rubric, row.family))
    return judges


def _textless(row: Row[Any]) -> JudgedAnswer:
    key = AnswerKey(row.prompt_hash, row.answer_hash, row.rubric_hash)
    return JudgedAnswer(BlindAnswer(key, "", row.rubric, "", "", ""), row.model, row.passed, "")
