"""Reads stored runs and their results."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import blake2b

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, and_, func, select

from goldgate.analysis.provenance import target_key
from goldgate.analysis.tally import Summary, summarise
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import results, runs
from goldgate.hub.errors import NotFoundError
from goldgate.hub.judges.enforcing import enforcer
from goldgate.hub.web.parameters import Paging
from goldgate.phrasing import quote
from goldgate.records.hashes import content_hash
from goldgate.records.hub import RunView
from goldgate.records.results import Errored, Result, Scored
from goldgate.records.runs import RunFooter, RunHeader

decode_result = msgspec.json.Decoder(Scored | Errored).decode
_PAGE = 500


class StoredRun(Struct, frozen=True, kw_only=True):
    """A row of `runs`. The fields from `score` on are valid while `totalled` is set."""

    key: int
    header: RunHeader
    footer: RunFooter | None
    updated_at: datetime
    planned: int
    result_count: int
    cases_seen: int
    weight_seen: float
    checksum: str
    totalled: bool
    score: float | None
    scored: int | None
    passed: int | None
    errors: int | None
    cost_usd: float | None

    def view(self) -> RunView:
        header = self.header
        known = self.totalled
        return RunView(
            id=header.id,
            project=header.project,
            suite=header.suite,
            revision=header.revision,
            finished=self.footer is not None,
            planned=self.planned,
            result_count=self.result_count,
            checksum=self.checksum,
            score=self.score if known else None,
            coverage=share(self.scored, self.planned) if known else None,
            pass_rate=share(self.passed, self.scored) if known else None,
            scored=self.scored if known else None,
            passed=self.passed if known else None,
            errors=self.errors if known else None,
            cost_usd=self.cost_usd if known else None,
            header=header,
            footer=self.footer,
        )


_RUN_ROWS = select(*(runs.c[name] for name in StoredRun.__struct_fields__))


def share(part: int | None, whole: int | None) -> float | None:
    return part / whole if whole and part is not None else None


def case_key(case_id: str) -> int:
    return int.from_bytes(blake2b(case_id.encode(), digest_size=8).digest(), signed=True)


def target_column(header: RunHeader) -> str:
    return content_hash(target_key(header))


def runs_like(header: RunHeader) -> ColumnElement[bool]:
    """Unfiltered release runs of the same suite on the same target, or on one that was not recorded."""
    return and_(
        runs.c.gateable,
        runs.c.suite == header.suite,
        runs.c.on_model == (header.target.kind == "model"),
        runs.c.target.in_([target_column(header), ""]),
    )


def read_run(connection: Connection, project: str, run_id: str, *, lock: bool = False) -> StoredRun:
    query = _RUN_ROWS.where(runs.c.project == project, runs.c.id == run_id)
    row = connection.execute(query.with_for_update() if lock else query).first()
    if row is None:
        raise NotFoundError(f"Project {quote(project)} has no run {quote(run_id)}.")
    return StoredRun(**row._asdict())


def get_run(database: Database, project: str, run_id: str) -> StoredRun:
    with database.reading() as connection:
        return read_run(connection, project, run_id)


def list_runs(
    database: Database, project: str, *where: ColumnElement[bool], paging: Paging | None = None
) -> list[StoredRun]:
    """Newest evidence first. `where` are conditions on the `runs` table."""
    query = _RUN_ROWS.where(runs.c.project == project, *where)
    query = query.order_by(runs.c.evidence_time.desc(), runs.c.key.desc())
    return database.records(StoredRun, paging.of(query) if paging else query)


def runs_held(database: Database, project: str, run_ids: Iterable[str]) -> set[str]:
    """Those that a page can link to. A baseline or a gate check may outlive its run."""
    return set(
        database.scalars(select(runs.c.id).where(runs.c.project == project, runs.c.id.in_(set(run_ids))))
    )


def newest_runs(database: Database, project: str, *where: ColumnElement[bool]) -> list[StoredRun]:
    """Each suite's newest unfiltered release run on each target: all that a gate could choose."""
    conditions = (runs.c.project == project, runs.c.gateable, *where)
    alike = (runs.c.suite, runs.c.on_model, runs.c.target)
    newest = (
        select(*alike, func.max(runs.c.evidence_time).label("evidence_time"))
        .where(*conditions)
        .group_by(*alike)
        .subquery()
    )
    same = and_(*(runs.c[column.name] == column for column in newest.c), *conditions)
    # An outer join makes SQLite start from the few maxima instead of from every run.
    query = _RUN_ROWS.outerjoin_from(newest, runs, same)
    return database.records(StoredRun, query)


def results_of(
    database: Database, run: StoredRun, start: int = 0, stop: int | None = None
) -> Iterator[Result]:
    """In the order they arrived, superseded ones included. Holds one page in memory."""
    stop = run.result_count if stop is None else min(stop, run.result_count)
    for first in range(start, stop, _PAGE):
        within = results.c.arrival.between(first, min(first + _PAGE, stop) - 1)
        query = select(results.c.record).where(results.c.run == run.key, within).order_by(results.c.arrival)
        page = database.scalars(query)
        yield from map(decode_result, page)


def results_of_case(database: Database, run: StoredRun, case_id: str) -> list[Result]:
    """The result that counts for each repeat of one case."""
    query = select(results.c.record).where(results.c.run == run.key, results.c.case_key == case_key(case_id))
    with database.reading() as connection:
        found = map(decode_result, connection.scalars(query.order_by(results.c.repeat, results.c.generation)))
        current = {result.repeat: result for result in found}
    return list(map(enforcer(database, run.header.project, run.key), current.values()))


def summary_of(database: Database, run: StoredRun) -> Summary:
    """Reads every result. `assessments.assessment_of` keeps what most callers need of it."""
    return summarise(weighed_header(run), enforced_results(database, run), run.footer)


def weighed_header(run: StoredRun) -> RunHeader:
    """Another runner need not declare weights ahead, so a case still to come counts as 1."""
    header = run.header
    weight = header.total_weight or run.weight_seen + header.case_count - run.cases_seen
    return msgspec.structs.replace(header, total_weight=weight)


def enforced_results(database: Database, run: StoredRun) -> Iterator[Result]:
    return map(enforcer(database, run.header.project, run.key), results_of(database, run))
