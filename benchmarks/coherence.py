"""How often each reader finds the action that a text is labelled with, and how long it takes.

python -m benchmarks.coherence FILE.tsv [MODEL]
The file is one of benchmarks/paraphrases; the model is a Hub id or a folder, for the embedding reader.
"""

import csv
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from annotator.driving.reading import Reader, read_by_rules
from annotator.work import embeddings
from store.vocabulary import Action, Language

QUESTION_OF_AXIS = {"speed": 2, "steering": 3}


class Paraphrase(NamedTuple):
    language: Language
    number: int
    action: Action | None
    text: str


def read_paraphrases(path: Path) -> list[Paraphrase]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Paraphrase(
                Language(row["language"]),
                QUESTION_OF_AXIS[row["axis"]],
                None if row["action"] == "none" else Action(row["action"]),
                row["text"],
            )
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def readings(reader: Reader, paraphrases: list[Paraphrase]) -> list[tuple[Paraphrase, Action | None]]:
    groups = defaultdict(list)
    for paraphrase in paraphrases:
        groups[paraphrase.number, paraphrase.language].append(paraphrase)
    return [
        pair
        for (number, language), group in groups.items()
        for pair in zip(group, reader([each.text for each in group], number, language), strict=True)
    ]


def accuracy(read: list[tuple[Paraphrase, Action | None]]) -> str:
    correct = sum(paraphrase.action == action for paraphrase, action in read)
    return f"{100 * correct / len(read):5.1f} % ({correct}/{len(read)})" if read else "no rows"


def report(name: str, reader: Reader, paraphrases: list[Paraphrase]) -> None:
    start_s = time.perf_counter()
    readings(reader, list({each._replace(action=None, text="-") for each in paraphrases}))
    ready_s = time.perf_counter()
    read = readings(reader, paraphrases)
    each_us = 1e6 * (time.perf_counter() - ready_s) / len(read)
    print(f"{name}: {each_us:.1f} µs a text, after {1e3 * (ready_s - start_s):.0f} ms to prepare")
    for label, languages in [*((language, {language}) for language in Language), ("pooled", set(Language))]:
        rows = [pair for pair in read if pair[0].language in languages]
        naming = [pair for pair in rows if pair[0].action]
        print(f"  {label:6}  all rows {accuracy(rows):20}  rows that name an action {accuracy(naming)}")


def main(file: str, model: str | None = None) -> None:
    paraphrases = read_paraphrases(Path(file))
    report("rules", read_by_rules, paraphrases)
    if model:
        report(model, embeddings.load(model), paraphrases)


if __name__ == "__main__":
    main(*sys.argv[1:])
