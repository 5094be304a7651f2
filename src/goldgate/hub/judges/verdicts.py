"""An index of what judges said of each answer, so that labelling and calibrating read no whole run."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from goldgate.analysis.labelling import BlindAnswer, JudgedAnswer, distinct_answers, judged_answers
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import labels, results, run_judges, runs, verdicts
from goldgate.hub.errors import NotFoundError
from goldgate.hub.runs.stored import decode_result
from goldgate.records.calibration import judge_key
from goldgate.records.labels import AnswerKey
from goldgate.records.results import Result

_RECENT_RUNS = 200
_RECENT_VERDICTS = 10_000

_JUDGES_OF_RUNS = select(run_judges).join(runs)
_VERDICTS = (
    select(*verdicts.c, run_judges.c.model, run_judges.c.rubric_hash)
    .join(runs, runs.c.key == verdicts.c.run)
    .join(run_judges, (run_judges.c.run == verdicts.c.run) & (run_judges.c.judge == verdicts.c.judge))
)


class JudgeInUse(NamedTuple):
    model: str
    rubric_hash: str
    rubric: str
    """Its first line, since a check may add each case's own source below."""


def index_verdicts(
    database: Database, connection: Connection, run_key: int, judged: dict[int, Result]
) -> None:
    """`judged` holds, by arrival, the newly stored results on which a judge was asked."""
    judges = {
        judge_key(record.model, record.rubric_hash): JudgeInUse(
            record.model, record.rubric_hash, record.rubric.partition("\n")[0]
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


def recent_answers(database: Database, project: str) -> list[JudgedAnswer]:
    """What the judges in use read lately, without its texts: `with_texts` adds those."""
    rows: list[Row[Any]] = []
    with database.reading() as connection:
        for judged in _recent_judged_runs(connection, project):
            if room := _RECENT_VERDICTS - len(rows):
                own = _VERDICTS.where(verdicts.c.run == judged.run, verdicts.c.judge == judged.judge)
                rows += connection.execute(own.order_by(verdicts.c.prompt_hash).limit(room))
    return distinct_answers(map(_textless, rows))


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
    return list(map(_textless, database.rows(select(ranked).where(ranked.c.place == 1))))


def with_texts(database: Database, project: str, key: AnswerKey, model: str | None = None) -> JudgedAnswer:
    """As `model` judged it last, or as any judge did."""
    where = [
        runs.c.project == project,
        verdicts.c.prompt_hash == key.prompt_hash,
        verdicts.c.answer_hash == key.answer_hash,
    ]
    where += [
        run_judges.c.rubric_hash == key.rubric_hash,
        *([] if model is None else [run_judges.c.model == model]),
    ]
    holds_it = (results.c.run == verdicts.c.run) & (results.c.arrival == verdicts.c.arrival)
    query = _VERDICTS.add_columns(results.c.record).join(results, holds_it).where(*where)
    row = database.first(query.order_by(verdicts.c.passed.is_(None), runs.c.evidence_time.desc()).limit(1))
    if row is None:
        raise NotFoundError("No stored run of this project holds that answer.")
    found = judged_answers([decode_result(row.record)])
    return next(answer for answer in found if (answer.blind.key, answer.model) == (key, row.model))


def _recent_judged_runs(connection: Connection, project: str) -> list[Row[Any]]:
    """Rows of `run_judges`, newest first, for the judges that each suite used last."""
    query = _JUDGES_OF_RUNS.add_columns(runs.c.suite, runs.c.gateable).where(runs.c.project == project)
    rows = connection.execute(
        query.order_by(runs.c.evidence_time.desc(), runs.c.key.desc()).limit(_RECENT_RUNS)
    ).all()
    in_use: set[str] = set()
    newest_whole: dict[str, int] = {}
    for row in rows:
        if newest_whole.get(row.suite, row.run) == row.run:
            in_use.add(row.judge)
        if row.gateable:
            newest_whole.setdefault(row.suite, row.run)
    return [row for row in rows if row.judge in in_use]


def _judges(rows: Iterable[Row[Any]]) -> dict[str, JudgeInUse]:
    return {row.judge: JudgeInUse(row.model, row.rubric_hash, row.rubric) for row in rows}


def _textless(row: Row[Any]) -> JudgedAnswer:
    key = AnswerKey(row.prompt_hash, row.answer_hash, row.rubric_hash)
    return JudgedAnswer(BlindAnswer(key, "", "", "", "", ""), row.model, row.passed, "")
