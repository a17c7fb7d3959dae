"""Strategies that damage sound input: as bytes, as lines of text, or as the structure that it holds."""

import copy
import json
import math

from hypothesis import strategies as st

ODD_NUMBERS = [0, -1, 1e-99, 1e9, -1e15, 1e99, 1e308, 2**63 - 1, -(2**63), math.nan, math.inf]
ODD_TEXTS = [
    *("", " ", "-", "#", '"', "'", "<", ",", ";", "\t", "\r", "\0", "\ufeff", "\u2028", "²", "٣", "时间"),
    *("nan", "inf", "0", "-1", "1e99", "-1e99", "1e-99", "1e999", "9" * 400, "1,5", "1.2.3", "235959"),
    *("0001-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00", "2024-13-45T99:99:99", "25:61:61", "x" * 200_000),
]
_WORDS = [b"\0" * 4, b"\xff" * 4, b"\xff" * 8, b"\x7f\xff\xff\xff", b"\xff\xff\xff\x7f", b"\1\0\0\0"]

odd_values = st.sampled_from([None, True, [], {}, [[]], 10**30, *ODD_NUMBERS]) | st.sampled_from(ODD_TEXTS)


def _place(draw, length):
    """Near the start, where headers are, or anywhere: Hypothesis alone favours small numbers."""
    anywhere = st.integers(0, 2**16).map(lambda n: n * 2_654_435_761)
    return draw(st.integers(0, 120) | anywhere) % max(length, 1)


@st.composite
def to_bytes(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = _place(draw, len(content))
        end = start + draw(st.sampled_from([1, 4, 64, 1000, len(content)]))
        piece = content[start:end]
        noise = draw(st.binary(min_size=1, max_size=8) | st.sampled_from(_WORDS))
        overwritten = noise + piece[len(noise) :]
        change = draw(st.sampled_from([overwritten, overwritten, b"", 2 * piece, bytes(len(piece))]))
        content = content[:start] + change + content[end:]
    return content


@st.composite
def to_sequence(draw, items):
    """Stretches are lost, repeated or reversed."""
    for _ in range(draw(st.integers(0, 2))):
        start = _place(draw, len(items))
        end = start + draw(st.sampled_from([1, 2, 5, 30, len(items)]))
        piece = items[start:end]
        items = items[:start] + draw(st.sampled_from([[], 2 * piece, piece[::-1]])) + items[end:]
    return items


@st.composite
def to_cells(draw, rows):
    rows = [list(row) for row in draw(to_sequence(rows))]
    for _ in range(draw(st.integers(0, 3))):
        start, column, text = (
            _place(draw, len(rows)),
            draw(st.integers(0, 11)),
            draw(st.sampled_from(ODD_TEXTS)),
        )
        for row in rows[
            start : start + (draw(st.sampled_from([1, 2, 8, len(rows)])) if len(text) < 500 else 1)
        ]:
            row[column % len(row)] = text
    return rows


@st.composite
def to_structure(draw, value):
    """One part, at any depth, is replaced or removed."""
    holder, key = (root := [copy.deepcopy(value)]), 0
    while isinstance(inner := holder[key], dict | list) and inner and draw(st.integers(0, 7)) < 7:
        holder, key = (
            inner,
            draw(st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner))))),
        )
    alike = {float: ODD_NUMBERS, int: ODD_NUMBERS, str: ODD_TEXTS}.get(type(inner), [None])
    if holder is not root and draw(st.integers(0, 4)) == 4:
        del holder[key]
    elif isinstance(inner, bytes):
        holder[key] = draw(to_bytes(inner))
    else:
        holder[key] = draw(st.sampled_from(alike) | odd_values)
    return root[0]


def to_json(value):
    """As a file's bytes."""
    return st.one_of(
        to_structure(value).map(lambda changed: json.dumps(changed).encode()),
        to_bytes(json.dumps(value).encode()),
        st.sampled_from([b"[" * 100_000, b'{"a":' * 100_000, b"9" * 100_000, b'"\\ud800"']),
    )
