"""Leaderboards, their entries, and the copy of Arena."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "boards",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("suite_hash", sa.Text(), nullable=False),
        sa.Column("outline", sa.Text(), nullable=False),
        sa.Column("manifest", sa.Text(), nullable=True),
        sa.Column("suite", sa.Text(), nullable=False),
        _owned_by_project("boards"),
        sa.PrimaryKeyConstraint("project", "suite_hash", name=op.f("boards_pk")),
    )
    op.create_table(
        "board_entries",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("suite_hash", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("latest", sa.Boolean(), nullable=False),
        sa.Column("submitted_by", sa.Text(), nullable=True),
        sa.Column("submitted_at", sa.DateTime(), nullable=True),
        sa.Column("entry", sa.Text(), nullable=False),
        sa.Column("outcomes", sa.Text(), nullable=False),
        _owned_by_project("board_entries"),
        sa.PrimaryKeyConstraint("key", name=op.f("board_entries_pk")),
    )
    op.create_index("board_entries_by_board", "board_entries", ["project", "suite_hash", "latest"])
    op.create_table(
        "arena_copies",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("arena", sa.Text(), nullable=False),
        _owned_by_project("arena_copies"),
        sa.PrimaryKeyConstraint("project", name=op.f("arena_copies_pk")),
    )


def _owned_by_project(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["project"], ["projects.name"], name=op.f(f"{table}_project_fk"), ondelete="CASCADE"
    )
