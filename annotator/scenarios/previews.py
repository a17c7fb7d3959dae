"""Small copies of frames, sized to their place on the page."""

import io
from pathlib import Path

from PIL import Image

from annotator.project import Project
from store.errors import LongtailError
from store.vocabulary import Camera

# A half, a quarter and an eighth of a KITScenes frame, to which JPEG decodes directly, several times faster.
ENLARGED_PX = 1752  # made only on demand
LARGE_PX = 876
SMALL_PX = 438
MAX_PIXELS = 50_000_000
EXTENSIONS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "WEBP": "webp"}


def width_px(camera: Camera) -> int:
    return LARGE_PX if camera is Camera.FRONT else SMALL_PX


def open_image(frame: bytes) -> Image.Image:
    """Reads only the header."""
    try:
        image = Image.open(io.BytesIO(frame), formats=("JPEG", "PNG", "WEBP"))
    except (OSError, Image.DecompressionBombError) as error:
        raise LongtailError("is not a readable JPEG, PNG or WebP image") from error
    if image.width * image.height > MAX_PIXELS:
        raise LongtailError(
            f"is {image.width}×{image.height}, above the limit of {MAX_PIXELS // 10**6} megapixels"
        )
    return image


def render(frame: bytes, width_px: int) -> bytes | None:
    """None for a frame that is small enough as it is. Decodes it either way, which finds damage."""
    image = open_image(frame)
    is_small = image.width <= width_px
    try:
        image.draft("RGB", (1, 1) if is_small else (width_px, image.height * width_px // image.width or 1))
        image.load()
    except (OSError, SyntaxError) as error:  # Pillow reports a broken PNG as a SyntaxError
        raise LongtailError(f"is damaged ({error})") from error
    if is_small:
        return None
    image.thumbnail((width_px, image.height), Image.Resampling.BILINEAR)
    preview = io.BytesIO()
    image.convert("RGB").save(preview, "JPEG", quality=85)
    return preview.getvalue()


def path(project: Project, name: str, width_px: int) -> Path:
    """The file to show for a frame, made now if the cache lacks it."""
    if width_px not in (ENLARGED_PX, LARGE_PX, SMALL_PX):
        raise LongtailError(f"Previews are {SMALL_PX}, {LARGE_PX} or {ENLARGED_PX} pixels wide.")
    cache = project.previews(width_px)
    if not cache.has(name):
        if not project.frames.has(name):
            raise LongtailError(f"The frame file {name} is missing. Import its scenario again to restore it.")
        original = project.frames.path(name)
        frame = original.read_bytes()
        if open_image(frame).width <= width_px:
            return original
        cache.add(name, render(frame, width_px) or frame)
    return cache.path(name)
