"""Our transcription beside stock faster-whisper, with the same weights, clip by clip in one run.

python -m benchmarks.transcription FOLDER [MODEL]
The folder's manifest.tsv has the columns file, language and transcript.
"""

import csv
import sys
import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import jiwer
from faster_whisper import WhisperModel
from opencc import OpenCC

from annotator.settings import CPU_MODEL, Settings
from annotator.speech import audio, models
from annotator.speech.transcription import Transcriber, Transcript
from annotator.speech.whisper import Whisper
from store.lanes import CORES
from store.vocabulary import Language

_SIMPLIFIED = OpenCC("t2s")


class Clip(NamedTuple):
    path: Path
    language: Language
    transcript: str


def comparable(text: str, language: str) -> str:
    """Without case, accents or punctuation. Chinese is Simplified and counted in characters."""
    decomposed = unicodedata.normalize("NFKD", _SIMPLIFIED.convert(text).lower().replace("-", " "))
    plain = "".join(character for character in decomposed if character.isalnum() or character.isspace())
    return " ".join("".join(plain.split()) if language == "zh" else plain.split())


def stock(whisper: WhisperModel, clip: Clip) -> Transcript:
    return Transcript("".join(part.text for part in whisper.transcribe(str(clip.path), clip.language)[0]), "")


def ours(transcriber: Transcriber, clip: Clip) -> Transcript:
    return transcriber.transcribe(audio.read(clip.path)[1], clip.language)


def errors(clips: list[Clip], heard: list[Transcript]) -> str:
    pairs = defaultdict(list)
    for clip, transcript in zip(clips, heard, strict=True):
        for group in (clip.language, "pooled"):
            pairs[group].append(
                [comparable(text, clip.language) for text in (clip.transcript, transcript.text)]
            )
    return ", ".join(
        f"{group} {100 * jiwer.wer(*map(list, zip(*pairs[group], strict=True))):.1f} %"
        for group in (*Language, "pooled")
        if pairs[group]
    )


def read_clips(folder: str) -> list[Clip]:
    if not (manifest := Path(folder, "manifest.tsv")).exists():
        sys.exit(f"{manifest}: no such file. `python -m benchmarks.clips` makes a folder of clips.")
    rows = csv.DictReader(manifest.read_text("utf-8").splitlines(), delimiter="\t")
    return [Clip(Path(folder) / row["file"], Language(row["language"]), row["transcript"]) for row in rows]


def main(folder: str, model: str = CPU_MODEL) -> None:
    clips = read_clips(folder)
    weights = models.prepare(model)
    whisper = Whisper(weights)
    one_by_one: dict[str, Callable[[Clip], Transcript]] = {
        "stock": partial(stock, WhisperModel(str(weights), device="cpu")),
        "ours": partial(ours, Transcriber(whisper, model, Settings(driving_vocabulary=False))),
        "ours, driving vocabulary": partial(
            ours, Transcriber(whisper, model, Settings(driving_vocabulary=True))
        ),
    }
    side_by_side = {
        "stock, a clip a core": partial(
            stock, WhisperModel(str(weights), "cpu", cpu_threads=1, num_workers=CORES)
        ),
        "ours, a clip a core": partial(ours, Transcriber(Whisper(weights, lanes=CORES), model, Settings())),
    }

    seconds: dict[str, float] = defaultdict(float)
    heard = defaultdict(list)
    for clip in clips:
        for name, transcribe in one_by_one.items():
            started = time.perf_counter()
            heard[name].append(transcribe(clip))
            seconds[name] += time.perf_counter() - started
    for name, transcribe in side_by_side.items():
        started = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            heard[name] = list(pool.map(transcribe, clips))
        seconds[name] = time.perf_counter() - started

    for name, transcripts in heard.items():
        flagged = sum(transcript.doubt is not None for transcript in transcripts)
        print(
            f"{name}: {seconds[name] / len(clips):.2f} s a clip, {seconds['stock'] / seconds[name]:.1f}×; "
            f"errors {errors(clips, transcripts)}; {flagged} of {len(clips)} flagged"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
