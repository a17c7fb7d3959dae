"""A speaker's say over their voice: whether it may be released, and its erasure."""

from sqlmodel import select

from annotator.project import BACKUPS, Project
from store import archive, people, takes, voices
from store.errors import LongtailError
from store.tables import Take


def is_shared(project: Project, name: str) -> bool:
    with project.database.reading() as session:
        person = people.named(session, name)
        return bool(person and person.shares_voice)


def share(project: Project, name: str, *, agrees: bool) -> None:
    with project.database.writing() as session:
        people.get_or_add(session, name).shares_voice = agrees


def erase(project: Project, name: str, *, waiting_too: bool = False) -> int:
    """For good, from the database and the automatic backups. The text stays. Returns the number of takes."""
    with project.database.writing() as session:
        person = people.get(session, name)
        waiting = session.exec(select(Take).where(Take.author_id == person.id, takes.IS_WAITING)).all()
        if waiting and not waiting_too:
            raise LongtailError(
                f"Takes of {person.name} that have no text yet: {len(waiting):,}. Nothing was erased. "
                "Let a worker transcribe them first, or give them up with --untranscribed-too."
            )
        for take in waiting:
            takes.fail(take, "its audio was erased")
        person.shares_voice = False
    count = voices.erase(project.database, person.name)
    archive.remove_leftovers(project.folder / BACKUPS)
    problems = []
    for backup in sorted((project.folder / BACKUPS).glob("*.zip")):
        try:
            voices.erase_in_backup(backup, person.name)
        except LongtailError as error:
            problems.append(str(error))
    if problems:
        raise LongtailError(f"The voice is erased everywhere else, but may remain here. {' '.join(problems)}")
    return count
