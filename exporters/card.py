"""The dataset card: a release's README.md, whose header also tells `datasets` how to load it."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from pathlib import Path

import yaml

from exporters import charts, configs, kitscenes, licences
from exporters.manifest import File, Origin
from exporters.markdown import as_text, table
from exporters.rows import About, Contents, Tally
from store.tables import Source
from store.vocabulary import Language, Split

FILE_NAME = "README.md"

_BODY = Path(__file__).with_suffix(".md")
_FOLDERS = {"default": "data"} | {config: config for config in configs.FIELDS}
_EXAMPLES = {
    "default": 'scenario = load_dataset(path)["{split}"][0]\n'
    'views = scenario["frames_camera_front"]  # the last is t0\n'
    'noticed = scenario["reasoning"]["english"]["situational_awareness"]',
    configs.TRACES: 'answers = load_dataset(path, "traces")["{split}"]  # every expert\'s, without images',
    configs.REFERENCES: 'references = load_dataset(path, "references")["{split}"]',
}
_SIZES = {1000: "n<1K", 10_000: "1K<n<10K", 100_000: "10K<n<100K", 1_000_000: "100K<n<1M"}


def draw_charts(contents: Contents) -> dict[str, str]:
    """By file name."""
    answers = sum((tally.answers for tally in contents.splits.values()), Counter[Language]())
    counts = {
        "Scenarios by split": {str(split): tally.scenarios for split, tally in contents.splits.items()},
        "Scenarios by type": {name[2:]: tally.scenarios for name, tally in contents.types.items()},
        "Answers by language": {
            name.title(): answers[language] for language, name in kitscenes.LANGUAGE_FIELDS.items()
        },
    }
    return {f"charts/{title.split()[-1]}.svg": charts.bars(title, found) for title, found in counts.items()}


def render(
    contents: Contents,
    version: str,
    files: Mapping[str, File],
    origins: Sequence[Origin],
    models: Collection[str],
) -> str:
    about, sources = contents.about, list({json.dumps(o.source): o.source for o in origins}.values())
    is_synthetic = any(source["synthetic"] for source in sources)
    title = about.title or (
        "Synthetic driving scenarios" if is_synthetic else "Driving scenarios with reasoning traces"
    )
    splits_of = _splits_of(files)
    body = _BODY.read_text("utf-8").format(
        title=as_text(title),
        version=version,
        nature="Synthetic driving scenarios, of which none shows a real drive,"
        if is_synthetic
        else "Driving scenarios",
        scope="".join(f" {as_text(sentence)}" for sentence in about.scope),
        example="\n".join(
            _EXAMPLES[name].format(split=splits_of[name][0]) for name in _EXAMPLES if name in splits_of
        ),
        by_split=_counts("split", contents.splits),
        by_type=_counts("type", contents.types),
        charts="\n".join(f"![By {Path(name).stem}]({name})" for name in files if name.startswith("charts/")),
        configs="".join(_fields(config) for config in configs.FIELDS if config in splits_of),
        scores=table(
            ["reference", "MMS", "one penalty", "both"], [(f"`{c}`", *s) for c, s in about.scores.items()]
        ),
        models=f"Speech was transcribed by {as_text(', '.join(sorted(models)))}."
        if models
        else "No answer was transcribed.",
        thresholds=table(
            ["threshold", "value"],
            [
                (f"`{name}`", " or ".join(dict.fromkeys(f"{one[name]:g}" for one in about.thresholds)))
                for name in about.thresholds[0]
            ],
        ),
        licence=f"It is under {as_text(about.licence)}. Each source's terms hold for its scenarios too."
        if about.licence
        else "Each source's terms hold for its scenarios.",
        sources="\n".join(dict.fromkeys(map(_source, sources))),
        citation=_citation(about, title, version),
    )
    header = {
        "pretty_name": title,
        "license": licences.hub_ids([about.licence, *(source["licence"] for source in sources)]),
        "language": [str(code) for code in Language if any(t.answers[code] for t in contents.splits.values())]
        or ["en"],
        "task_categories": ["robotics", "visual-question-answering"],
        "size_categories": [
            next((name for size, name in _SIZES.items() if len(contents.stubs) < size), "1M<n<10M")
        ],
        "tags": ["autonomous-driving", "reasoning", *(["synthetic"] if is_synthetic else [])],
        "configs": [_config(name, splits, files) for name, splits in splits_of.items()],
    }
    return f"---\n{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---\n\n{body}"


def _splits_of(files: Collection[str]) -> dict[str, list[Split]]:
    """By config. One without rows is not named, since it would fail to load."""
    found = {
        config: [split for split in Split if any(name.startswith(f"{folder}/{split}") for name in files)]
        for config, folder in _FOLDERS.items()
    }
    return {config: splits for config, splits in found.items() if splits}


def _config(name: str, splits: list[Split], files: Mapping[str, File]) -> dict[str, object]:
    digests = "".join(file.sha256 for path, file in files.items() if path.startswith(f"{_FOLDERS[name]}/"))
    return {
        "config_name": name,
        # Without this, load_dataset would return an earlier export's cached rows.
        "description": f"content {hashlib.sha256(digests.encode()).hexdigest()[:16]}",
        "data_files": [
            {"split": str(split), "path": f"{_FOLDERS[name]}/{split}-*.parquet"} for split in splits
        ],
    }


def _counts(title: str, tallies: Mapping[Split, Tally] | Mapping[str, Tally]) -> str:
    languages = [f"{field.title()} answers" for field in kitscenes.LANGUAGE_FIELDS.values()]
    lines = [
        (
            f"{name} (futures and reasoning withheld)" if tally.is_withheld else name,
            tally.scenarios,
            tally.references,
            *(tally.answers[language] for language in kitscenes.LANGUAGE_FIELDS),
        )
        for name, tally in tallies.items()
    ]
    return table([title, "scenarios", "references", *languages], lines)


def _fields(config: str) -> str:
    lines = [(f"`{field.name}`", field.holds) for field in configs.FIELDS[config]]
    return f"\n### {config}\n\n{table(['field', 'holds'], lines)}\n"


def _source(source: Source) -> str:
    # A source can come from someone else's manifest, so it must stay text.
    name, credit, licence = map(as_text, (source["name"], source["credit"], source["licence"]))
    return f"- **{name}**. {credit} Licence: {licence}."


def _citation(about: About, title: str, version: str) -> str:
    def plain(words: str) -> str:
        return re.sub(r"([&%$#_])", r"\\\1", re.sub(r"[{}\\`]", "", " ".join(words.split())))

    fields = {
        "title": plain(title),
        "author": " and ".join(map(plain, about.authors)),
        "year": date.today().year,
        "note": f"Version {version}",
    }
    key = "_".join(re.findall("[a-z0-9]+", title.lower())[:3]) or "dataset"
    return (
        f"@misc{{{key},\n"
        + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        + "}"
    )
