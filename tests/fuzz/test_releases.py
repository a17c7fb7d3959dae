import json
import shutil
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import event, given, reject
from hypothesis import strategies as st
from sqlmodel import select

from annotator import api
from annotator.project import Project
from annotator.work import playback, references, releases, voices
from annotator.work.asking import Slot
from annotator.work.editions import Edition
from store.tables import Reference, Scenario
from store.vocabulary import Category, Language
from tests.fuzz import damage
from tests.fuzz.verdicts import result_or_clear_error, share_of_examples
from tests.support.samples import TRACE, drive, import_files, import_rows, row, rows_of, silence, wav
from tests.support.takes import spoken


@pytest.fixture(scope="module")
def release(empty_original, folder):
    project = Project.open(shutil.copytree(empty_original, folder / "project"))
    with closing(project.database):
        import_rows(project, row("1", 1, spanish=TRACE))
        for number in range(1, 6):
            spoken(project, Slot("speaker", "1", Language.ENGLISH, number), "a bus", sound=wav(silence(0.1)))
        voices.share(project, "speaker", agrees=True)
        references.save(project, "annotator", "1", Category.CRASH, drive(12)[1])
        releases.export(project, folder / "release", Edition(has_audio=True))
    return folder / "release"


def damaged_table(draw, content):
    """Its bytes, a value in its rows, or one of its columns."""
    table, sink = pq.read_table(pa.BufferReader(content)), pa.BufferOutputStream()
    match draw(st.sampled_from(["value", "value", "column", "bytes"])):
        case "bytes":
            return draw(damage.to_bytes(content[::-1]))[::-1]  # parquet has its header at the end
        case "value":
            rows, name = table.to_pylist(), draw(st.sampled_from(table.column_names))
            values = [one[name] for one in rows]
            values[-1] = draw(damage.to_structure(values[-1]))
        case _:
            name = draw(st.sampled_from(table.column_names))
            values = [draw(damage.odd_values)] * len(table)
    try:
        table = table.drop_columns(name)
        pq.write_table(table if values[0] is True else table.append_column(name, pa.array(values)), sink)
    except (pa.ArrowException, OverflowError, TypeError):
        reject()  # parquet cannot hold it
    return sink.getvalue().to_pybytes()


@contextmanager
def damaged_copy(release, pattern, data):
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(release, Path(scratch, "damaged"))
        (path,) = copy.glob(pattern)
        content = path.read_bytes()
        if path.suffix == ".json":
            path.write_bytes(data.draw(damage.to_json(json.loads(content))))
        else:
            path.write_bytes(damaged_table(data.draw, content))
        yield copy


@pytest.mark.parametrize("pattern", ["data/*", "traces/*", "references/*", "audio/*", "release.json"])
@share_of_examples(0.05)
@given(data=st.data())
def test_import(release, empty_original, pattern, data):
    with damaged_copy(release, pattern, data) as copy, result_or_clear_error():
        project = Project.open(shutil.copytree(empty_original, copy.parent / "project"))
        with closing(project.database), project.database.reading() as session:
            report = import_files(project, copy)
            scenarios = session.exec(select(Scenario)).all()
            assert scenarios or report.problems
            assert all(problem.startswith(str(copy)) and len(problem) < 1500 for problem in report.problems)
            if report.problems:
                event("refused")
            for reference in session.exec(select(Reference)):
                assert np.isfinite(reference.waypoints).all()
            for scenario in scenarios:
                assert json.dumps(playback.playback(project, scenario.id), allow_nan=False)
            assert len(rows_of(project)) == len(scenarios)


@pytest.mark.parametrize("pattern", ["data/*", "release.json"])
@share_of_examples(0.1)
@given(data=st.data())
def test_scoring_against_it(release, pattern, data):
    with damaged_copy(release, pattern, data) as copy, result_or_clear_error("damaged", "The predictions"):
        report = api.score(copy, [{"scenario_id": "1", "future_trajectory": drive(11)[1]}])
        assert json.dumps(report, allow_nan=False)
