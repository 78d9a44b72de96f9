"""Time the app in a real browser: the page, the answer to a small table, and a new k on a large one.

It needs Playwright, and chromium on the PATH. Run `nearmean compile` first.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import sync_playwright

STARTS = int(sys.argv[1]) if sys.argv[1:] else 5
LOOKING_FOR_THE_FILE = 3
"""Seconds between the page and the drop."""
TARGETS = {"page": 2, "31 rows": 1.5, "new k on 10,000 x 17": 2}


def write_table(path, rows, columns):
    rng = np.random.default_rng(0)
    values = rng.uniform(20, 80, (4, columns))[np.arange(rows) % 4] + rng.normal(0, 8, (rows, columns))
    lines = [",".join(["name", *(f"measure_{chr(97 + column)}" for column in range(columns))])]
    lines += [",".join([f"place {at}", *map(str, row)]) for at, row in enumerate(values.round(2).tolist())]
    path.write_text("\n".join(lines))
    return path


def seconds_until(page, act, selector):
    began = time.perf_counter()
    act()
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
    return time.perf_counter() - began


def opening(page, path, selector):
    with page.expect_file_chooser() as chooser:
        page.click("#choose")
    return seconds_until(page, lambda: chooser.value.set_files(path), selector)


def visit(page, small, large):
    """A new k is asked for at once, while the figures of the last one are still being drawn."""
    began, command = time.perf_counter(), [sys.executable, "-m", "nearmean", "app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as app:
        try:
            page.goto(app.stdout.readline().strip())
            page.wait_for_function("() => !document.getElementById('start-view').hidden")
            times = {"page": time.perf_counter() - began}
            time.sleep(LOOKING_FOR_THE_FILE)
            times["31 rows"] = opening(page, small, "#answer")
            times["31 rows, the figures after that"] = seconds_until(page, lambda: None, "#members")
            page.click("#another")
            times["10,000 x 17, choosing k"] = opening(page, large, "#start-view[hidden]")
            times["new k on 10,000 x 17"] = seconds_until(
                page, lambda: page.click("#one-more"), "#what-changed"
            )
            times["10,000 x 17, the figures after that"] = seconds_until(page, lambda: None, "#members")
            return times
        finally:
            app.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        tables = (
            write_table(Path(folder, "small.csv"), 31, 8),
            write_table(Path(folder, "large.csv"), 10_000, 17),
        )
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        runs = [visit(page, *tables) for _ in range(STARTS)]
    for name in runs[0]:
        times, target = [run[name] for run in runs], f", target {TARGETS[name]} s" if name in TARGETS else ""
        print(f"{name}: median {median(times):.2f} s, slowest {max(times):.2f} s{target}")
