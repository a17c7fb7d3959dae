"""Real pictures with their own calibration, as scenarios."""

import json

import numpy as np

from annotator.scenarios import intake
from annotator.scenarios.incoming import Incoming
from store.tables import Source
from store.vocabulary import Camera, ScenarioType
from tests.support.samples import drive, shared

SOURCE = Source(name="test", credit="", licence="other", synthetic=False, unsettled_steps=0)
ALONG_CAMERA = [[0, -1, 0], [0, 0, -1], [1, 0, 0]]
_FRONT = {
    "K": [[400, 0, 400], [0, 400, 250], [0, 0, 1]],
    "R": ALONG_CAMERA,
    "t": [0, 0, 0],
    "image_size": [800, 500],
}
LEVEL_RIG = {"cameras": {"front": _FRONT}, "height_m": 1.5}


def add(project, scenario_id, track, rig, past_frames, future_frames=None):
    past, future = track
    incoming = Incoming(
        scenario_id,
        None,
        "drive straight on",
        [ScenarioType.SELECTED],
        past,
        future,
        rig,
        SOURCE,
        past_frames,
        future_frames or {},
    )
    intake.add(project, incoming)


def add_nuscenes(project):
    """One instant from six cameras, with a made-up drive."""
    folder, cameras, frames = shared("nuscenes_surround_frame"), {}, {}
    for name, entry in json.loads((folder / "calibration.json").read_text())["cameras"].items():
        camera = Camera(name.removeprefix("CAM_").replace("BACK", "REAR").lower())
        camera_from_ego = np.linalg.inv(entry["camera_to_ego"])[:3]
        cameras[camera] = {
            "K": entry["intrinsics"],
            "R": camera_from_ego[:, :3].tolist(),
            "t": camera_from_ego[:, 3].tolist(),
            "image_size": [entry["width"], entry["height"]],
        }
        frames[camera] = [(folder / entry["file"]).read_bytes()]
    add(project, "nuscenes", drive(7), {"cameras": cameras, "height_m": 0}, frames)


def add_kitti(project, t0_frame):
    """Every second frame, which is near enough to 5 Hz."""
    folder, chosen = shared("kitti_odometry_00_clip"), range(t0_frame - 40, t0_frame + 51, 2)
    poses = np.loadtxt(folder / "poses.txt").reshape(-1, 3, 4)
    places_m = (poses[chosen, :, 3] - poses[t0_frame, :, 3]) @ poses[t0_frame, :, :3] @ ALONG_CAMERA
    track = places_m[:, :2].tolist()
    intrinsics = np.loadtxt(folder / "calib.txt", usecols=range(1, 13)).reshape(3, 4)[:, :3]
    front = {"K": intrinsics.tolist(), "R": ALONG_CAMERA, "t": [0, 0, 0], "image_size": [1241, 376]}
    frames = [(folder / f"frames/{index:06}.jpg").read_bytes() for index in chosen]
    rig = {"cameras": {"front": front}, "height_m": 1.65}
    add(
        project,
        f"kitti-{t0_frame}",
        (track[:21], track[21:]),
        rig,
        {Camera.FRONT: frames[:21]},
        {Camera.FRONT: frames[21:]},
    )
