"""The dataset card: a release's README.md, whose header also tells `datasets` how to load it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence

import yaml

from exporters import kitscenes, manifest, shards
from exporters.rows import Row, Tally
from store.tables import Source
from store.vocabulary import Language, Split

FILE_NAME = "README.md"

_BODY = """\
# {title}

Driving scenarios with reference trajectories and reasoning traces, in the format of
[KITScenes LongTail](https://huggingface.co/datasets/KIT-MRT/KITScenes-LongTail).
Made with LongTail Annotator.

```python
from datasets import load_dataset

scenario = load_dataset("path/to/this/folder")["{first_split}"][0]
scenario["frames_camera_front"][-1]  # the front view at t0
scenario["trajectory"]["past"]
scenario["reasoning"]["english"]["situational_awareness"]
```

## Contents

{counts}

## Columns

A scenario is 4 s of past and 5 s of future at 5 Hz around a time t0. Positions are in metres
from the car at t0, x forward and y left.

| column | holds |
| --- | --- |
| `scenario_id` | a string; leading zeros matter |
| `driving_instruction` | what the driver was told, in English |
| `scenario_type`, `scenario_types` | the first type, and all of them |
| `frames_camera_*` | six cameras, the past only; the last frame is t0; empty where a camera is absent |
| `trajectory` | `past` (21 points) and five references (25 points); `[[-100, -100]]` if absent or withheld |
| `reasoning` | by language: what was noticed, then four actions with reasons; `""` if unanswered |

Each reference carries the Multi-Maneuver Score (MMS) of its category:

{scores}

## Sources and licence

{sources}

`{manifest}` names each scenario's source and camera rig.
"""


def render(rows: Sequence[Row], splits: Mapping[Split, Tally], mms: Mapping[str, int]) -> str:
    sources = list({json.dumps(row.source): row.source for row in rows}.values())
    synthetic = any(source["synthetic"] for source in sources)
    title = "Synthetic driving scenarios" if synthetic else "Driving scenarios with reasoning traces"
    header = {
        "pretty_name": title,
        "license": sorted({source["licence"] for source in sources}),
        "language": [str(language) for language in Language],
        "tags": ["autonomous-driving", "reasoning", *(["synthetic"] if synthetic else [])],
        "configs": [
            {
                "config_name": "default",
                # Without this, load_dataset would return an earlier export's cached rows.
                "description": f"content {_content_hash(rows)}",
                "data_files": [{"split": str(split), "path": f"data/{split}-*"} for split in splits],
            }
        ],
    }
    body = _BODY.format(
        title=title,
        first_split=next(iter(splits)),
        counts=_counts(splits),
        scores=_table(["reference", "MMS"], [(f"`{category}`", score) for category, score in mms.items()]),
        sources="\n".join(map(_source, sources)),
        manifest=manifest.FILE_NAME,
    )
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n\n{body}"


def _content_hash(rows: Sequence[Row]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(json.dumps([row.split, shards.values(row), row.frames], sort_keys=True).encode())
    return digest.hexdigest()[:16]


def _counts(splits: Mapping[Split, Tally]) -> str:
    languages = [f"{field.title()} answers" for field in kitscenes.LANGUAGE_FIELDS.values()]
    lines = [
        (
            f"{split} (futures and reasoning withheld)" if tally.is_withheld else split,
            tally.scenarios,
            tally.references,
            *(tally.answers[language] for language in kitscenes.LANGUAGE_FIELDS),
        )
        for split, tally in splits.items()
    ]
    return _table(["split", "scenarios", "references", *languages], lines)


def _table(heads: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in (heads, ["---"] * len(heads), *lines))


def _source(source: Source) -> str:
    # A source can come from someone else's manifest, so it must stay text.
    name, credit, licence = (
        re.sub(r"([\\`*_\[\]<>&])", r"\\\1", " ".join(text.split()))
        for text in (source["name"], source["credit"], source["licence"])
    )
    return f"- **{name}**. {credit} Licence: {licence}."
