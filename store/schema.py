"""Which format a database has, and the way to a later one."""

from pathlib import Path

import sqlalchemy as sa

# File names start with their revision, which spares the usual start the import of Alembic.
REVISIONS = sorted(
    path.name[:4] for path in Path(__file__).with_name("migrations").glob("versions/[0-9]*.py")
)
LATEST = REVISIONS[-1]
VERSION_TABLE = "alembic_version"


def revision_of(connection: sa.Connection) -> str | None:
    """None for an empty database."""
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}"))  # type: ignore[no-any-return]


def upgrade(connection: sa.Connection, revision: str = LATEST) -> None:
    """Within the connection's transaction."""
    from alembic import command, config

    alembic = config.Config(attributes={"connection": connection})
    alembic.set_main_option("script_location", "store:migrations")
    command.upgrade(alembic, revision)
