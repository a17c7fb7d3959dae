"""The parts of requests that several routes share."""

from typing import Annotated

from pydantic import Field

from annotator.app.routes.routing import Body

TakeId = Annotated[str, Field(pattern=r"^[0-9a-f-]{32,36}$")]
RowId = Annotated[int, Field(ge=0, lt=2**31)]
Desk = Annotated[str, Field(pattern=r"^[0-9a-f]{0,32}$")]


class OneScenario(Body):
    scenario_id: str


class Task(OneScenario):
    author: str


class OneAnswer(Body):
    author: str
    answer_id: RowId
