"""Takes runs in. Every step can be repeated safely, and returns only once it is on disk."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select, update

from goldgate.hub.changes import changing
from goldgate.hub.db.database import Database, insert_many
from goldgate.hub.db.tables import results, runs
from goldgate.hub.errors import ConflictError, RefusedError
from goldgate.hub.gate.assessments import totalled
from goldgate.hub.judges.calibrating import measure_if_judged
from goldgate.hub.judges.verdicts import index_verdicts
from goldgate.hub.projects import ensure_project
from goldgate.hub.runs.external import header_of, record_of
from goldgate.hub.runs.stored import StoredRun, case_key, get_run, read_run, target_column
from goldgate.hub.state import Hub
from goldgate.hub.validation import (
    case_refusal,
    check_cases,
    check_header,
    check_nesting,
    check_result,
    check_time,
)
from goldgate.phrasing import counted, quote
from goldgate.records.hashes import content_hash
from goldgate.records.hub import (
    MAX_BATCH,
    MAX_NAME,
    BatchReceipt,
    Finish,
    NewRun,
    ResultBatch,
    add_to_checksum,
    result_digest,
)
from goldgate.records.results import Result, Scored
from goldgate.records.runs import RunFooter, RunHeader

_encode = msgspec.json.Encoder().encode
_HELD_COLUMNS = ("case_key", "repeat", "generation", "digest", "position", "weight")
_HELD = select(*(results.c[name] for name in _HELD_COLUMNS)).where(
    results.c.run == bindparam("run"), results.c.case_key.in_(bindparam("keys", expanding=True))
)


def create_run(database: Database, project: str, new: NewRun) -> StoredRun:
    header = header_of(project, new, datetime.now(UTC))
    return open_run(database, header, dated_by_hub=new.started_at is None)


def open_run(database: Database, header: RunHeader, *, dated_by_hub: bool = False) -> StoredRun:
    check_header(header)
    row = {
        "project": header.project,
        "id": header.id,
        "suite": header.suite,
        "revision": header.revision,
        "gateable": header.purpose == "release" and not header.partial,
        "on_model": header.target.kind == "model",
        "target": target_column(header),
        "branch": (header.branch or "")[:MAX_NAME],
        "evidence_time": header.evidence_time,
        "planned": header.planned_at_start,
        "updated_at": datetime.now(UTC),
        "finished": False,
        "result_count": 0,
        "cases_seen": 0,
        "weight_seen": 0.0,
        "checksum": "0",
        "totalled": False,
        "header": header,
    }
    with database.writing() as connection:
        ensure_project(database, connection, header.project)
        connection.execute(database.insert(runs).on_conflict_do_nothing(), row)
        run = read_run(connection, header.project, header.id)
    if dated_by_hub:
        header = replace(header, started_at=run.header.started_at)
    if content_hash(header) != content_hash(run.header):
        raise ConflictError(
            f"Run {header.id} is already stored with other settings. Give this one its own id."
        )
    return run


def add_results(database: Database, project: str, run_id: str, batch: ResultBatch) -> BatchReceipt:
    sent = len(batch.records) + len(batch.results)
    if sent > MAX_BATCH:
        raise RefusedError(
            f"A batch holds at most {MAX_BATCH:,} results, and this one has {sent:,}. Split it."
        )
    keys = {item.id: case_key(item.id) for items in (batch.records, batch.results) for item in items}
    with database.writing() as connection:
        run = read_run(connection, project, run_id, lock=True)
        intake = _Intake(connection, run, list(keys.values()))
        for record in batch.records:
            intake.add(keys[record.id], record)
        for simple in batch.results:
            intake.add(keys[simple.id], record_of(simple, intake.position_of(keys[simple.id]), run.header))
        if intake.rows and run.footer and not batch.resume:
            raise ConflictError(
                f'Run {run_id} is finished. To add to it, send "resume": true and finish again.'
            )
        intake.store()
        if intake.judged:
            index_verdicts(database, connection, run.key, intake.judged)
    return BatchReceipt(len(intake.rows), sent - len(intake.rows), run.result_count + len(intake.rows))


def finish_run(hub: Hub, project: str, run_id: str, finish: Finish) -> StoredRun:
    now = datetime.now(UTC)
    told = {name: getattr(finish, name) for name in RunFooter.__struct_fields__}
    footer = replace(RunFooter(**told), finished_at=finish.finished_at or now)
    check_cases(finish.baseline.cases if finish.baseline else {})
    check_time("finished_at", footer.finished_at)
    measure_if_judged(hub, project, run_id)
    with changing(hub, project, get_run(hub.database, project, run_id).header.suite) as connection:
        run = read_run(connection, project, run_id, lock=True)
        if finish.result_count is not None and run.result_count > finish.result_count:
            held = counted(run.result_count, "result")
            raise ConflictError(f"The hub holds {held} of run {run_id}, more than were sent from here.")
        if not run.footer or (finish.finished_at and run.footer != footer):
            ending = update(runs).where(runs.c.key == run.key)
            connection.execute(ending.values(footer=footer, finished=True, updated_at=now))
    return totalled(hub.database, get_run(hub.database, project, run_id))


class _Intake:
    """One batch beside what the run already holds of the same cases."""

    def __init__(self, connection: Connection, run: StoredRun, case_keys: Sequence[int]) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self.judged: dict[int, Result] = {}
        self._connection, self._run = connection, run
        self._cases_seen, self._weight_seen = run.cases_seen, run.weight_seen
        self._digests: dict[tuple[int, int, int], int] = {}
        self._positions_and_weights: dict[int, tuple[int, float]] = {}
        self._digest_sum = 0
        held = connection.execute(_HELD, {"run": run.key, "keys": case_keys}) if run.result_count else ()
        for key, repeat, generation, digest, position, weight in held:
            self._digests[key, repeat, generation] = digest
            self._positions_and_weights[key] = position, weight

    def position_of(self, key: int) -> int:
        """Cases that come with no index are kept in the order they were first seen."""
        known = self._positions_and_weights.get(key)
        return known[0] if known else self._cases_seen

    def add(self, key: int, result: Result) -> None:
        check_result(result, self._run.header)
        record = _encode(result)
        check_nesting(record)
        slot, digest = (key, result.repeat, result.generation), result_digest(result)
        if slot in self._digests:
            if self._digests[slot] != digest:
                place = f"Case {quote(result.id)}, repeat {result.repeat}, attempt {result.generation}"
                remedy = "Send a retry with a higher attempt. Nothing in this batch was stored."
                raise ConflictError(f"{place} already has a different result. {remedy}")
            return
        self._digests[slot] = digest
        self._count_case(key, result)
        self._digest_sum += digest
        arrival = self._run.result_count + len(self.rows)
        if any(outcome.judge for outcome in result.checks):
            self.judged[arrival] = result
        score = result.score if isinstance(result, Scored) else None
        self.rows.append(
            (self._run.key, arrival, *slot, result.index, result.weight, score, digest, record.decode())
        )

    def store(self) -> None:
        if not self.rows:
            return
        run = self._run
        insert_many(self._connection, results, self.rows)
        progress = update(runs).values(
            result_count=run.result_count + len(self.rows),
            cases_seen=self._cases_seen,
            weight_seen=self._weight_seen,
            checksum=add_to_checksum(run.checksum, self._digest_sum),
            updated_at=datetime.now(UTC),
            totalled=False,
            finished=False,
            footer=None,
        )
        self._connection.execute(progress.where(runs.c.key == run.key))

    def _count_case(self, key: int, result: Result) -> None:
        if known := self._positions_and_weights.get(key):
            if known[1] != result.weight:
                raise ConflictError(
                    f"Case {quote(result.id)} already has the weight {known[1]:g} in this run."
                )
            return
        if self._cases_seen >= self._run.header.case_count:
            planned = counted(self._run.header.case_count, "case")
            raise case_refusal(result.id, f"it is one more than the {planned} planned")
        self._positions_and_weights[key] = result.index, result.weight
        self._cases_seen += 1
        self._weight_seen += result.weight
