"""Our transcription beside stock faster-whisper, with the same weights, clip by clip in one run.

python -m benchmarks.transcription FOLDER [MODEL]
The folder's manifest.tsv has the columns file, language and transcript.
"""

import csv
import sys
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel
from opencc import OpenCC

from annotator.settings import Settings
from annotator.speech import audio, models
from annotator.speech.transcription import Transcriber
from store.vocabulary import Language

_SIMPLIFIED = OpenCC("t2s")


def comparable(text: str, language: str) -> str:
    """Without case, accents or punctuation. Chinese is Simplified and counted in characters."""
    decomposed = unicodedata.normalize("NFKD", _SIMPLIFIED.convert(text).lower().replace("-", " "))
    plain = "".join(character for character in decomposed if character.isalnum() or character.isspace())
    return " ".join("".join(plain.split()) if language == "zh" else plain.split())


def main(folder: str, model: str = Settings().model) -> None:
    weights = models.prepare(model)
    stock, ours = WhisperModel(str(weights), device="cpu"), Transcriber(weights)
    engines = {
        "stock": lambda path, language: "".join(s.text for s in stock.transcribe(str(path), language)[0]),
        "ours": lambda path, language: ours.transcribe(audio.read(path)[1], Language(language)),
    }
    clips = list(
        csv.DictReader((Path(folder) / "manifest.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    )
    seconds: dict[str, float] = defaultdict(float)
    pairs = defaultdict(list)
    for clip in clips:
        language = clip["language"]
        for name, transcribe in engines.items():
            started = time.perf_counter()
            text = transcribe(Path(folder) / clip["file"], language)
            seconds[name] += time.perf_counter() - started
            for group in (language, "pooled"):
                pairs[name, group].append(
                    (comparable(clip["transcript"], language), comparable(text, language))
                )

    for name in engines:
        errors = ", ".join(
            f"{group} {100 * jiwer.wer(*map(list, zip(*pairs[name, group], strict=True))):.1f} %"
            for group in (*Language, "pooled")
            if pairs[name, group]
        )
        speed = seconds["stock"] / seconds[name]
        print(f"{name}: {seconds[name] / len(clips):.2f} s a clip, {speed:.1f}×; errors {errors}")


if __name__ == "__main__":
    main(*sys.argv[1:])
