"""What judges said, what people said, and how well the two agree. `judge` is a `remote.judges.judge_key`."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, Text

from goldgate.analysis.calibration import Calibration
from goldgate.hub.tables.columns import AnyText, Moment, Record, metadata, project_column
from goldgate.records.labels import Label

run_judges = Table(
    "run_judges",
    metadata,
    Column("run", Integer, ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
    Column("judge", Text, primary_key=True),
    Column("model", AnyText, nullable=False),
    Column("rubric_hash", AnyText, nullable=False),
    Column("rubric", AnyText, nullable=False),
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("run", Integer, ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
    Column("judge", Text, primary_key=True),
    Column("prompt_hash", Text, primary_key=True),
    Column("answer_hash", Text, primary_key=True),
    # Of the result that holds the texts.
    Column("arrival", Integer, nullable=False),
    # None where the judge gave no readable verdict.
    Column("passed", Boolean),
    Index("verdicts_by_answer", "prompt_hash", "answer_hash"),
)

labels = Table(
    "labels",
    metadata,
    project_column(primary_key=True),
    Column("prompt_hash", Text, primary_key=True),
    Column("answer_hash", Text, primary_key=True),
    # A hash of the rubric's hash and of who gave the label. A row holds what they said last.
    Column("giver", Text, primary_key=True),
    Column("source", Text, nullable=False),
    Column("labelled_at", Moment, nullable=False),
    Column("recorded_by", AnyText, nullable=False),
    Column("label", Record(Label), nullable=False),
    Index("labels_by_source", "project", "source"),
)

calibrations = Table(
    "calibrations",
    metadata,
    project_column(primary_key=True),
    Column("judge", Text, primary_key=True),
    Column("origin", Text, primary_key=True),
    Column("calibration", Record(Calibration), nullable=False),
)
