"""Times whole processes, start-up included, as their users wait for them. Needs Linux."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

LONGTAIL = Path(sys.executable).with_name("longtail")
# A child's peak memory starts at its parent's, so a small Python stands between.
_MEASURE = (
    "import resource, subprocess, sys, time; started = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Cost(NamedTuple):
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:.0f} MB"


def run(*command: object) -> Cost:
    os.sync()  # so that no run pays for an earlier one's writes
    result = subprocess.run(
        [sys.executable, "-S", "-c", _MEASURE, *map(str, command)], capture_output=True, text=True
    )
    if result.returncode:
        raise RuntimeError(result.stderr)
    seconds, peak_kb = map(float, result.stdout.split())
    return Cost(seconds, peak_kb / 1000)
