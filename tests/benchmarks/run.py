"""Run the benchmarks, or the topics named, and print one Markdown table for each.

Each topic has a process of its own, so that none inherits another's memory or warm caches.
"""

import importlib
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def print_table(topic):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.path[:0] = [str(HERE.parent), str(HERE.parents[1] / "scripts")]
    module = importlib.import_module(topic)
    print(f"\n### {module.__doc__.splitlines()[0].rstrip('.')}\n")
    print("| Work | Ours | Peer | Ratio | Goal |\n|---|---|---|---|---|")
    for row in module.rows():
        goal = row.goal if row.met is None else f"{row.goal}: {'met' if row.met else '**missed**'}"
        print(f"| {row.work} | {row.ours} | {row.peer} | {row.result} | {goal} |", flush=True)


def main(topics):
    if len(topics) == 1:
        print_table(topics[0])
        return 0
    every = [file.stem for file in sorted(HERE.glob("*.py")) if b"\ndef rows(" in file.read_bytes()]
    runs = [subprocess.run([sys.executable, __file__, topic]) for topic in topics or every]
    return int(any(run.returncode for run in runs))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
