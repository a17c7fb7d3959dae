"""Accounts and their tokens, reviews, claims on tasks, the counts of traces, releases and bulletins."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_WORD = sa.String(32)
_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _extend_people()
    for table in ("answer", "reference"):
        with op.batch_alter_table(table) as revisions:
            revisions.add_column(sa.Column("verdict", _WORD))
            revisions.add_column(sa.Column("note", sa.String()))
            revisions.add_column(sa.Column("reviewed_at", _TIME))
            for name in ("editor_id", "reviewer_id"):
                revisions.add_column(sa.Column(name, sa.Integer()))
                revisions.create_foreign_key(f"fk_{table}_{name}", "person", [name], ["id"])
    _index_where("ix_answer_author", "answer", "author_id id", "editor_id IS NULL")
    op.drop_index("ix_reference_scenario_id", "reference")
    state = ["scenario_id", "is_current", "category", "verdict", "author_id"]
    op.create_index("ix_reference_state", "reference", state)
    _index_where("ix_scenario_task", "scenario", "id", "future IS NOT NULL AND exclusion IS NULL")
    _index_where("ix_scenario_included", "scenario", "id", "exclusion IS NULL")

    op.create_table(
        "token",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("kind", _WORD, nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column("expires_at", _TIME, nullable=False),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], name="fk_token_person_id"),
        sa.PrimaryKeyConstraint("id", name="pk_token"),
        sa.UniqueConstraint("digest", name="uq_token_digest"),
    )
    counts = ("releasable", "accepted", "doubtful", "sent_back", "stale", "spoken", "corrected", "newest_id")
    op.create_table(
        "trace",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("language", _WORD, nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("author_id", *counts)),
        sa.PrimaryKeyConstraint("scenario_id", "language", "author_id", name="pk_trace"),
    )
    _index_where("ix_trace_faults", "trace", "author_id", "doubtful + sent_back > 0")
    op.create_table(
        "claim",
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("work", _WORD, nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("kind", _WORD, nullable=False),
        sa.Column("expires_at", _TIME),
        sa.Column("desk", sa.String()),
        sa.Column("follows_id", sa.String()),
        sa.ForeignKeyConstraint(["scenario_id"], ["scenario.id"], name="fk_claim_scenario_id"),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], name="fk_claim_person_id"),
        sa.PrimaryKeyConstraint("scenario_id", "work", "person_id", "kind", name="pk_claim"),
    )
    op.create_index("ix_claim_person", "claim", ["person_id", "work", "kind", "scenario_id"])
    op.create_index("ix_claim_expires_at", "claim", ["expires_at"])
    op.create_index("ix_claim_desk", "claim", ["desk"])
    op.create_table(
        "release",
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("manifest", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("edition", name="pk_release"),
    )
    op.create_table(
        "bulletin",
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("topic", name="pk_bulletin"),
    )


def _extend_people() -> None:
    op.add_column("person", sa.Column("pseudonym", sa.String(), nullable=False, server_default=""))
    op.add_column("person", sa.Column("roles", sa.JSON()))
    op.add_column("person", sa.Column("languages", sa.JSON()))
    op.add_column(
        "person", sa.Column("shares_voice", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    connection = op.get_bind()
    for person_id in connection.scalars(sa.text("SELECT id FROM person")).all():
        values = {"id": person_id, "pseudonym": f"person-{secrets.token_hex(4)}"}
        connection.execute(sa.text("UPDATE person SET pseudonym = :pseudonym WHERE id = :id"), values)


def _index_where(name: str, table: str, columns: str, condition: str) -> None:
    op.create_index(
        name, table, columns.split(), sqlite_where=sa.text(condition), postgresql_where=sa.text(condition)
    )
