"""What the last server to start has left for processes that were not started as it was."""

from typing import Any, Literal

from sqlmodel import Session

from store.tables import Bulletin

Topic = Literal["address", "cookie", "speech"]


def post(session: Session, topic: Topic, content: dict[str, Any]) -> None:
    session.merge(Bulletin(topic=topic, content=content))


def read(session: Session, topic: Topic) -> dict[str, Any]:
    bulletin = session.get(Bulletin, topic)
    return bulletin.content if bulletin else {}
