"""Time the command on Parquet files that it must stream, and take its peak resident memory.

    python benchmarks/stream.py [--rows 4000000 40000000] [--columns 13] [--memory 500MB] [--labels]

The data is made up: eight overlapping normal clouds. With the defaults, the larger file takes 4.2 GB, and
the command needs as much again for its scratch file. Both go to TMPDIR. Linux and macOS only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

K = 8
GROUP_ROWS = 1_000_000


def write_table(path: Path, rows: int, columns: int) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    rng = np.random.default_rng(0)
    centres = rng.normal(0, 2, (columns, K))
    schema = pa.schema([(f"x{column + 1}", pa.float64()) for column in range(columns)])
    with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for first in range(0, rows, GROUP_ROWS):
            labels = rng.integers(K, size=min(GROUP_ROWS, rows - first))
            writer.write_table(
                pa.table([c[labels] + rng.normal(size=len(labels)) for c in centres], schema=schema)
            )


def run(arguments: list[str]) -> tuple[dict, float, float]:
    """The command's answer, its seconds and its peak memory in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "nearmean", *arguments, "-k", str(K), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        answer = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("the command failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(answer), time.perf_counter() - started, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, nargs="+", default=[4_000_000, 40_000_000])
    parser.add_argument("--columns", type=int, default=13)
    parser.add_argument("--memory", default="500MB")
    parser.add_argument("--labels", action="store_true", help="also write the labelled rows as Parquet")
    options = parser.parse_args()
    print(f"{'rows':>12} {'file GB':>8} {'seconds':>8} {'peak MB':>8} {'iterations':>11} {'SSE a row':>10}")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.parquet")
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_table, path, rows, options.columns).result()
            output = ["-o", str(Path(folder, "labelled.parquet"))] if options.labels else []
            answer, seconds, peak = run([str(path), "--memory", options.memory, *output])
            print(
                f"{answer['n_rows']:12,} {path.stat().st_size / 1e9:8.2f} {seconds:8.1f} {peak:8.0f} "
                f"{answer['iterations']:11} {answer['sse'] / rows:10.4f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
