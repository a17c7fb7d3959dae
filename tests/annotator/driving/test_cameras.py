import json

import numpy as np
import pytest

from annotator.driving.cameras import Calibration, car_from_world
from annotator.scenarios.kitscenes import origins
from store.vocabulary import Camera
from tests.support.samples import shared


@pytest.mark.parametrize("camera", Camera)
def test_the_road_projects_as_the_published_rig_says(camera):
    published = json.loads(shared("kitscenes/rig.json").read_text())["cameras"][camera]
    expected = np.array(published["K"]) @ (np.array(published["R"]) @ [12, 3, -1.55] + published["t"])
    found = Calibration.in_rig(origins.kitscenes().rig, camera, 1.55).image_from_road @ [12, 3, 0, 1]
    assert found * (3504, 2272, 1) == pytest.approx(expected)


@pytest.mark.parametrize("heading_rad", np.linspace(-4, 4, 9))
def test_a_point_ahead_of_the_car_is_on_its_x_axis(heading_rad):
    ahead = [5 + 7 * np.cos(heading_rad), -2 + 7 * np.sin(heading_rad), 0, 1]
    assert car_from_world(np.array([5.0, -2.0]), heading_rad) @ ahead == pytest.approx([7, 0, 0, 1])
