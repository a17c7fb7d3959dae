"""Synthetic parquet files in the KITScenes format, for the benchmarks to import."""

import io
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from annotator.scenarios.demo import build
from annotator.scenarios.kitscenes import origins
from exporters import shards
from exporters.rows import Reason, Row
from store.frames import FrameFolder, frame_name
from store.vocabulary import QUESTION_NUMBERS, Category, Language, Split

FULL_SIZE_PX = (3504, 2272)
_GRAIN = 3.6  # brings a frame to the 0.6 MB of a real one


def write(path: Path, count: int, *, full_size: bool, with_traces: bool = True) -> Path:
    """Full-size scenarios have 126 frames, each with its own bytes; the others share six tiny ones."""
    scenario, scratch = build.film("demo-2"), path.with_suffix(".frames")
    scratch.mkdir()
    pictures = {
        camera: [_resized(frame, FULL_SIZE_PX) for frame in frames]
        if full_size
        else [_resized(frames[-1], (48, 32))]
        for camera, frames in scenario.past_frames.items()
    }
    trace = {number: Reason("steer straight", "to stay in the lane") for number in QUESTION_NUMBERS}

    folder, (source, rig) = FrameFolder(scratch, durable=False), origins.kitscenes()

    def add(image: bytes) -> str:
        folder.add(name := frame_name(image, "jpg"), image)
        return name

    def rows() -> Iterator[Row]:
        for index in range(count):
            if full_size or index == 0:
                # Decoders ignore what follows the end.
                frames = {
                    camera: [add(image + b"%d" % index) for image in images]
                    for camera, images in pictures.items()
                }
            yield Row(
                scenario_id=f"{index:07}",
                split=Split.TRAIN,
                instruction=scenario.instruction,
                types=scenario.types,
                frames=frames,
                past=scenario.past,
                references={Category.EXPERT_LIKE: scenario.future},
                traces=dict.fromkeys(Language, trace) if with_traces and index % 2 else {},
                rig=rig,
                source=source,
            )

    shards.write(path, list(rows()), folder)
    shutil.rmtree(scratch)
    return path


def _resized(frame: bytes, size_px: tuple[int, int]) -> bytes:
    smooth = np.asarray(Image.open(io.BytesIO(frame)).resize(size_px, Image.Resampling.BILINEAR))
    grain = np.random.default_rng(len(frame)).standard_normal((*smooth.shape[:2], 1), np.float32) * _GRAIN
    encoded = io.BytesIO()
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(encoded, "JPEG", quality=75)
    return encoded.getvalue()
