"""What every reader owes any input: a result or a clear error, soon, and without a warning."""

import resource
import time
import warnings
from contextlib import contextmanager

from hypothesis import HealthCheck, event, settings

from store.errors import LongtailError

_MOST_CPU_S = 10
_MOST_GROWTH_KB = 500_000
_LONGEST_MESSAGE = 1500


def share_of_examples(share):
    """Of the profile's, so that a slow reader gets fewer."""
    return settings(
        max_examples=round(share * settings().max_examples), suppress_health_check=list(HealthCheck)
    )


@contextmanager
def result_or_clear_error(*names):
    """An error must name one of these files."""
    started_s, peak_kb = time.thread_time(), _peak_kb()
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            yield
    except LongtailError as error:
        event("refused")
        assert any(name in str(error) for name in names)
        assert len(str(error)) < _LONGEST_MESSAGE
    assert time.thread_time() - started_s < _MOST_CPU_S
    assert _peak_kb() - peak_kb < _MOST_GROWTH_KB


def _peak_kb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
