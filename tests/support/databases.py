"""A PostgreSQL server of our own, on a private socket."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from tests.support.programs import require


@contextmanager
def postgresql(is_durable=False):
    """Yields the URL of its first database."""
    programs = Path(require("initdb")).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -h '' {'' if is_durable else '-F'}")
        try:
            yield sa.URL.create("postgresql+psycopg", "test", database="postgres", query={"host": folder})
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
