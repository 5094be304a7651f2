"""The records of shadow replays."""

from sqlalchemy import Column, Index, Table

from goldgate.hub.tables.columns import AnyText, Moment, Record, metadata, project_column
from goldgate.records.replays import Replay, ReplayCounts

replays = Table(
    "replays",
    metadata,
    project_column(primary_key=True),
    Column("id", AnyText, primary_key=True),
    Column("suite", AnyText, nullable=False),
    Column("replayed_at", Moment, nullable=False),
    Column("reported", Record(Replay), nullable=False),
    # From the results of both runs. None while the hub lacks either.
    Column("recount", Record(ReplayCounts)),
    Index("replays_by_time", "project", "replayed_at"),
)
