"""A drawn reference has a speed of its own, and may have started from a proposal."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("reference", sa.Column("speed", sa.JSON(), nullable=True))
    op.add_column("reference", sa.Column("proposal", sa.String(), nullable=True))
    op.create_index("ix_reference_scenario_id", "reference", ["scenario_id"])
    # Until this format, the car reached a drawing's last point after 5 s.
    op.execute("""UPDATE reference SET speed = '{"preset": "reach"}' WHERE control_points IS NOT NULL""")
