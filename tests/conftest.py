import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
import sqlalchemy as sa
from hypothesis import settings

from annotator.project import Project
from annotator.settings import Settings
from annotator.speech import loading
from tests.support.programs import require
from tests.support.room import virtual_room
from tests.support.running import longtail
from tests.support.samples import CHECKOUT

MODEL = "openai/whisper-base"  # tiny garbles too much Chinese to check words against

for name in [name for name in os.environ if name.startswith("LONGTAIL_")]:
    del os.environ[name]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of commands would each compile our source
os.environ |= {"LONGTAIL_MODEL": MODEL, "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgresql():
    """A server of our own, on a private socket."""
    programs = Path(require("initdb")).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -h '' -F")
        yield sa.URL.create("postgresql+psycopg", "test", database="postgres", query={"host": folder})
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def project(tmp_path):
    project = Project.open(tmp_path / "project", create=True)
    yield project
    project.database.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_project(request, monkeypatch):
    """For tests of SQL, which must run on both databases."""
    if request.param == "postgresql":
        url, name = request.getfixturevalue("postgresql"), f"test_{uuid.uuid4().hex}"
        with sa.create_engine(
            url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
        ).connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        monkeypatch.setenv("LONGTAIL_DATABASE_URL", str(url.set(database=name)))
    return request.getfixturevalue("project")


@pytest.fixture(scope="session")
def transcriber():
    return loading.load(Settings())


@pytest.fixture
def room():
    with virtual_room() as room:
        yield room


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    longtail("demo", "--no-serve", cwd=folder)
    return folder / "longtail-demo"


@pytest.fixture
def demo(demo_original, tmp_path):
    project = Project.open(shutil.copytree(demo_original, tmp_path / "demo"))
    yield project
    project.database.close()


@pytest.fixture
def load_dataset(tmp_path):
    import datasets

    return lambda folder: datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "datasets-cache"))


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """Gives the command of a new environment, which borrows our dependencies but not the checkout."""

    def install(requirement):
        home = tmp_path_factory.mktemp("environment")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
        (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
            str(Path(sa.__file__).parents[1])
        )
        pip = [home / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
        subprocess.run([*pip, "--ignore-installed", "--quiet", requirement], check=True, cwd=home)
        return home / "bin/longtail"

    return install


@pytest.fixture(scope="session")
def longtail_from_wheel(install, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT]
    subprocess.run(build, check=True, capture_output=True, cwd=folder)
    return install(next(folder.glob("*.whl")))
