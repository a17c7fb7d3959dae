"""How often a take is passed, flagged or found empty, and how wrong each kind is.

python -m benchmarks.doubts FOLDER [SOUND_FILE ...]
The folder is as for benchmarks.transcription; the further files hold no speech.
"""

import itertools
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from annotator.settings import Settings
from annotator.speech import audio, loading
from benchmarks.transcription import Clip, errors, read_clips
from store.lanes import CORES
from store.vocabulary import Language


def trials(folder: str, sound_files: tuple[str, ...]) -> Iterator[tuple[str, Clip, audio.Samples]]:
    random = np.random.default_rng(0)
    for clip in read_clips(folder):
        speech = audio.read(clip.path)[1]
        yield "as recorded", clip, speech
        for ratio_db in (5, -3):
            noise = random.normal(0, speech.std() / 10 ** (ratio_db / 20), len(speech))
            yield f"white noise, signal at {ratio_db} dB", clip, (speech + noise).astype(np.float32)
        other = Language(random.choice([language for language in Language if language != clip.language]))
        yield "another language chosen", clip._replace(language=other, transcript=""), speech
    for path, language in zip(map(Path, sound_files), itertools.cycle(Language)):
        yield "no speech", Clip(path, language, ""), np.pad(audio.read(path)[1], audio.SAMPLE_RATE_HZ // 2)


def main(folder: str, *sound_files: str) -> None:
    transcriber, tried = loading.load(Settings(), recordings=CORES), list(trials(folder, sound_files))
    heard = transcriber.side_by_side(lambda trial: transcriber.transcribe(trial[2], trial[1].language), tried)
    groups = defaultdict(list)
    for (kind, clip, _), transcript in zip(tried, heard, strict=True):
        groups[kind, transcript.doubt or ("passed" if transcript.text else "nothing heard")].append(
            (clip, transcript)
        )
    for (kind, verdict), pairs in sorted(groups.items()):
        clips, transcripts = map(list, zip(*pairs, strict=True))
        print(f"{kind}, {verdict}: {len(pairs)}", errors(clips, transcripts) if clips[0].transcript else "")


if __name__ == "__main__":
    main(*sys.argv[1:])
