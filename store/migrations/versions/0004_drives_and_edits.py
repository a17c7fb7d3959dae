"""Own drives and their cuts; edits, translations and exclusions of scenarios."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("scenario", sa.Column("translations", sa.JSON(), nullable=True))
    op.add_column("scenario", sa.Column("exclusion", sa.String(), nullable=True))
    op.create_table(
        "scenario_edit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("after", sa.JSON(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_scenario_edit_scenario_id"),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_scenario_edit_author_id"),
        sa.PrimaryKeyConstraint("id", name="pk_scenario_edit"),
    )
    op.create_index("ix_scenario_edit_scenario_id", "scenario_edit", ["scenario_id"])
    op.create_table(
        "drive",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("route", sa.LargeBinary(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.Column("poses", sa.String(), nullable=False),
        sa.Column("rig", sa.JSON(), nullable=False),
        sa.Column("lens", sa.JSON(), nullable=True),
        sa.Column("source", sa.JSON(), nullable=False),
        sa.Column("is_cleared", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_drive"),
    )
    op.create_table(
        "reel",
        sa.Column("drive_name", sa.String(), nullable=False),
        sa.Column("camera", sa.String(32), nullable=False),
        sa.Column("footage", sa.LargeBinary(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.Column("times", sa.LargeBinary(), nullable=False),
        sa.Column("offset_s", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["drive_name"], ["drive.name"], name="fk_reel_drive_name"),
        sa.PrimaryKeyConstraint("drive_name", "camera", name="pk_reel"),
    )
    op.create_table(
        "cut",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("drive_name", sa.String(), nullable=False),
        sa.Column("at_s", sa.Float(), nullable=False),
        sa.Column("pose_s", sa.Float(), nullable=False),
        sa.Column("indices", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_cut_scenario_id"),
        sa.ForeignKeyConstraint(["drive_name"], ["drive.name"], name="fk_cut_drive_name"),
        sa.PrimaryKeyConstraint("scenario_id", name="pk_cut"),
    )
    op.create_index("ix_cut_drive_name", "cut", ["drive_name"])
