"""Small copies of frames, sized to their place on the page."""

import io
import struct
from collections.abc import Sequence
from pathlib import Path

from PIL import ExifTags, Image

from annotator.project import Project
from store.errors import LongtailError
from store.vocabulary import Camera

# A half, a quarter and an eighth of a KITScenes frame, to which JPEG decodes directly, several times faster.
ENLARGED_PX = 1752  # made only on demand
LARGE_PX = 876
SMALL_PX = 438
WIDTHS_PX = SMALL_PX, LARGE_PX, ENLARGED_PX
MAX_PIXELS = 50_000_000
EXTENSIONS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "WEBP": "webp"}
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def width_px(camera: Camera) -> int:
    return LARGE_PX if camera is Camera.FRONT else SMALL_PX


def open_image(frame: bytes, formats: Sequence[str] = ("JPEG", "PNG", "WEBP")) -> Image.Image:
    """Reads only the header, as a rule."""
    try:
        image = Image.open(io.BytesIO(frame), formats=tuple(formats))
        image.decodermaxblock = len(
            frame
        )  # in one piece, or threads would wait for each other at every 64 kB
        check_size(*image.size)
        if image.format == "PNG" and b"eXIf" in frame:
            image.load()  # its orientation may follow the pixels
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        kinds = f"{', '.join(formats[:-1])} or {formats[-1]}".replace("WEBP", "WebP")
        raise LongtailError(f"is not a readable {kinds} image") from error
    return image


def check_size(width_px: int, height_px: int) -> None:
    if width_px * height_px > MAX_PIXELS:
        raise LongtailError(f"is {width_px}×{height_px}, above the limit of {MAX_PIXELS // 10**6} megapixels")


def orientation(image: Image.Image) -> int:
    """The tag by which `datasets` turns a released frame upright; 1 if it is upright as stored."""
    try:
        # PNG's own method would decode every image.
        tag = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    except (OSError, SyntaxError, ValueError, struct.error):  # damaged EXIF
        return 1
    return int(tag) if tag in _TURNS else 1


def upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def turned_size(size_px: tuple[int, int], orientation: int) -> tuple[int, int]:
    """The upright size of a stored one, and the reverse."""
    return size_px[::-1] if orientation >= 5 else size_px


def upright_size(image: Image.Image) -> tuple[int, int]:
    return turned_size(image.size, orientation(image))


def fitted(size_px: tuple[int, int], width_px: int | None) -> tuple[int, int]:
    """The size of a smaller copy, which is never enlarged."""
    if width_px is None or width_px >= size_px[0]:
        return size_px
    return width_px, max((size_px[1] * width_px + size_px[0] // 2) // size_px[0], 1)


def render(frame: bytes, width_px: int) -> bytes | None:
    """None for a frame that is upright and small enough as it is. Decodes it either way, to find damage."""
    image = open_image(frame)
    turn = orientation(image)
    full_px = turned_size(image.size, turn)
    is_fit = full_px[0] <= width_px and turn == 1
    size_px = fitted(full_px, width_px)
    try:
        image.draft("RGB", (1, 1) if is_fit else turned_size(size_px, turn))
        image.load()
    except (OSError, SyntaxError) as error:  # Pillow reports a broken PNG as a SyntaxError
        raise LongtailError(f"is damaged ({error})") from error
    if is_fit:
        return None
    image = upright(image, turn).convert("RGB").resize(size_px, Image.Resampling.BILINEAR, reducing_gap=2)
    preview = io.BytesIO()
    image.save(preview, "JPEG", quality=85)
    return preview.getvalue()


def path(project: Project, name: str, width_px: int) -> Path:
    """The file to show for a frame, made now if the cache lacks it."""
    if width_px not in WIDTHS_PX:
        raise LongtailError(f"Previews are {SMALL_PX}, {LARGE_PX} or {ENLARGED_PX} pixels wide.")
    cache = project.previews(width_px)
    if not cache.has(name):
        if not project.frames.has(name):
            raise LongtailError(f"The frame file {name} is missing. Import its scenario again to restore it.")
        original = project.frames.path(name)
        frame = original.read_bytes()
        image = open_image(frame)
        if image.width <= width_px and orientation(image) == 1:
            return original
        cache.add(name, render(frame, width_px) or frame)
    return cache.path(name)
