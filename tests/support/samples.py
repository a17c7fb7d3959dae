"""Synthetic rows in the KITScenes format, written without our exporter, and the way to real data."""

import io
import json
import subprocess
import wave
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from huggingface_hub import hf_hub_download
from PIL import Image

from annotator.speech import audio
from annotator.work import editions, imports, snapshots
from annotator.work.editions import Edition
from store.vocabulary import Category
from tests.support.programs import require

CHECKOUT = Path(__file__).parents[2]
MISSING = [[-100.0, -100.0]]
CAMERAS = ["front", "front_left", "front_right", "rear", "rear_left", "rear_right"]
CATEGORIES = ["expert_like", "wrong_speed", "neglect_instruction", "off_road", "crash"]
LANGUAGES = {"en": "english", "es": "spanish", "zh": "chinese"}
TRACE = {
    "situational_awareness": "I am approaching a bend.",
    "acceleration_first_3s": "maintain the current speed",
    "reason_acceleration_first_3s": "because the road is free",
    "steering_first_3s": "steer straight",
    "reason_steering_first_3s": "to stay in my lane",
    "acceleration_last_2s": "maintain the current speed",
    "reason_acceleration_last_2s": "to keep up with traffic",
    "steering_last_2s": "steer straight",
    "reason_steering_last_2s": "to follow the road",
}
NO_TRACE = dict.fromkeys(TRACE, "")


def shared(name):
    path = CHECKOUT.parent / "shared" / "data" / name
    return path if path.exists() else pytest.skip(f"needs the real data in ../shared/data/{name}")


def real_records():
    return [json.loads(line) for line in shared("kitscenes/val_trajectories.jsonl").read_text().splitlines()]


def real_references(record):
    return {
        Category(name): np.array(record[name])[-25:, :2] for name in CATEGORIES if record[name] != MISSING
    }


def real_row(record, **overrides):
    trajectories = {name: record[name] for name in ["past", *CATEGORIES]}
    scalars = {name: record[name] for name in ("driving_instruction", "scenario_type")}
    return row(record["scenario_id"], **trajectories | scalars | overrides)


def jpeg(label, size=(48, 32)):
    """A different picture for each label."""
    noise = np.random.default_rng(zlib.crc32(label.encode())).integers(0, 256, (8, 12, 3), np.uint8)
    file = io.BytesIO()
    Image.fromarray(noise).resize(size).save(file, "JPEG")
    return file.getvalue()


def images(frames):
    return [{"bytes": frame, "path": "/recordings/2025-03-14_secret-route.jpg"} for frame in frames]


def drive(speed_mps=10.0, acceleration_mps2=0.0, yaw_rate_dps=0.0):
    """(past, future) of a car that starts to accelerate and turn at t0."""
    times_s = np.arange(-4000, 5001) / 1000
    since_s = times_s.clip(0)
    speeds_mps = (speed_mps + acceleration_mps2 * since_s).clip(0)
    places = (speeds_mps * np.exp(1j * np.radians(yaw_rate_dps) * since_s)).cumsum()[::200] / 1000
    points = np.column_stack([(places - places[20]).real, (places - places[20]).imag]).round(2).tolist()
    return points[:21], points[21:]


def row(scenario_id="0000001", frame_count=2, **overrides):
    """Overrides are named for a column, a trajectory or a language."""
    past, future = drive()
    trajectory = dict.fromkeys(CATEGORIES, MISSING) | {"past": past, "expert_like": future}
    reasoning = dict.fromkeys(LANGUAGES.values(), NO_TRACE)
    frames = {
        f"frames_camera_{camera}": images(jpeg(f"{scenario_id} {camera} {n}") for n in range(frame_count))
        for camera in CAMERAS
    }
    return {
        "scenario_id": scenario_id,
        "driving_instruction": "drive straight on",
        "scenario_type": "4 intersection",
        **frames,
        "trajectory": {name: overrides.pop(name, points) for name, points in trajectory.items()},
        "reasoning": {name: overrides.pop(name, trace) for name, trace in reasoning.items()},
        **overrides,
    }


def write(path, rows, row_group_size=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=row_group_size)
    return path


def import_files(project, *paths):
    report = imports.Report()
    imports.run(project, imports.find(paths, report), report)
    return report


def import_rows(project, *rows, split="train"):
    return import_files(
        project, write(project.folder.parent / "in" / f"{split}-00000-of-00001.parquet", rows)
    )


def rows_of(project):
    """As an export would be handed them."""
    with snapshots.of_project(project, Edition()) as (summary, contents):
        return contents.load(list(summary.split_of))


def released_texts(project):
    """Of the first scenario, by language and question; those of unfinished traces too."""
    return {(one["language"], one["number"]): one["text"] for one in rows_of(project)[0].records["traces"]}


def summary_of(project):
    return editions.summarise(project, Edition())


def released_rows(folder):
    """By id, as pyarrow reads them."""
    files = sorted(folder.glob("data/*.parquet"))
    return {row["scenario_id"]: row for file in files for row in pq.read_table(file).to_pylist()}


def speak(text, language="en", voice="en/en_US/ljspeech/medium/en_US-ljspeech-medium"):
    """Synthetic speech, as samples. English is natural enough for the small Whispers of the tests."""
    if language != "en":
        return speak_like_a_robot(text, language)
    import piper  # only after annotator.speech, which switches off ONNX Runtime's usage reports

    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        _loaded(piper.PiperVoice, voice).synthesize_wav(
            text, writer, piper.SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.7)
        )
    return audio.decode(file.getvalue())


@cache
def _loaded(kind, voice):
    return kind.load(
        *(hf_hub_download("rhasspy/piper-voices", voice + end) for end in (".onnx", ".onnx.json"))
    )


def speak_like_a_robot(text, language="en"):
    voice = {"en": "en-us", "es": "es", "zh": "cmn-latn-pinyin"}[language]
    command = [require("espeak-ng"), "-v", voice, "-s", "140", "--stdout", text]
    return audio.decode(subprocess.run(command, capture_output=True, check=True).stdout)


def silence(seconds):
    return np.zeros(round(seconds * audio.SAMPLE_RATE_HZ), np.float32)


def wav(*parts):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, audio.SAMPLE_RATE_HZ, 0, "NONE", ""))
        writer.writeframes((np.concatenate(parts).clip(-1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def without_portaudio(folder):
    """Variables under which Python finds no such library, as on a machine that lacks it."""
    (folder / "sitecustomize.py").write_text(
        "import ctypes.util\nctypes.util.find_library = lambda name: None"
    )
    return {"PYTHONPATH": str(folder)}
