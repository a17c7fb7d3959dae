"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "person",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_person"),
        sa.UniqueConstraint("name", name="uq_person_name"),
    )
    op.create_table(
        "scenario",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("split", sa.String(32), nullable=False),
        sa.Column("instruction", sa.String(), nullable=False),
        sa.Column("types", sa.JSON(), nullable=False),
        sa.Column("past", sa.JSON(), nullable=False),
        sa.Column("future", sa.JSON(), nullable=True),
        sa.Column("rig", sa.JSON(), nullable=False),
        sa.Column("source", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_scenario"),
    )
    op.create_table(
        "worker",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("downloaded_bytes", sa.BigInteger(), nullable=False),
        sa.Column("total_bytes", sa.BigInteger(), nullable=False),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_worker"),
    )
    op.create_table(
        "clip",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("camera", sa.String(32), nullable=False),
        sa.Column("past", sa.JSON(), nullable=False),
        sa.Column("future", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_clip_scenario_id"),
        sa.PrimaryKeyConstraint("scenario_id", "camera", name="pk_clip"),
    )
    op.create_table(
        "draft",
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("slot", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_draft_author_id"),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_draft_scenario_id"),
        sa.PrimaryKeyConstraint("author_id", "scenario_id", "slot", name="pk_draft"),
    )
    op.create_table(
        "reference",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("category", sa.String(32), nullable=False),
        sa.Column("waypoints", sa.JSON(), nullable=False),
        sa.Column("control_points", sa.JSON(), nullable=True),
        sa.Column("origin", sa.String(32), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_reference_author_id"),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_reference_scenario_id"),
        sa.PrimaryKeyConstraint("id", name="pk_reference"),
    )
    op.create_index(
        "ix_reference_current",
        "reference",
        ["scenario_id", "category"],
        unique=True,
        sqlite_where=sa.text("is_current"),
        postgresql_where=sa.text("is_current"),
    )
    op.create_table(
        "scenario_action",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("action", sa.String(32), nullable=False),
        sa.Column("thresholds", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_scenario_action_scenario_id"),
        sa.PrimaryKeyConstraint("scenario_id", "number", name="pk_scenario_action"),
    )
    op.create_table(
        "take",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("language", sa.String(32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("question", sa.String(), nullable=False),
        sa.Column("instruction", sa.String(), nullable=False),
        sa.Column("action", sa.String(32), nullable=True),
        sa.Column("action_phrase", sa.String(), nullable=False),
        sa.Column("saw_future", sa.Boolean(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("replaces_id", sa.Integer(), nullable=True),
        sa.Column("transcript", sa.String(), nullable=True),
        sa.Column("model", sa.String(), nullable=True),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("worker_id", sa.String(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_take_author_id"),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_take_scenario_id"),
        sa.PrimaryKeyConstraint("id", name="pk_take"),
    )
    op.create_index("ix_take_scenario_id", "take", ["scenario_id"])
    op.create_index("ix_take_state", "take", ["state"])
    op.create_table(
        "answer",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("language", sa.String(32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=True),
        sa.Column("question", sa.String(), nullable=False),
        sa.Column("instruction", sa.String(), nullable=False),
        sa.Column("action", sa.String(32), nullable=True),
        sa.Column("action_phrase", sa.String(), nullable=False),
        sa.Column("saw_future", sa.Boolean(), nullable=False),
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("origin", sa.String(32), nullable=False),
        sa.Column("take_id", sa.String(), nullable=True),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_answer_author_id"),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_answer_scenario_id"),
        sa.ForeignKeyConstraint(["take_id"], ["take.id"], name="fk_answer_take_id"),
        sa.PrimaryKeyConstraint("id", name="pk_answer"),
    )
    op.create_index(
        "ix_answer_current",
        "answer",
        ["scenario_id", "language", "author_id", "number"],
        unique=True,
        sqlite_where=sa.text("is_current"),
        postgresql_where=sa.text("is_current"),
    )
    op.create_index("ix_answer_scenario_id", "answer", ["scenario_id"])
    op.create_table(
        "chunk",
        sa.Column("take_id", sa.String(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("audio", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["take_id"], ["take.id"], name="fk_chunk_take_id"),
        sa.PrimaryKeyConstraint("take_id", "sequence", name="pk_chunk"),
    )
