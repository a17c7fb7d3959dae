"""Cuts scenarios from a drive."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmodel import Session

from annotator.driving.kinematics import PAST_POINTS
from annotator.project import Project
from annotator.scenarios import actions, clips
from annotator.scenarios.drives import footage
from annotator.scenarios.drives.footage import Footage
from annotator.scenarios.drives.recording import Recording
from annotator.work import drives, overlaps, wording
from store import drives as stored_drives
from store import scenarios
from store.errors import LongtailError
from store.tables import Clip, Cut, Drive, Scenario
from store.vocabulary import Camera, Split


@dataclass(frozen=True)
class Made:
    scenario_id: str
    split: Split
    is_new: bool

    def __str__(self) -> str:
        lead = "Cut" if self.is_new else "This was cut before, as"
        return f"{lead} scenario {self.scenario_id}, in {self.split}."


def cut(
    project: Project,
    name: str,
    at_s: float,
    instruction: str,
    *,
    scenario_id: str | None = None,
    types: Sequence[str] = (),
    split: Split | None = None,
) -> Made:
    """Without a split, it joins the cuts that it overlaps, or else train. Repeating a cut changes nothing."""
    instruction, stored_types = wording.line(instruction, "An instruction"), wording.types(types)
    scenario_id = None if scenario_id is None else wording.line(scenario_id, "A scenario's id", 200)
    with project.database.reading() as session:
        drive, recording = drives.load(session, name)
        if earlier := _same_cut(session, name, at_s, instruction, scenario_id, split):
            return earlier
    if refusal := recording.refusal(at_s) if math.isfinite(at_s) else "The time of a cut must be a number.":
        raise LongtailError(f"Drive {name}: {refusal}")
    indices = {camera: recording.nearest_frames(camera, at_s) for camera in recording.footages}
    # The slow part comes before the transaction, so that experts can save meanwhile.
    with storing_frames(project, recording.footages, indices) as names, project.database.writing() as session:
        check_unchanged(session, drive)
        scenarios.refuse_mixing(session, is_synthetic_source=False)
        if earlier := _same_cut(session, name, at_s, instruction, scenario_id, split):
            return earlier
        scenario = Scenario(
            id=scenario_id or stored_drives.free_id(session),
            split=split or Split.TRAIN,
            instruction=instruction,
            types=stored_types,
            past=[],
            rig=drive.rig,
            source=drive.source,
        )
        session.add(scenario)
        session.flush()
        place(
            session,
            project,
            scenario,
            Cut(scenario_id=scenario.id, drive_name=name, at_s=at_s, pose_s=0),
            recording,
        )
        put_clips(session, project, scenario.id, names)
        scenario.split = _shared_split(session, scenario.id, split)
        return Made(scenario.id, scenario.split, is_new=True)


def place(session: Session, project: Project, scenario: Scenario, cut: Cut, recording: Recording) -> None:
    """Gives a scenario the trajectory and the actions of its time in the recording."""
    cut.pose_s = cut.at_s + recording.pose_lead_s
    cut.indices = {camera: recording.nearest_frames(camera, cut.at_s) for camera in recording.footages}
    track_m = recording.route.around(cut.pose_s).round(3).tolist()
    scenario.past, scenario.future = track_m[:PAST_POINTS], track_m[PAST_POINTS:]
    session.add(cut)
    actions.assign(session, scenario, project.settings.thresholds, {})


@contextmanager
def storing_frames(
    project: Project, footages: Mapping[Camera, Footage], indices: Mapping[Camera, list[int]]
) -> Iterator[dict[Camera, list[str]]]:
    """Gives their names. If the block fails, those that no clip uses are deleted again."""
    names = store_frames(project, footages, indices)
    try:
        yield names
    except Exception:
        remove_unused(project, {name for frames in names.values() for name in frames})
        raise


def store_frames(
    project: Project, footages: Mapping[Camera, Footage], indices: Mapping[Camera, list[int]]
) -> dict[Camera, list[str]]:
    """Returns their names."""
    images = {camera: footage.pictures(footages[camera], indices[camera]) for camera in indices}
    return clips.write_files(project, images, {})[0]


def put_clips(
    session: Session, project: Project, scenario_id: str, names: Mapping[Camera, list[str]]
) -> None:
    for camera, frames in names.items():
        if not all(map(project.frames.has, frames)):
            raise LongtailError(
                "Another change removed these frames meanwhile. Nothing was stored; try again."
            )
        session.merge(
            Clip(
                scenario_id=scenario_id, camera=camera, past=frames[:PAST_POINTS], future=frames[PAST_POINTS:]
            )
        )


def remove_unused(project: Project, names: set[str]) -> None:
    """No frame may outlive its anonymisation. As a writer, so that no cut takes one up meanwhile."""
    with project.database.writing() as session:
        clips.remove_files(project, names - scenarios.frame_names(session))


def check_unchanged(session: Session, read_earlier: Drive) -> Drive:
    drive = stored_drives.get(session, read_earlier.name)
    if (drive.revision, drive.created_at) != (read_earlier.revision, read_earlier.created_at):
        raise LongtailError(f"Drive {drive.name} was changed meanwhile. Nothing was stored; try again.")
    return drive


def _same_cut(
    session: Session, name: str, at_s: float, instruction: str, scenario_id: str | None, split: Split | None
) -> Made | None:
    for cut, scenario in stored_drives.cuts(session, name):
        is_same = (cut.at_s, scenario.instruction) == (at_s, instruction)
        if is_same and scenario_id in (None, scenario.id) and split in (None, scenario.split):
            return Made(scenario.id, scenario.split, is_new=False)
    if scenario_id and session.get(Scenario, scenario_id):
        raise LongtailError(f"This project has a scenario {scenario_id!r} already. Choose another id.")
    return None


def _shared_split(session: Session, scenario_id: str, wanted: Split | None) -> Split:
    others = sorted(overlaps.chains(session).get(scenario_id, set()) - {scenario_id})
    id_in = {scenarios.get(session, id_).split: id_ for id_ in others}
    if len(id_in.keys() | ({wanted} if wanted else set())) > 1:
        named = " and ".join(f"{id_} in {split}" for split, id_ in id_in.items())
        raise LongtailError(
            f"This cut overlaps scenario {named}. Overlapping cuts must share a split, as one shows the "
            "other's future: use that split, or keep t0 more than 9 s away."
        )
    return wanted or next(iter(id_in), Split.TRAIN)
