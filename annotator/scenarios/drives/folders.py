"""Lists a folder's images in natural order, and reads them as frames."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path

from PIL import Image

from annotator.scenarios import previews
from annotator.scenarios.drives import jpegs
from annotator.scenarios.drives.footage import (
    MAX_FRAMES,
    ChangedError,
    Footage,
    MovedError,
    fingerprint,
    naming,
)
from store.errors import LongtailError
from store.lanes import CORES

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
MAX_FILE_BYTES = 500_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_SAMPLES = 16
_DECIMAL = re.compile(r"([0-9]+)(?:\.([0-9]+))?")
_WHOLE = re.compile(r"([0-9]+)()")


def survey(path: Path) -> Footage:
    names = _natural_order(_listed(path))
    if len(names) < 2:
        raise LongtailError(
            "holds a single image, and a drive needs one for each frame"
            if names
            else "holds no JPEG, PNG, WebP, BMP or TIFF images (folders inside it are not searched)"
        )
    sizes_bytes = tuple((path / name).stat().st_size for name in names)
    size_px = None
    for index in _sampled(len(names)):
        with _opened(path / names[index], sizes_bytes[index]) as (_, image):
            size_px = _checked_size(image, size_px, names[0])
    assert size_px
    return Footage(
        path, size_px, _fingerprint(path, names, sizes_bytes), names=names, sizes_bytes=sizes_bytes
    )


def pictures(footage: Footage, indices: Sequence[int], width_px: int | None) -> list[bytes]:
    folder, names = footage.path, footage.names

    def picture(index: int) -> bytes:
        with _opened(folder / names[index], footage.sizes_bytes[index]) as (content, image):
            _checked_size(image, footage.size_px, names[0])
            if image.format in ("JPEG", "MPO"):
                jpeg = jpegs.stripped(content, previews.orientation(image))
                # Decoding at the smallest size is the quick way to find damage.
                preview = previews.render(jpeg, width_px or 1)
                return preview if width_px and preview else jpeg
            image = previews.upright(image, previews.orientation(image))
            return jpegs.encode(image, width_px)

    # A preview does without the listing, which grows with the drive.
    if width_px is None and (differing := set(_listed(folder)).symmetric_difference(names)):
        with naming(folder / min(differing)):
            raise LongtailError("has been added or removed since the drive was added; undo that")
    with ThreadPoolExecutor(CORES) as pool:
        found = list(pool.map(picture, indices))
    if _fingerprint(folder, names, footage.sizes_bytes) != footage.fingerprint:
        raise ChangedError
    return found


def _listed(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        images = (
            entry.name
            for entry in entries
            if entry.name.lower().endswith(SUFFIXES) and not entry.name.startswith(".") and entry.is_file()
        )
        names = list(islice(images, MAX_FRAMES + 1))
    if len(names) > MAX_FRAMES:
        raise LongtailError(f"has more than the limit of {MAX_FRAMES:,} frames; split it")
    return names


def _natural_order(names: list[str]) -> tuple[str, ...]:
    """1.25 precedes 1.5, unless names such as cam0.1 and cam0.10 show that the dot is no decimal point."""

    def key(name: str, number: re.Pattern[str]) -> str:
        # A number's length comes first, so that text compares as its value does.
        def sortable(match: re.Match[str]) -> str:
            whole, fraction = match[1].lstrip("0"), (match[2] or "").rstrip("0")
            return f"\1{chr(len(whole))}{whole}{fraction}\0"

        return number.sub(sortable, name.rpartition(".")[0].casefold())

    for number in (_DECIMAL, _WHOLE):
        keyed = sorted((key(name, number), name) for name in names)
        twins = next(((one[1], other[1]) for one, other in pairwise(keyed) if one[0] == other[0]), None)
        if not twins:
            return tuple(name for _, name in keyed)
    raise LongtailError(f"holds the same frame twice, as {' and '.join(twins or ())}; keep one of each")


def _sampled(count: int) -> list[int]:
    return sorted({(count - 1) * n // (_SAMPLES - 1) for n in range(_SAMPLES)})


def _fingerprint(folder: Path, names: Sequence[str], sizes_bytes: Sequence[int]) -> str:
    middles = ((folder / names[index], sizes_bytes[index] // 2) for index in _sampled(len(names)))
    return fingerprint(sizes_bytes, middles)


@contextmanager
def _opened(path: Path, size_bytes: int) -> Iterator[tuple[bytes, Image.Image]]:
    """The file, and its image."""
    with naming(path):
        if not path.is_file():
            raise MovedError
        if path.stat().st_size != size_bytes:
            raise ChangedError
        if size_bytes > MAX_FILE_BYTES:
            raise LongtailError(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        content = path.read_bytes()
        image = previews.open_image(content, _FORMATS)
        try:
            if image.format == "TIFF":
                image.load()  # which turns it upright, unlike any other format
            yield content, image
        except (OSError, SyntaxError, ValueError) as error:
            raise LongtailError(f"is damaged ({error})") from error


def _checked_size(
    image: Image.Image, expected_px: tuple[int, int] | None, first_name: str
) -> tuple[int, int]:
    size_px = previews.upright_size(image)
    if expected_px and size_px != expected_px:
        raise LongtailError(
            f"is {size_px[0]}×{size_px[1]}, but {first_name} is {expected_px[0]}×{expected_px[1]};"
            " a camera's frames must all have one size"
        )
    return size_px
