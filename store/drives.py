"""Queries about own drives and their cuts."""

from collections.abc import Iterable, Sequence

from sqlalchemy import func
from sqlmodel import Session, col, select

from store.errors import LongtailError
from store.tables import Cut, Drive, Reel, Scenario
from store.vocabulary import Camera

_FIRST_ID = 1_000_001  # seven digits like KITScenes' own, and far from those


def get(session: Session, name: str) -> Drive:
    if drive := session.get(Drive, name):
        return drive
    known = (
        f"It has {', '.join(names(session)[:10])}."
        if names(session)
        else "Add one with `longtail drive add`."
    )
    raise LongtailError(f"This project has no drive {name!r}. {known}")


def names(session: Session) -> Sequence[str]:
    return session.exec(select(Drive.name).order_by(Drive.name)).all()


def reels(session: Session, name: str) -> dict[Camera, Reel]:
    """In the order of Camera."""
    found = {reel.camera: reel for reel in session.exec(select(Reel).where(Reel.drive_name == name))}
    return {camera: found[camera] for camera in Camera if camera in found}


def cuts(session: Session, name: str) -> Sequence[tuple[Cut, Scenario]]:
    query = select(Cut, Scenario).join(Scenario).where(Cut.drive_name == name)
    return session.exec(query.order_by(col(Cut.at_s), col(Scenario.id))).all()


def places(session: Session) -> Iterable[tuple[str, str, float, float]]:
    """Every cut's scenario, drive, at_s and pose_s."""
    return session.exec(select(Cut.scenario_id, Cut.drive_name, Cut.at_s, Cut.pose_s))


def uncleared_ids(session: Session) -> set[str]:
    """Of the scenarios whose drive is not cleared for publication."""
    return set(session.exec(select(Cut.scenario_id).join(Drive).where(~col(Drive.is_cleared))))


def route_fingerprints(session: Session) -> dict[str, str]:
    """By drive."""
    return dict(session.exec(select(Drive.name, Drive.fingerprint)).all())


def footage_fingerprints(session: Session) -> Iterable[tuple[str, str]]:
    """Each after its drive."""
    return session.exec(select(Reel.drive_name, Reel.fingerprint))


def free_id(session: Session) -> str:
    """A scenario id that tells nothing of the drive, since it is released."""
    number = _FIRST_ID + session.exec(select(func.count()).select_from(Cut)).one()
    while session.get(Scenario, str(number)):
        number += 1
    return str(number)
