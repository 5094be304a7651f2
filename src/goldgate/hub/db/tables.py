"""Every table. A change here needs a migration in migrations/versions/."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

from goldgate.hub.db.columns import AnyText, Moment, Record
from goldgate.hub.drafts.form import DraftForm
from goldgate.leaderboard.arena import ArenaCopy
from goldgate.leaderboard.entries import BoardEntry, CaseOutcome
from goldgate.leaderboard.suite_copy import SuiteCopy, SuiteOutline
from goldgate.records.calibration import Calibration
from goldgate.records.canary import Transition
from goldgate.records.hub import PolicyUpdate, PublishedFailure
from goldgate.records.labels import Label
from goldgate.records.replays import Replay, ReplayCounts
from goldgate.records.runs import Baseline, RunFooter, RunHeader, TargetInfo
from goldgate.suites.manifest import Manifest

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
    }
)


def project_column(*, primary_key: bool = False, nullable: bool = False) -> Column[str]:
    owner = ForeignKey("projects.name", ondelete="CASCADE")
    return Column("project", AnyText, owner, primary_key=primary_key, nullable=nullable)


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
    Column("runs", Record(dict[str, str]), nullable=False, server_default="{}"),
    Index("gate_checks_by_time", "project", "asked_at", "decision", "could_block"),
)

failures = Table(
    "failures",
    metadata,
    project_column(primary_key=True),
    Column("id", AnyText, primary_key=True),
    Column("run_id", AnyText),
    Column("entry", Record(PublishedFailure), nullable=False),
)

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
    # From the run's assessment, and valid while `totalled` is set.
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
    # A hash of `provenance.target_key`, and the branch. Empty where the run or its hub recorded none.
    Column("target", Text, nullable=False, server_default=""),
    Column("branch", AnyText, nullable=False, server_default=""),
    # Where a hub that shows a folder read the run from, so that it goes when its file does.
    Column("folder", Text, nullable=False, server_default=""),
    UniqueConstraint("project", "id"),
    Index("runs_by_branch", "project", "gateable", "branch", "evidence_time"),
    Index(
        "runs_by_suite",
        "project",
        "gateable",
        "suite",
        "on_model",
        "target",
        "evidence_time",
        "finished",
        "branch",
    ),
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

run_judges = Table(
    "run_judges",
    metadata,
    Column("run", Integer, ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
    # A `records.calibration.judge_key`.
    Column("judge", Text, primary_key=True),
    Column("model", AnyText, nullable=False),
    Column("rubric_hash", AnyText, nullable=False),
    Column("rubric", AnyText, nullable=False),
    Column("family", AnyText),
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

alerts = Table(
    "alerts",
    metadata,
    Column("id", Text, primary_key=True),
    project_column(),
    Column("suite", AnyText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", AnyText, nullable=False),
    Column("run_id", AnyText, nullable=False),
    Column("raised_at", Moment, nullable=False),
    Column("resolved_at", Moment),
    Index("alerts_by_state", "project", "resolved_at"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("alert", Text, ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True),
    Column("event", Text, primary_key=True),
    # "slack" or "webhook". The address is a secret, and stays in the environment.
    Column("channel", Text, primary_key=True),
    Column("attempts", Integer, nullable=False),
    # None once delivered or given up.
    Column("due_at", Moment),
    Column("delivered_at", Moment),
    Index("deliveries_due", "due_at"),
)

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

boards = Table(
    "boards",
    metadata,
    project_column(primary_key=True),
    Column("suite_hash", AnyText, primary_key=True),
    Column("outline", Record(SuiteOutline), nullable=False),
    Column("manifest", Record(Manifest)),
    Column("suite", Record(SuiteCopy), nullable=False),
)

board_entries = Table(
    "board_entries",
    metadata,
    Column("key", Integer, primary_key=True),
    project_column(),
    Column("suite_hash", AnyText, nullable=False),
    Column("id", AnyText, nullable=False),
    Column("name", AnyText, nullable=False),
    # The newest entry of one name from one sender.
    Column("latest", Boolean, nullable=False),
    # Both are null for an entry that was read from the hub's own folder.
    Column("submitted_by", AnyText),
    Column("submitted_at", Moment),
    Column("entry", Record(BoardEntry), nullable=False),
    Column("outcomes", Record(list[CaseOutcome]), nullable=False),
    Index("board_entries_by_board", "project", "suite_hash", "latest"),
)

arena_copies = Table(
    "arena_copies",
    metadata,
    project_column(primary_key=True),
    Column("arena", Record(ArenaCopy), nullable=False),
)

drafts = Table(
    "drafts",
    metadata,
    project_column(primary_key=True),
    Column("id", AnyText, primary_key=True),
    Column("state", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("written_by", AnyText, nullable=False),
    Column("written_at", Moment, nullable=False),
    # What was typed, to edit it again, and the row of a suite file that it gave.
    Column("form", Record(DraftForm), nullable=False),
    Column("suite_row", Record(dict), nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    # With no project, a token holds its role in all of them.
    project_column(nullable=True),
    Column("role", Text, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
)

sessions = Table(
    "sessions",
    metadata,
    Column("hash", Text, primary_key=True),
    # With no token, the session came from a sign-in link and is the operator's.
    Column("token", AnyText, ForeignKey("tokens.id", ondelete="CASCADE")),
    Column("expires_at", Moment, nullable=False),
)

sign_in_links = Table(
    "sign_in_links",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
)
