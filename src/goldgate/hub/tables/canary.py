"""The transitions of canary rollouts."""

from sqlalchemy import Column, Index, Integer, Table, Text, UniqueConstraint

from goldgate.hub.tables.columns import AnyText, Moment, Record, metadata, project_column
from goldgate.records.canary import Transition

canary_transitions = Table(
    "canary_transitions",
    metadata,
    Column("key", Integer, primary_key=True),
    project_column(),
    Column("id", Text, nullable=False),
    Column("rollout", AnyText, nullable=False),
    Column("at", Moment, nullable=False),
    Column("transition", Record(Transition), nullable=False),
    UniqueConstraint("project", "id"),
    Index("canary_transitions_by_time", "project", "at"),
)
