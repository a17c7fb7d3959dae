import os
import shutil
import subprocess
import sys
import uuid
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
import sqlalchemy as sa
from filelock import FileLock
from hypothesis import settings

from annotator.project import Project
from annotator.settings import Settings
from annotator.speech import loading
from store.database import Database
from tests.support import databases
from tests.support.room import virtual_room
from tests.support.running import longtail
from tests.support.samples import CHECKOUT

MODEL = "openai/whisper-base"  # tiny garbles too much Chinese to check words against

for name in [name for name in os.environ if name.startswith("LONGTAIL_")]:
    del os.environ[name]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of commands would each compile our source
os.environ |= {"LONGTAIL_MODEL": MODEL, "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=6000)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgresql():
    with databases.postgresql() as url:
        yield url


@pytest.fixture(scope="session")
def new_database(postgresql):
    """Gives the URL of an empty one, or with tables of one that is migrated already."""
    engine = sa.create_engine(postgresql, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)

    def new_database(*, tables=False, name=None):
        name = name or f"test_{uuid.uuid4().hex}"
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name} {'TEMPLATE migrated' * tables}")
        return postgresql.set(database=name)

    with closing(Database(new_database(name="migrated"))) as template:
        template.migrate()
    return new_database


@pytest.fixture(scope="session")
def empty_original(tmp_path_factory):
    project = Project.open(tmp_path_factory.mktemp("empty") / "project", create=True)
    project.database.close()
    return project.folder


@pytest.fixture
def project(empty_original, tmp_path):
    """A copy, since migrating would take longer than most tests."""
    unwanted = shutil.ignore_patterns("*.db") if "LONGTAIL_DATABASE_URL" in os.environ else None
    project = Project.open(shutil.copytree(empty_original, tmp_path / "project", ignore=unwanted))
    yield project
    project.database.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_project(request, empty_original, monkeypatch):
    """For tests of SQL, which must run on both databases."""
    if request.param == "postgresql":
        monkeypatch.setenv("LONGTAIL_DATABASE_URL", str(request.getfixturevalue("new_database")(tables=True)))
    return request.getfixturevalue("project")


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives a folder that only the first of the test processes has had to fill."""
    common = tmp_path_factory.getbasetemp()
    common = common.parent if "PYTEST_XDIST_WORKER" in os.environ else common

    def made_once(name, fill):
        with FileLock(common / f"{name}.lock"):
            if not (common / f"{name}.done").exists():
                (common / name).mkdir()
                fill(common / name)
                (common / f"{name}.done").touch()
        return common / name

    return made_once


@pytest.fixture(scope="session")
def transcriber():
    return loading.load(Settings())


@pytest.fixture
def room():
    with virtual_room() as room:
        yield room


@pytest.fixture(scope="session")
def demo_original(made_once, longtail_from_wheel):
    render = partial(longtail, "demo", "--no-serve", program=longtail_from_wheel)
    return made_once("demo", lambda folder: render(cwd=folder)) / "longtail-demo"


@pytest.fixture
def demo(demo_original, tmp_path):
    project = Project.open(shutil.copytree(demo_original, tmp_path / "demo"))
    yield project
    project.database.close()


@pytest.fixture
def load_dataset(tmp_path):
    import datasets

    load = partial(datasets.load_dataset, cache_dir=str(tmp_path / "datasets-cache"))
    return lambda folder, config=None, **options: load(str(folder), config, **options)


@pytest.fixture(scope="session")
def install():
    """Gives the command of a new environment, which borrows our dependencies but not the checkout."""

    def install(requirement, home):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
        (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
            str(Path(sa.__file__).parents[1])
        )
        pip = [home / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
        subprocess.run([*pip, "--ignore-installed", "--quiet", requirement], check=True, cwd=home)
        return home / "bin/longtail"

    return install


@pytest.fixture(scope="session")
def longtail_from_wheel(install, made_once):
    def build_and_install(folder):
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT]
        subprocess.run(build, check=True, capture_output=True, cwd=folder)
        install(next(folder.glob("*.whl")), folder / "environment")

    return made_once("wheel", build_and_install) / "environment/bin/longtail"
