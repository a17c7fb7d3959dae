"""Makes the JPEGs that are stored and released, with nothing in them that tells a place, a time or a name."""

import io
import re
import struct

import numpy as np
from PIL import ExifTags, Image

from annotator.scenarios import previews
from store.errors import LongtailError

_QUALITY = 93
_PREVIEW_QUALITY = 85
_START, _END = b"\xff\xd8", b"\xff\xd9"
_JFIF, _EXIF, _ICC, _ADOBE = 0xE0, 0xE1, 0xE2, 0xEE
_SCAN = 0xDA
_CODING = {*range(0xC0, 0xD0), *range(0xDA, 0xE0)} - {0xC8}  # frame headers, tables and scans
# Within compressed data, 0xFF is followed only by 0 or by a restart code.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")


def stripped(jpeg: bytes, orientation: int) -> bytes:
    """The same compressed data, with only what its colours and its orientation need."""
    jfif, kept, at = b"", [], len(_START)
    while (marker := _MARKER.search(jpeg, at)) and marker[0] != _END:
        code, start = marker[0][1], marker.end()
        at = start + int.from_bytes(jpeg[start : start + 2])
        content = jpeg[start + 2 : at]
        if code == _SCAN and (following := _MARKER.search(jpeg, at)):
            at = following.start()
        if code in _CODING or (code == _ICC and content.startswith(b"ICC_PROFILE\0")):
            kept.append(jpeg[marker.start() : at])
        elif code == _ADOBE and content.startswith(b"Adobe"):
            kept.append(_segment(code, content[:12]))
        elif code == _JFIF and content.startswith(b"JFIF\0"):  # says that the colours are YCbCr
            jfif = _segment(code, content[:12] + b"\0\0")  # and no thumbnail
    if not marker:
        raise LongtailError("is damaged (its end is cut off)")
    return b"".join([_START, jfif, _orientation_segment(orientation), *kept, _END])


def encode(image: Image.Image, width_px: int | None = None) -> bytes:
    """With a width, a preview."""
    # A profile for grey or CMYK would not fit the converted pixels.
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
    image = _eight_bits(image)
    if width_px:
        image = image.resize(previews.fitted(image.size, width_px), Image.Resampling.BILINEAR, reducing_gap=2)
    image.info = {}  # from which Pillow would copy a comment
    file = io.BytesIO()
    image.save(file, "JPEG", quality=_PREVIEW_QUALITY if width_px else _QUALITY, icc_profile=profile)
    return file.getvalue()


def _eight_bits(image: Image.Image) -> Image.Image:
    if image.mode == "F":
        raise LongtailError("has floating-point pixels; save it with 8 or 16 bits")
    if image.mode.startswith("I"):  # Pillow's own conversion turns all above 255 white
        return Image.fromarray((np.asarray(image).clip(0, 2**16 - 1) >> 8).astype(np.uint8))
    if image.has_transparency_data:  # what was masked out must stay hidden
        return Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA")).convert(
            "RGB"
        )
    return image if image.mode in ("RGB", "L") else image.convert("RGB")


def _segment(code: int, content: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, code, len(content) + 2) + content


def _orientation_segment(orientation: int) -> bytes:
    if orientation == 1:
        return b""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return _segment(_EXIF, exif.tobytes())
