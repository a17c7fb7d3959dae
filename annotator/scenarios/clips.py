"""Checks a scenario's frames and writes their files and previews."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from annotator.project import Project
from annotator.scenarios import previews
from store.errors import LongtailError
from store.frames import frame_name
from store.lanes import CORES
from store.tables import Clip
from store.vocabulary import Camera


@dataclass(frozen=True)
class _Frame:
    camera: Camera
    name: str
    image: bytes
    is_on_disk: bool
    preview: bytes | None


def write_files(
    project: Project, images: Mapping[Camera, list[bytes]], stored: Mapping[Camera, Clip]
) -> tuple[dict[Camera, list[str]], int]:
    """Returns the frames' names for cameras that had no clip, and how many lost files came back.

    Nothing is written unless every new frame decodes.
    """

    def check(camera: Camera, index: int, image: bytes) -> _Frame | None:
        try:
            name = frame_name(image, previews.EXTENSIONS[str(previews.open_image(image).format)])
            if (clip := stored.get(camera)) and name not in clip.past + clip.future:
                return None  # the camera keeps the frames that people have seen
            is_on_disk = project.frames.has(name)
            preview = None if is_on_disk else previews.render(image, previews.width_px(camera))
        except LongtailError as error:
            raise LongtailError(f"frame {index + 1} of camera {camera} {error}") from error
        return _Frame(camera, name, image, is_on_disk, preview)

    def write(frame: _Frame) -> None:
        project.frames.add(frame.name, frame.image)
        if frame.preview:
            project.previews(previews.width_px(frame.camera)).add(frame.name, frame.preview)

    jobs = [(camera, index, image) for camera in images for index, image in enumerate(images[camera])]
    # Hashing, decoding and writing all release the interpreter's lock.
    with ThreadPoolExecutor(CORES) as pool:
        frames = [frame for frame in pool.map(lambda job: check(*job), jobs) if frame]
    absent = {(frame.camera, frame.name): frame for frame in frames if not frame.is_on_disk}.values()
    with ThreadPoolExecutor(16) as pool:  # many, so that the disk can merge their syncs
        list(pool.map(write, absent))

    names = {
        camera: [frame.name for frame in frames if frame.camera is camera]
        for camera in images
        if images[camera] and camera not in stored
    }
    return names, sum(frame.camera in stored for frame in absent)


def remove_files(project: Project, names: Iterable[str]) -> None:
    """With their previews."""
    for name in names:
        for folder in (project.frames, *map(project.previews, previews.WIDTHS_PX)):
            folder.path(name).unlink(missing_ok=True)
