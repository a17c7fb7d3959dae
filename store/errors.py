"""The error that users see."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class LongtailError(Exception):
    """Something a user can put right. The message is a sentence that says how, and needs no traceback."""


class Forbidden(LongtailError):  # noqa: N818
    """Someone's role does not allow it."""


def first_cause(error: "ValidationError") -> str:
    """Where the first fault is, and what it is."""
    first = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
