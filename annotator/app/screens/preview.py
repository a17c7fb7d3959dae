"""Shows a release as its files have it."""

from pathlib import Path
from typing import Any

import streamlit as st

from annotator.app.text import as_text
from annotator.scenarios import previews
from store.vocabulary import Category

_SHOWN_CHARACTERS = 200


def show(folder: Path) -> None:
    from exporters import kitscenes, manifest, reading  # Arrow would delay the server's start

    if not (written := manifest.read(folder)):
        st.write("Nothing yet. Export, and it is read back from the files here.")
        return
    places, size_mb = reading.ids(folder, written), sum(file.size for file in written.files.values()) / 1e6
    counts = reading.row_counts(folder, written).items()
    rows = (
        f"{name.replace('data', 'default')}: {', '.join(f'{split} {n:,}' for split, n in by_split.items())}"
        for name, by_split in counts
    )
    st.write(f"**Version {written.version}**, {size_mb:,.1f} MB. Rows in {' · '.join(rows)}")
    st.caption("  \n".join(as_text(line[:_SHOWN_CHARACTERS]) for line in written.history[0].changes))

    row = reading.scenario(folder, *places[st.selectbox("Scenario", places, width=200)])
    picture, texts = st.columns([2, 3])
    frames: list[Any] = next(filter(None, (row[column] for column in kitscenes.FRAME_COLUMNS.values())), [])
    if frames:
        picture.image(
            previews.render(frames[-1]["bytes"], previews.LARGE_PX) or frames[-1]["bytes"],
            f"t0, of {len(frames)} frames",
        )
    held = [category for category in Category if row["trajectory"][category] != kitscenes.MISSING]
    texts.text(f"Instruction: {row['driving_instruction']}\nReferences: {', '.join(held) or 'none'}")
    for language, trace in row["reasoning"].items():
        lines = (
            ": ".join(filter(None, [trace.get(kitscenes.ACTION_FIELDS.get(number)), trace[field]]))
            for number, field in kitscenes.TEXT_FIELDS.items()
        )
        texts.caption(language.title())
        texts.text("\n".join(filter(None, lines)) or "No trace")
