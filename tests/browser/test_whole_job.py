"""Import, watch, answer aloud, draw, export, load: with the command from a built wheel."""

import re
import shutil
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from annotator.speech import audio
from tests.support import running, samples
from tests.support.browsing import card, drag, expect_state, record, text_of, type_answer, visit


@dataclass
class Job:
    scenario_id: str
    split: str
    frame_size: tuple
    speech: dict  # by language: the samples, and what they say if Whisper can make it out


def real_job(longtail, folder, _request):
    surround = {
        f"frames_camera_{camera}": samples.shared(f"nuscenes_surround_frame/CAM_{name}.jpg").read_bytes()
        for camera in samples.CAMERAS
        for name in [camera.upper().replace("REAR", "BACK")]
    }
    frames = {column: samples.images([image] * 21) for column, image in surround.items()}
    rows = [samples.real_row(record, **frames) for record in samples.real_records()[:3]]
    longtail("import", samples.write(folder / "val-00000-of-00001.parquet", rows))
    clips = ["en/fleurs-004.flac", "es/asterisk-conf-onlyperson.flac", "zh/aishell-S0150W0319.flac"]
    manifest = (line.split("\t") for line in samples.shared("speech/manifest.tsv").read_text().splitlines())
    speech = {
        language: (audio.read(samples.shared(f"speech/{file}"))[1], sentence)
        for file, language, sentence, *_ in manifest
        if file in clips
    }
    return Job("0000900", "val", (1600, 900), speech)


def synthetic_job(_longtail, folder, request):
    shutil.copytree(request.getfixturevalue("demo_original"), folder / "project")
    sentences = {
        "en": "The light is green, and I can turn right.",
        "es": "Voy a girar a la derecha porque la calle está libre.",
    }
    speech = {language: (samples.speak(text, language), text) for language, text in sentences.items()}
    speech["zh"] = samples.speak("前面是绿灯，我可以向右转。", "zh"), None
    return Job("demo-2", "train", (876, 568), speech)


def resembles(heard, sentence):
    """Single words vary with the moment at which a take begins. Unrelated sentences reach about 0.35."""
    return SequenceMatcher(None, heard.lower(), sentence.lower()).ratio() > 0.6


@pytest.mark.parametrize("prepare", [real_job, synthetic_job])
def test_the_whole_job(prepare, longtail_from_wheel, open_browser, load_dataset, tmp_path, request):
    folder = tmp_path / "project"
    job = prepare(
        partial(running.longtail, "--project", folder, program=longtail_from_wheel, cwd=tmp_path),
        tmp_path,
        request,
    )

    heard = {}
    with running.serving(folder, program=longtail_from_wheel) as server:
        for language, (sound, sentence) in job.speech.items():
            page = open_browser(hears=samples.wav(samples.silence(0.7), sound))
            visit(page, f"{server.url}/?scenario={job.scenario_id}&language={language}")
            record(page, len(sound) / audio.SAMPLE_RATE_HZ + 1.2)
            expect(card(page, 1).locator(".summary")).to_contain_text(re.compile(r"\S"), timeout=120_000)
            heard[language] = text_of(page, 1)
            assert sentence is None or resembles(heard[language], sentence)
            if card(page, 1).get_attribute("data-state") == "doubtful":  # as a robot's voice may well be
                card(page, 1).locator(".head").click()
                page.keyboard.press("Enter")
            expect_state(page, 1, "saved")
            for number in (2, 3, 4):
                type_answer(page, number, f"typed in {language}")
            card(page, 5).locator("textarea").fill("saved by leaving it, as Enter would lead on")
            card(page, 1).locator(".head").click()
            expect(page.locator(".card[data-state=saved]")).to_have_count(5)
        heard["zh"] += "前方有行人。"
        type_answer(page, 1, heard["zh"])
        expect_state(page, 1, "saved")
        expect(card(page, 1).locator(".number")).to_have_css(
            "background-color", "rgb(11, 122, 117)"
        )  # our theme

        page.get_by_role("link", name="Draw").click()
        page.locator(".desk.draw").wait_for()
        drag(page, (0, 0), (20, 4))
        page.get_by_role("button", name="Reach").click()
        page.get_by_role("radio", name="Crash").click()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved 25 waypoints")).to_be_visible()

        page.get_by_role("link", name="Release").click()
        page.get_by_role("button", name="Export").click()
        expect(page.get_by_text("Wrote version 1.0.0")).to_be_visible()
        expect(page.get_by_text("t0, of 21 frames")).to_be_visible()

    split = load_dataset(folder / "release")[job.split]
    scenario = split[list(split["scenario_id"]).index(job.scenario_id)]
    for language, field in samples.LANGUAGES.items():
        assert scenario["reasoning"][field]["situational_awareness"] == heard[language]
        assert scenario["reasoning"][field]["reason_steering_first_3s"] == f"typed in {language}"
    crash = np.array(scenario["trajectory"]["crash"])
    assert crash.shape == (25, 2)
    assert crash[-1] == pytest.approx([20, 4], abs=0.3)
    assert [frame.size for frame in scenario["frames_camera_front"]] == [job.frame_size] * 21
