"""The family of a run's rubric."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("run_judges", sa.Column("family", sa.Text(), nullable=True))
