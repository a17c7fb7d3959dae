import re

import pytest

from annotator.settings import TEMPLATE, Settings
from store.errors import LongtailError


def load(tmp_path, text):
    (tmp_path / "longtail.toml").write_text(text, "utf-8")
    return Settings.load(tmp_path / "longtail.toml")


def test_the_template_shows_the_real_defaults(tmp_path, monkeypatch):
    monkeypatch.delenv("LONGTAIL_MODEL")
    assert load(tmp_path, re.sub(r"^# (\w+ = )", r"\1", TEMPLATE, flags=re.MULTILINE)) == Settings()


def test_the_environment_overrules_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("LONGTAIL_MODEL", "from/environment")
    monkeypatch.setenv("LONGTAIL_THRESHOLDS__SHARP_YAW_RATE_DPS", "11")
    settings = load(tmp_path, '\ufeffmodel = "from/file"\n[thresholds]\nslight_yaw_rate_dps = 2')
    assert settings.model == "from/environment"
    assert (settings.thresholds.slight_yaw_rate_dps, settings.thresholds.sharp_yaw_rate_dps) == (2, 11)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model = ", "not valid TOML"),
        ('witheld_splits = ["val"]', "witheld_splits"),
        ('withheld_splits = ["dev"]', "withheld_splits"),
        ("[thresholds]\nslight = 1", "thresholds.slight"),
        ('[thresholds]\nwithheld_splits = ["val"]', "thresholds.withheld_splits"),
        ("[thresholds]\nslight_acceleration_mps2 = 9", "between 0 and its strong"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, cause):
    with pytest.raises(LongtailError, match=rf"longtail\.toml.*{cause}"):
        load(tmp_path, text)
