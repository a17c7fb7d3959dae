"""Import and export of full-size scenarios, beside the `datasets` library and a plain copy.

python -m benchmarks.transfer [SCENARIOS]
"""

import os
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks import synthetic
from benchmarks.timing import LONGTAIL, run

_LOAD = """
import io, sys, datasets
dataset = datasets.load_dataset("parquet", data_files=sys.argv[1], cache_dir=sys.argv[2], split="train")
"""
_MAKE_PREVIEWS = """
for row in dataset:
    for name in [name for name in row if name.startswith("frames")]:
        for frame in row[name]:
            size = (876, 568) if name.endswith("front") else (438, 284)
            frame.resize(size, 2).save(io.BytesIO(), "JPEG", quality=85)
"""
_WRITE = "dataset.to_parquet(sys.argv[3], batch_size=1)"


def main(count: str = "16") -> None:
    os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = synthetic.write(folder / "train.parquet", int(count), full_size=True)
        print(f"{count} scenarios, {source.stat().st_size / 1e6:.0f} MB")
        longtail = (LONGTAIL, "--project", folder / "project")

        ours = run(*longtail, "import", source)
        theirs = run(sys.executable, "-c", _LOAD + _MAKE_PREVIEWS, source, folder / "cache")
        print(f"import: {ours}; load_dataset and Pillow: {theirs}; {theirs.seconds / ours.seconds:.1f}×")
        print(f"import again: {run(*longtail, 'import', source)}")

        target = folder / "target"
        writers = {
            "export": (*longtail, "export", target / "release"),
            "to_parquet": (sys.executable, "-c", _LOAD + _WRITE, source, folder / "cache", target / "file"),
            "synced copy": ("dd", f"if={source}", f"of={target / 'file'}", "bs=8M", "conv=fsync"),
        }
        costs = defaultdict(list)
        for writer, command in [*writers.items()] * 5:
            target.mkdir()
            costs[writer].append(run(*command))
            shutil.rmtree(target)
        for writer, runs in costs.items():
            print(f"{writer}, median of 5: {statistics.median_low(runs)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
