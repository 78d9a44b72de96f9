"""Time the app in a real browser: the page, a small table, and a new k and a rename on a large one.

It needs Playwright, and chromium on the PATH. Run `nearmean compile` first.
Beside each time is the CPU time of the app's processes, which a busy machine alters less.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

STARTS = int(sys.argv[1]) if sys.argv[1:] else 5
LOOKING_FOR_THE_FILE = 3
"""Seconds between the page and the drop."""
NEW_K, RENAME = "10,000 x 17, a new k with its picture", "10,000 x 17, a rename shown"
TARGETS = {"page": 2, "31 rows": 1.5, NEW_K: 1, RENAME: 0.2}
HAS_ANSWER = "document.querySelector('main[aria-busy=false] #map *')"
HAS_REPORT = "document.querySelector('#members')"


def write_table(path, rows, columns):
    rng = np.random.default_rng(0)
    values = rng.uniform(20, 80, (4, columns))[np.arange(rows) % 4] + rng.normal(0, 8, (rows, columns))
    lines = [",".join(["name", *(f"measure_{chr(97 + column)}" for column in range(columns))])]
    lines += [",".join([f"place {at}", *map(str, row)]) for at, row in enumerate(values.round(2).tolist())]
    path.write_text("\n".join(lines))
    return path


def visit(page, app, small, large):
    """A new k and a rename are asked for at once, while the figures of the last result are being drawn."""
    times = {}

    def cpu_seconds():
        server = psutil.Process(app.pid)
        return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children()])

    def measure(name, act, condition):
        began, used = time.perf_counter(), cpu_seconds()
        act()
        page.wait_for_function(f"() => Boolean({condition})")
        times[name] = time.perf_counter() - began, cpu_seconds() - used

    def click(selector):
        """Without the waits that Playwright adds to a click."""
        return lambda: page.dispatch_event(selector, "click")

    def open_table(name, path):
        with page.expect_file_chooser() as chooser:
            page.click("#choose")
        is_open = f"document.title.startsWith('{path.name}') && {HAS_ANSWER}"
        measure(name, lambda: chooser.value.set_files(path), is_open)

    is_up = "!document.getElementById('start-view').hidden"
    measure("page", lambda: page.goto(app.stdout.readline().strip()), is_up)
    time.sleep(LOOKING_FOR_THE_FILE)
    open_table("31 rows", small)
    measure("31 rows, the figures after that", lambda: None, HAS_REPORT)
    page.click("#another")
    open_table("10,000 x 17, choosing k", large)
    page.wait_for_selector("#scores button")
    measure(NEW_K, click("#one-more"), HAS_ANSWER)
    page.click("#rename")
    page.locator("#renaming input").first.fill("Renamed")
    is_shown = "document.querySelector('.portrait h3').textContent.includes('Renamed')"
    measure(RENAME, click("#asking .primary"), is_shown)
    measure("10,000 x 17, the rename's command after that", lambda: None, HAS_ANSWER)
    measure("10,000 x 17, the figures after that", lambda: None, HAS_REPORT)
    return times


def one_start(page, tables):
    command = [sys.executable, "-m", "nearmean", "app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as app:
        try:
            return visit(page, app, *tables)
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
        runs = [one_start(page, tables) for _ in range(STARTS)]
    for name in runs[0]:
        seconds, cpu = zip(*(run[name] for run in runs), strict=True)
        target = f", target {TARGETS[name]} s" if name in TARGETS else ""
        print(
            f"{name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s, "
            f"CPU {median(cpu):.2f} s{target}"
        )
