import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.scenarios.drives import footage
from tests.fuzz import damage
from tests.fuzz.verdicts import result_or_clear_error, share_of_examples
from tests.support.footage import opened, write_video


@pytest.fixture(scope="module")
def originals(folder):
    return [
        write_video(folder / f"sound.{suffix}", np.arange(20) / 10) for suffix in ("mp4", "mkv", "avi", "ts")
    ]


@share_of_examples(0.1)
@given(data=st.data())
def test_damaged_videos(folder, originals, data):
    content = data.draw(st.sampled_from(originals)).read_bytes()
    (folder / "front.video").write_bytes(data.draw(damage.to_bytes(content)))
    with result_or_clear_error("front.video"):
        found = footage.survey(folder / "front.video")
        assert (np.diff(found.times_s) > 0).all()
        assert found.count > 1
        assert opened(footage.pictures(found, [found.count - 1])[0]).size == found.size_px
