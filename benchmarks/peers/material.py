"""The tasks that every contestant gets: the same synthetic pictures, as frames or as clips."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import av
from PIL import Image

from annotator.driving.kinematics import STEP_S
from annotator.project import Project
from annotator.scenarios import clips, intake, previews
from annotator.scenarios.demo import build
from annotator.scenarios.incoming import Incoming
from store.frames import FrameFolder
from store.tables import Clip
from store.vocabulary import QUESTION_NUMBERS, Camera

SIZE_PX = (876, 568)
QUESTIONS = [f"question_{number}" for number in QUESTION_NUMBERS]


@dataclass(frozen=True)
class Material:
    ids: list[str]
    scenario: Incoming
    pictures: dict[Camera, list[Image.Image]]

    @classmethod
    def film(cls, task_count: int) -> "Material":
        scenario = build.film("demo-2")
        pictures = {
            camera: [Image.open(io.BytesIO(frame)).resize(SIZE_PX) for frame in frames]
            for camera, frames in scenario.past_frames.items()
        }
        return cls([f"{index:07}" for index in range(task_count)], scenario, pictures)

    def write_clips(self, folder: Path) -> dict[str, dict[Camera, str]]:
        """Returns each task's file names. They all differ, so that no task is in a cache before its turn."""
        folder.mkdir()
        names = {id_: {camera: f"{id_}-{camera}.mp4" for camera in self.pictures} for id_ in self.ids}
        for camera, pictures in self.pictures.items():
            _encode(pictures, clip := folder / f"{camera}.mp4")
            for of_task in names.values():
                (folder / of_task[camera]).hardlink_to(clip)
        return names

    def add_scenarios(self, project: Project) -> None:
        """As an import leaves them, previews included. Here too, each task has file names of its own."""
        frames = {camera: list(map(_jpeg, pictures)) for camera, pictures in self.pictures.items()}
        stored, _ = clips.write_files(project, frames, {})
        for id_ in self.ids:
            intake.add(project, replace(self.scenario, id=id_, past_frames={}, future_frames={}))
            with project.database.writing() as session:
                for camera, names in stored.items():
                    folders = (project.frames, project.previews(previews.width_px(camera)))
                    past = [_link(folders, name, f"{name[: -len(id_) - 4]}{id_}.jpg") for name in names]
                    session.add(Clip(scenario_id=id_, camera=camera, past=past, future=[]))


def _link(folders: Iterable[FrameFolder], name: str, new_name: str) -> str:
    for folder in folders:
        if folder.has(name):
            folder.path(new_name).hardlink_to(folder.path(name))
    return new_name


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return encoded.getvalue()


def _encode(pictures: list[Image.Image], path: Path) -> None:
    # With its index first and no reordered frames, a clip shows its first picture soonest.
    with av.open(path, "w", options={"movflags": "faststart"}) as file:
        stream = file.add_stream("libx264", round(1 / STEP_S), {"tune": "fastdecode,zerolatency"})
        stream.width, stream.height = SIZE_PX
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_image(picture)))
        file.mux(stream.encode())
