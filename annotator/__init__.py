"""LongTail Annotator: watch, answer aloud, draw, export."""
