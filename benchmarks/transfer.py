"""Import and export of full-size scenarios, beside the `datasets` library and a plain copy.

python -m benchmarks.transfer [SCENARIOS]; the slow comparison of imports is made only up to 16.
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
        print(f"import: {ours}")
        is_compared = int(count) <= 16
        theirs = run(sys.executable, "-c", _LOAD + _MAKE_PREVIEWS * is_compared, source, folder / "cache")
        if is_compared:
            print(f"load_dataset and Pillow: {theirs}; {theirs.seconds / ours.seconds:.1f}×")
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

        export = writers["export"]
        run(*export)
        sizes_mb = [path.stat().st_size / 1e6 for path in target.glob("release/data/*")]
        print(f"{len(sizes_mb)} shards of {min(sizes_mb):.0f} to {max(sizes_mb):.0f} MB")
        run(*longtail, "reference", "0000001", "crash", _waypoints(folder))
        print(f"export after one change: {run(*export)}")
        print(f"export 876 pixels wide: {run(*export, '--width', 876)}")


def _waypoints(folder: Path) -> Path:
    (path := folder / "waypoints.json").write_text(str([[2 * step, 0] for step in range(1, 26)]))
    return path


if __name__ == "__main__":
    main(*sys.argv[1:])
