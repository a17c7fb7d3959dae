import numpy as np
import pytest
from PIL import Image
from sqlmodel import select

from annotator.scenarios.demo import build
from annotator.work import playback, projects
from store import scenarios
from store.errors import LongtailError
from store.tables import Scenario
from store.vocabulary import Action, Camera, ScenarioType
from tests.support.samples import import_rows, row


def front_frame(project, scenario_id, step):
    name = playback.playback(project, scenario_id)["frames"]["front"][step]
    return np.asarray(Image.open(project.frames.path(name)), float)


def test_it_has_each_type_with_six_cameras_that_film_past_and_future(demo):
    with demo.database.reading() as session:
        stored = session.exec(select(Scenario)).all()
        assert {scenario.types[0] for scenario in stored} == set(ScenarioType)
        for scenario in stored:
            clips = scenarios.clips(session, scenario.id)
            assert set(clips) == set(Camera) == set(scenario.rig["cameras"])
            assert {(len(clip.past), len(clip.future)) for clip in clips.values()} == {(21, 25)}
            assert scenario.source["synthetic"]


@pytest.mark.parametrize(
    ("scenario_id", "expected"),
    [
        ("demo-1", {3: Action.SLIGHT_LEFT, 5: Action.SLIGHT_RIGHT}),
        ("demo-2", {3: Action.SHARP_RIGHT}),
        ("demo-3", {2: Action.DECELERATE_STRONGLY, 3: Action.STRAIGHT}),
        ("demo-5", {3: Action.SHARP_LEFT}),
    ],
)
def test_it_changes_lane_turns_and_brakes(demo, scenario_id, expected):
    with demo.database.reading() as session:
        assert expected.items() <= scenarios.actions(session, scenario_id).items()


@pytest.mark.parametrize("step", [8, 20, 32])
def test_the_calibration_finds_the_painted_edge_line(demo, step):
    """demo-1's road is straight there, with a solid line 1.8 m right of where the car starts."""
    played, frame = playback.playback(demo, "demo-1"), front_frame(demo, "demo-1", step)

    def brightness(y_m):
        u, v, depth = np.array(played["image_from_road"][step]) @ [played["xy_m"][step][0] + 9, y_m, 0, 1]
        return frame[int(v / depth * frame.shape[0]), int(u / depth * frame.shape[1])].mean()

    assert brightness(-1.8) > 190
    assert max(brightness(-1.5), brightness(-2.1)) < 120


def test_night_is_dark_and_snow_is_bright(demo):
    assert front_frame(demo, "demo-5", 20).mean() < 60 < 150 < front_frame(demo, "demo-6", 20).mean()


def test_making_it_again_changes_nothing(demo):
    before = projects.status(demo)
    assert build.add_missing(demo) == before["scenarios"] == 7
    assert projects.status(demo) == before


def test_synthetic_and_real_scenarios_never_share_a_project(demo, project):
    assert "never share a project" in import_rows(demo, row()).problems[0]
    import_rows(project, row())
    with pytest.raises(LongtailError, match="never share a project"):
        build.add_missing(project)
