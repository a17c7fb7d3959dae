"""Makes folders of clips for benchmarks.transcription.

python -m benchmarks.clips held-out FOLDER TUNED_FOLDER [ROOT]
    Real prompts that are not in TUNED_FOLDER. Needs Debian's asterisk-core-sounds-{en,es}-g722 under ROOT.
python -m benchmarks.clips driving FOLDER
    Synthetic answers, in quiet and in noise. Needs espeak-ng.
"""

import csv
import gzip
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np

from annotator.speech import audio
from tests.support.samples import speak, wav

Clip = tuple[str, str, audio.Samples]  # language, transcript, sound

_SPEAKERS = {"en": "en_US_f_Allison", "es": "es_MX_f_Allison"}
_HELD_OUT_A_LANGUAGE = 40
_VOICES = ("en/en_US/john/medium/en_US-john-medium", "en/en_GB/cori/high/en_GB-cori-high")
_NOISE_DB = 10  # below the speech
# Model-written.
_ANSWERS = {
    "en": [
        "because the lorry in the right lane is braking",
        "to merge onto the motorway behind the van",
        "to yield to the cyclist in the roundabout",
        "I see cones narrowing the lane and a worker on the hard shoulder",
        "because a tram is pulling out of the stop",
        "to keep clear of the kerb and the parked cars",
        "because the road is wet and there is spray from the truck",
        "to let the pedestrian finish crossing",
        "the traffic light has turned amber and the bus ahead is indicating",
        "to follow the bend of the slip road",
        "because oncoming traffic has the right of way",
        "there is slush between the lanes and the markings are hard to see",
    ],
    "es": [
        "porque el camión del carril derecho está frenando",
        "para incorporarme a la autopista detrás de la furgoneta",
        "para ceder el paso al ciclista en la rotonda",
        "veo conos que estrechan el carril y un operario en el arcén",
        "porque el tranvía sale de la parada",
        "para separarme del bordillo y de los coches aparcados",
        "porque la calzada está mojada y hay poca visibilidad",
        "el semáforo está en ámbar y el autobús ha puesto el intermitente",
    ],
}


def held_out(tuned_folder: str, root: str = "/") -> Iterator[Clip]:
    share = Path(root) / "usr/share"
    tuned = {path.stem.removeprefix("asterisk-") for path in Path(tuned_folder).glob("*/*")}
    for language, speaker in _SPEAKERS.items():
        script = share / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
        # Whole sentences without digits or remarks, whose spelling would be a matter of taste.
        lines = re.findall(
            r"^([\w-]+): ([^\d\[(<*#\n]{40,250})$", gzip.decompress(script.read_bytes()).decode(), re.M
        )
        files = {share / f"asterisk/sounds/{speaker}/{name}.g722": text for name, text in lines}
        fresh = [path for path in files if path.exists() and path.stem not in tuned]
        for path in random.Random(0).sample(fresh, _HELD_OUT_A_LANGUAGE):
            with av.open(path, format="g722") as container:
                sound = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
            yield language, files[path], (sound / 2**15).astype(np.float32)


def driving() -> Iterator[Clip]:
    noise = np.random.default_rng(0)
    for language, answers in _ANSWERS.items():
        for text in answers:
            sounds = (
                [speak(text, voice=voice) for voice in _VOICES]
                if language == "en"
                else [speak(text, language)]
            )
            for sound in sounds:
                yield language, text, sound
                yield (
                    language,
                    text,
                    sound + noise.normal(0, sound.std() / 10 ** (_NOISE_DB / 20), len(sound)),
                )


def write(folder: Path, clips: Iterable[Clip]) -> None:
    folder.mkdir(parents=True)
    with (folder / "manifest.tsv").open("w", encoding="utf-8", newline="") as file:
        manifest = csv.writer(file, delimiter="\t")
        manifest.writerow(["file", "language", "transcript"])
        for index, (language, transcript, sound) in enumerate(clips):
            (folder / f"{index:03}.wav").write_bytes(wav(sound))
            manifest.writerow([f"{index:03}.wav", language, transcript])


if __name__ == "__main__":
    kind, target, *arguments = sys.argv[1:]
    write(Path(target), {"held-out": held_out, "driving": driving}[kind](*arguments))
