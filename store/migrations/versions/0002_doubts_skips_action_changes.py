"""Doubts about transcripts, earlier transcripts, skips, and changes of a scenario's actions."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("take", sa.Column("earlier_transcripts", sa.JSON(), nullable=True))
    with op.batch_alter_table("answer") as answer:
        answer.add_column(sa.Column("doubt", sa.String(32), nullable=True))
        answer.add_column(sa.Column("confirmer_id", sa.Integer(), nullable=True))
        answer.create_foreign_key("fk_answer_confirmer_id", "person", ["confirmer_id"], ["id"])
    op.create_index("ix_answer_doubt", "answer", ["doubt"])
    op.create_table(
        "action_change",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("previous", sa.String(32), nullable=False),
        sa.Column("action", sa.String(32), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("reviewer_id", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_action_change_scenario_id"),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_action_change_author_id"),
        sa.ForeignKeyConstraint(["reviewer_id"], ["person.id"], name="fk_action_change_reviewer_id"),
        sa.PrimaryKeyConstraint("id", name="pk_action_change"),
    )
    op.create_index("ix_action_change_scenario_id", "action_change", ["scenario_id"])
    op.create_table(
        "skip",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("language", sa.String(32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("reason", sa.String(32), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_skip_scenario_id"),
        sa.ForeignKeyConstraint(["author_id"], ["person.id"], name="fk_skip_author_id"),
        sa.PrimaryKeyConstraint("id", name="pk_skip"),
    )
    op.create_index("ix_skip_scenario_id", "skip", ["scenario_id"])
