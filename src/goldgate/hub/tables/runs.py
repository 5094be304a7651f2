"""Runs, their results, and what has been computed from them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from goldgate.hub.tables.columns import AnyText, Moment, Record, metadata, project_column
from goldgate.records.runs import RunFooter, RunHeader

runs = Table(
    "runs",
    metadata,
    Column("key", Integer, primary_key=True),
    project_column(),
    Column("id", AnyText, nullable=False),
    # Copied from the header for queries. `gateable` is an unfiltered release run.
    Column("suite", AnyText, nullable=False),
    Column("revision", AnyText),
    Column("gateable", Boolean, nullable=False),
    Column("on_model", Boolean, nullable=False),
    Column("evidence_time", Moment, nullable=False),
    Column("planned", BigInteger, nullable=False),
    # Kept up as results arrive.
    Column("updated_at", Moment, nullable=False),
    Column("finished", Boolean, nullable=False),
    Column("result_count", Integer, nullable=False),
    Column("cases_seen", Integer, nullable=False),
    Column("weight_seen", Float, nullable=False),
    Column("checksum", Text, nullable=False),
    # From evidence/, and valid while `totalled` is set.
    Column("totalled", Boolean, nullable=False),
    Column("score", Float),
    Column("scored", Integer),
    Column("passed", Integer),
    Column("errors", Integer),
    Column("cost_usd", Float),
    Column("calls", Integer),
    Column("unpriced_calls", Integer),
    Column("footer", Record(RunFooter)),
    Column("header", Record(RunHeader), nullable=False),
    UniqueConstraint("project", "id"),
    Index("runs_by_suite", "project", "gateable", "suite", "on_model", "evidence_time", "finished"),
    Index("runs_by_revision", "project", "revision", "gateable", "suite", "on_model", "evidence_time"),
    # Holds what the evidence sums, so that it reads no rows.
    Index("runs_by_time", "project", "evidence_time", "result_count", "cost_usd", "calls", "unpriced_calls"),
    Index("runs_to_total", "project", "totalled", "evidence_time"),
)

results = Table(
    "results",
    metadata,
    Column("run", Integer, ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
    # Counts from 0 with no gaps, so a run's `result_count` names a state of it that never changes.
    Column("arrival", Integer, primary_key=True),
    # A hash of the case's id, which may be longer than PostgreSQL can index.
    Column("case_key", BigInteger, nullable=False),
    Column("repeat", Integer, nullable=False),
    Column("generation", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    Column("weight", Float, nullable=False),
    Column("score", Float),
    Column("digest", BigInteger, nullable=False),
    Column("record", Text, nullable=False),
    UniqueConstraint("run", "case_key", "repeat", "generation"),
)

assessments = Table(
    "assessments",
    metadata,
    Column("run", Integer, ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
    Column("inputs_hash", Text, nullable=False),
    Column("assessment", Text, nullable=False),
)
