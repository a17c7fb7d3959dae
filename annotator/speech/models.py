"""Gets a Whisper model onto this machine: any folder or Hugging Face id, in either weight format."""

import hashlib
import io
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub
from filelock import FileLock
from safetensors import SafetensorError
from tqdm.auto import tqdm

from store.errors import LongtailError

OnDownload = Callable[[int, int], None]
"""Is given the bytes so far, and in all."""

_FILES = [
    "*config.json",
    "tokenizer.json",
    "vocabulary.*",
    "model.bin",
    "model.safetensors",
    "model-*.safetensors",
]


def prepare(model: str, on_download: OnDownload = lambda done, total: None) -> Path:
    """A folder that faster-whisper can load. Only the first use of a model needs the network."""
    local = Path(model).expanduser()
    if (local / "model.bin").exists():
        return local
    version = [(str(f.resolve()), f.stat().st_mtime_ns) for f in sorted(local.glob("model*.safetensors"))]
    key = hashlib.sha256(repr(version or model).encode()).hexdigest()[:16]
    cache = huggingface_hub.cached_assets_path("longtail-annotator", subfolder="models")
    ready, partial = cache / key, cache / f"{key}.partial"
    with FileLock(cache / f"{key}.lock"):  # a server and a command may both be first
        if not ready.exists():
            source = local if version else _download(model, on_download)
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            _fill(partial, source, model)
            partial.rename(ready)
    return ready


def _download(model: str, on_download: OnDownload) -> Path:
    class Reporter(tqdm):  # type: ignore[misc]
        """The client keeps three bars; each one that counts bytes is heard, and none is printed."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if self.unit == "B" and self.total:
                on_download(int(self.n), int(self.total))

    try:
        return Path(huggingface_hub.snapshot_download(model, allow_patterns=_FILES, tqdm_class=Reporter))
    except (
        Exception
    ) as error:  # the client passes on its HTTP library's errors, which share no base with its own
        cause = str(error).strip().partition("\n")[0]
        raise LongtailError(
            f"The speech model {model} is no folder with a Whisper model, and could not be downloaded "
            f"from huggingface.co ({cause}). Check the name and the network, or set `model` in longtail.toml."
        ) from error


def _fill(target: Path, source: Path, model: str) -> None:
    if (source / "model.bin").exists():
        shutil.copytree(source, target, dirs_exist_ok=True)
        return
    from annotator.speech.conversion import convert  # it loads PyTorch where that is installed

    try:
        convert(source, target)
    except (OSError, KeyError, TypeError, ValueError, SafetensorError) as error:
        raise LongtailError(
            f"The speech model {model} could not be converted ({error!r}). It must be a Whisper with "
            "CTranslate2 weights, or with safetensors weights, tokenizer.json and generation_config.json."
        ) from error
