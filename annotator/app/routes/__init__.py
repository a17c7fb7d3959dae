"""The browser's way to the verbs. What must not be lost comes here, since Streamlit can drop a trigger."""

from starlette.routing import BaseRoute

from annotator.app.routes import answering, drawing, drives, machine_microphone, reviewing, viewing
from annotator.project import Project


def for_project(project: Project) -> list[BaseRoute]:
    parts = (viewing, answering, drawing, reviewing, drives, machine_microphone)
    return [route for part in parts for route in part.for_project(project)]
