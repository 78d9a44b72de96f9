"""Race `--per` against pandas, from a CSV log of orders to one row for each member.

    python benchmarks/log.py [--lines 20000000] [--members 1000000] [--memory 1GB] [--rounds 3]

Both take the days since the last order, the number of orders and the money spent. Each runs in a process of
its own, imports included, and the best round counts. The last line is the whole command, with its fit.
The data is made up, and takes 0.8 GB in TMPDIR with the defaults. Linux and macOS only.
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

FORMULAS = ("R=days_since(date)", "F=distinct(order)", "M=sum(quantity * price)")
OURS = f"""
import sys
from nearmean.table import ReadOptions, read_table
table = read_table(sys.argv[1], ReadOptions(per="member", derive={FORMULAS!r}), sys.argv[2])
print([table.n_rows, *table.moments.means.tolist()])
"""
PANDAS = """
import sys
import pandas as pd
log = pd.read_csv(sys.argv[1], parse_dates=["date"], engine="{engine}")
log["amount"] = log.quantity * log.price
each = log.groupby("member", sort=False).agg(R=("date", "max"), F=("order", "nunique"), M=("amount", "sum"))
each["R"] = (log.date.max() - each.R).dt.days
print([len(each), *each.mean().tolist()])
"""


def write_log(path: Path, lines: int, members: int) -> None:
    """Two years of orders in the order of their dates, with two lines each on average."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv

    def codes(letter: str, numbers: np.ndarray) -> pa.Array:
        return pc.binary_join_element_wise(letter, pa.array(numbers).cast(pa.string()), "")

    rng = np.random.default_rng(0)
    orders = np.sort(rng.integers(lines // 2, size=lines))
    columns = {
        "member": codes("M", 10**7 + rng.integers(members, size=lines // 2)[orders]),
        "order": codes("A", 10**8 + orders),
        "date": pa.array((19_000 + orders * 1460 // lines).astype(np.int32)).cast(pa.date32()),
        "quantity": rng.integers(1, 9, lines),
        "price": rng.lognormal(3, 1, lines).round(2),
    }
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))


def run(arguments: list[str]) -> tuple[float, float, float, bytes]:
    """Seconds, CPU seconds, peak memory in MB, and what it printed."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as child:
        answer = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("a run failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak, answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lines", type=int, default=20_000_000)
    parser.add_argument("--members", type=int, default=1_000_000)
    parser.add_argument("--memory", default="1GB")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        # In another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_log, path, options.lines, options.members).result()
        command = ["-m", "nearmean", str(path), "--per", "member", "-k", "5", "--memory", options.memory]
        entrants = {
            "nearmean": ["-c", OURS, str(path), options.memory],
            "pandas": ["-c", PANDAS.format(engine="c"), str(path)],
            "pandas, pyarrow engine": ["-c", PANDAS.format(engine="pyarrow"), str(path)],
            "the whole command": [*command, *(f"--derive={formula}" for formula in FORMULAS)],
        }
        print(f"{'':24} {'seconds':>8} {'CPU':>6} {'peak MB':>8}  rows, and the means of R, F and M")
        for name, arguments in entrants.items():
            seconds, cpu, peak, answer = min(run(arguments) for _ in range(options.rounds))
            means = [round(one, 4) for one in json.loads(answer)] if arguments[0] == "-c" else ""
            print(f"{name:24} {seconds:8.1f} {cpu:6.1f} {peak:8.0f}  {means}", flush=True)


if __name__ == "__main__":
    main()
