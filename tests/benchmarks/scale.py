"""How a whole study grows with the town."""

import tempfile
from pathlib import Path

from measure import Row, duration
from whole_study import BLOCKS, GB, apart, draw, ours


def rows():
    before = None
    for blocks in BLOCKS // 10, BLOCKS, BLOCKS * 10:
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "town.gpkg"))
            apart(draw, path, blocks, False)
            (seconds, _), memory = apart(ours, path)
        growth = f"{seconds / before[0]:.1f}×, {memory / before[1]:.1f}×" if before else ""
        work = f"{blocks:,} blocks at six dates"
        yield Row(work, f"{duration(seconds)}, {memory / GB:.1f} GB", result=growth)
        before = seconds, memory
