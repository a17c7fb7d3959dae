"""The error that users see."""


class LongtailError(Exception):
    """Something a user can put right. The message is a sentence that says how, and needs no traceback."""
