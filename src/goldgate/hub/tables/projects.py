"""Projects, with what they declare and what was asked of them."""

from sqlalchemy import Boolean, Column, Float, Index, Integer, Table, Text

from goldgate.hub.tables.columns import AnyText, Moment, Record, metadata, project_column
from goldgate.records.hub import Failure, PolicyUpdate
from goldgate.records.runs import Baseline, TargetInfo

projects = Table(
    "projects",
    metadata,
    Column("name", AnyText, primary_key=True),
    Column("public", Boolean, nullable=False),
    Column("show_answers", Boolean, nullable=False),
    Column("policy", Record(PolicyUpdate)),
    # Rises with every change that can raise or resolve an alert.
    Column("changes", Integer, nullable=False),
)

promotions = Table(
    "promotions",
    metadata,
    Column("key", Integer, primary_key=True),
    project_column(),
    Column("suite", AnyText, nullable=False),
    Column("current", Boolean, nullable=False),
    Column("run_id", AnyText, nullable=False),
    Column("score", Float, nullable=False),
    Column("revision", AnyText),
    Column("hash", Text, nullable=False),
    Column("target", Record(TargetInfo), nullable=False),
    Column("promoted_at", Moment, nullable=False),
    Column("recorded_at", Moment, nullable=False),
    Column("recorded_by", AnyText, nullable=False),
    Column("origin", Text, nullable=False),
    # Last, so that SQLite reads the other columns without passing over it.
    Column("baseline", Record(Baseline), nullable=False),
    Index("promotions_in_force", "project", "current", "suite"),
)

gate_checks = Table(
    "gate_checks",
    metadata,
    Column("key", Integer, primary_key=True),
    project_column(),
    Column("asked_at", Moment, nullable=False),
    Column("asked_by", AnyText, nullable=False),
    Column("revision", AnyText),
    Column("strict", Boolean, nullable=False),
    Column("decision", Text, nullable=False),
    Column("could_block", Boolean, nullable=False),
    Column("cause", AnyText, nullable=False),
    Index("gate_checks_by_time", "project", "asked_at", "decision", "could_block"),
)

failures = Table(
    "failures",
    metadata,
    project_column(primary_key=True),
    Column("id", AnyText, primary_key=True),
    Column("run_id", AnyText),
    Column("entry", Record(Failure), nullable=False),
)
