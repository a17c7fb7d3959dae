"""A project's own drives: add one, cut it, calibrate it, and ready it for publication."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.app import desk, forms
from annotator.app.text import as_label
from annotator.project import Project
from annotator.work import drives, recutting, wording
from store.errors import LongtailError
from store.vocabulary import Camera, Language


def show(project: Project, row: DeltaGenerator) -> None:
    names = drives.names(project)
    if not names:
        with st.container(horizontal_alignment="center"), st.container(width=760):
            st.header("Add your first drive", anchor=False)
            _add_form(project)
        return

    if st.query_params.get("drive") not in names:
        st.query_params["drive"] = names[0]
    name = st.query_params["drive"]
    with row:
        st.selectbox(
            "Drive",
            names,
            names.index(name),
            key=f"drive {name}",
            on_change=lambda: st.query_params.update(drive=st.session_state[f"drive {name}"]),
            label_visibility="collapsed",
            width=260,
        )
        described = drives.describe(project, name)
        st.popover("What was understood").text("\n".join(drives.in_words(described)))
        st.space("stretch")
        is_cleared = st.toggle(
            "Cleared for publication", described["is_cleared"], key=f"{name} {described['is_cleared']}"
        )
        if is_cleared != described["is_cleared"]:
            drives.clear(project, name, is_cleared=is_cleared)
            st.rerun()
        if st.button("Replace frames"):
            _replace_dialog(project, described)
        if not described["scenarios"] and st.button("Remove"):
            forms.submit(lambda: _remove(project, name))
        if st.button("Add a drive", icon=":material/add:"):
            st.dialog("Add a drive", width="medium")(_add_form)(project)
    footages = [camera["path"] for camera in described["cameras"].values()]
    desk.show(
        project,
        "drive",
        Language.ENGLISH,
        {"task": {"drive": name, "footages": footages}},
        on_changed_change=lambda: None,
    )


def _add_form(project: Project) -> None:
    with st.form("add", border=False):
        st.caption("Give paths on the machine that serves this page. The files stay where they are.")
        name = st.text_input("Name", placeholder="Never released")
        poses = st.text_input("Pose log", placeholder="CSV, TUM, KITTI or GPX")
        paths = _path_inputs([Camera.FRONT])
        times = st.text_input("Times file, if any", placeholder="For KITTI poses, or a folder's images")
        with st.expander("More cameras"):
            paths |= _path_inputs(camera for camera in Camera if camera is not Camera.FRONT)
        with st.expander("Offset, columns, rate, rig file, credit"):
            offset_s = st.number_input(
                "Offset: seconds from the first pose to the first frame",
                value=None,
                placeholder="0, unless both have dates",
            )
            columns = st.text_input("Columns with unusual names", placeholder="time=t, x=east, y=north")
            fps = st.number_input("Images a second, for a folder without times", 1.0, 1000.0, None)
            rig = st.text_input("Rig file", placeholder="Without one, calibrate the front camera afterwards")
            credit = st.text_input("Credit, for the dataset card")
            licence = st.text_input("Licence, as the Hugging Face Hub spells it", "other")
        is_wanted = st.form_submit_button("Add", type="primary")

    def add() -> str:
        from annotator.work import drive_intake  # pandas and the rest would delay the server's start

        if not (poses_path := _path(poses)):
            raise LongtailError("A drive needs a pose log.")
        named = wording.pairs(filter(str.strip, columns.split(",")), "Columns")
        offsets_s = {} if offset_s is None else dict.fromkeys(paths, offset_s)
        request = drive_intake.Request(
            name, poses_path, paths, _path(times), named, fps, offsets_s, _path(rig), None, credit, licence
        )
        with st.spinner("Reading the log and the footage"):
            understood = drive_intake.read(request)
        drive_intake.store(project, understood)
        st.query_params["drive"] = understood.drive.name
        return "Added. Check its duration, rates and gaps under “What was understood”."

    if is_wanted:
        forms.submit(add)


@st.dialog("Replace frames", width="medium")
def _replace_dialog(project: Project, described: dict[str, Any]) -> None:
    with st.form("replace", border=False):
        st.write(
            "With the same frames, anonymised by your own tool or moved elsewhere. "
            "Answers and references stay; the project's copies of the old frames are deleted."
        )
        paths = _path_inputs(described["cameras"])
        is_wanted = st.form_submit_button("Replace", type="primary")

    def replace() -> str:
        bar = st.empty()
        count = recutting.replace_frames(
            project, described["name"], paths, lambda done, total: bar.progress(done / total)
        )
        return f"Scenarios with new frames: {count:,}."

    if is_wanted:
        forms.submit(replace)


def _remove(project: Project, name: str) -> str:
    drives.remove(project, name)
    return f"Removed {name}. Its files stay where they are."


def _path_inputs(cameras: Iterable[Camera]) -> dict[Camera, Path]:
    typed = {
        camera: st.text_input(
            f"{as_label(camera).capitalize()} camera", placeholder="A video, or a folder of images"
        )
        for camera in cameras
    }
    return {camera: path for camera, text in typed.items() if (path := _path(text))}


def _path(typed: str) -> Path | None:
    """File managers copy a path with quotes around it."""
    return Path(plain).expanduser() if (plain := typed.strip().strip("\"'")) else None
