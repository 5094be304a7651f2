"""The runs that each gate check read. Checks that are already stored name none."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("gate_checks", sa.Column("runs", sa.Text(), nullable=False, server_default="{}"))
