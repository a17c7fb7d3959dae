"""python -m benchmarks.crashes [COUNT] [SEED]; exits non-zero on a loss.

Each victim is a generator that kills once a step, checks what is left, and yields where the kill landed.
"""

import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, repeat
from pathlib import Path
from random import Random

from benchmarks.crashes import server, transfers, worker
from benchmarks.crashes.killing import IDLE, expect

VICTIMS = {
    "worker": worker.kills,
    "server": server.kills,
    "import": transfers.import_kills,
    "export": transfers.export_kills,
}


def run(name: str, count: int, seed: str) -> Counter[str] | None:
    """None on a loss, which is printed at once."""
    with tempfile.TemporaryDirectory() as scratch:
        (temporary := Path(scratch, "temporary")).mkdir()
        os.environ |= {"LONGTAIL_MODEL": "openai/whisper-tiny", "TMPDIR": str(temporary)}
        try:
            landed = Counter(VICTIMS[name](Path(scratch), count, Random(f"{seed} {name}")))
            expect(not (left := sorted(temporary.iterdir())), f"temporary files stay behind: {left}")
        except Exception:
            print(f"  {name}: FAILED\n{traceback.format_exc()}", flush=True)
            return None
    print(f"  {name}: {', '.join(f'{n} {where}' for where, n in landed.most_common())}", flush=True)
    return landed


def main(count: str = "100", seed: str = "1") -> None:
    started, shares = time.monotonic(), Counter(islice(cycle(VICTIMS), int(count)))
    # The worker's turn is mostly spent waiting for a dead one's lease, so the others run beside it.
    with ProcessPoolExecutor(2) as pool:
        results = list(pool.map(run, shares, shares.values(), repeat(seed)))
    if None in results:
        sys.exit(f"Something was lost or left behind with seed {seed}.")
    landed = sum(results, Counter[str]())
    print(
        f"{landed.total()} kills with seed {seed}, {landed.total() - landed[IDLE]} of them in the middle of "
        f"work, in {time.monotonic() - started:.0f} s: nothing was lost."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
