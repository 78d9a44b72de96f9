"""The app as a user starts it: a process of its own, on a port of loopback that it picks."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
import pytest
from app.tabs import GATE, Tab
from browsers import launcher
from command_fixtures import csv, folder, nearmean  # noqa: F401


@dataclass
class App:
    process: subprocess.Popen
    address: str
    scratch: Path
    client: httpx.Client

    def upload(self, content, name="table.csv"):
        return self.client.post("files", params={"name": name}, content=content).json()

    def poll(self, wish, tab="tab"):
        return self.client.post("ask", params={"asker": tab}, json=wish)

    def ask(self, wish, tab="tab"):
        while "progress" in (answer := self.poll(wish, tab).json()):
            pass
        return answer

    @property
    def workers(self):
        children = psutil.Process(self.process.pid).children(recursive=True)
        alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
        return [child for child in alive if "--multiprocessing-fork" in child.cmdline()]


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    @contextmanager
    def start(*words, **environment):
        scratch = tmp_path_factory.mktemp("scratch")
        environment = os.environ | {"TMPDIR": str(scratch), "LANGUAGE": "en"} | environment
        command = [sys.executable, "-m", "nearmean", "app", *map(str, words)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            try:
                address = process.stdout.readline().strip()
                with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                    yield App(process, address, scratch, client)
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="module")
def app(started):
    with started("--no-browser") as running:
        yield running


@pytest.fixture(scope="module")
def launch():
    with launcher() as launch_browser:
        yield launch_browser


@pytest.fixture
def browser_name():
    """`in_both_browsers` overrides it."""
    return "chromium"


@pytest.fixture
def new_tab(launch, browser_name, app):
    """Holds the whole test to no console error, and no request for anything but the app."""
    rights = ["clipboard-read", "clipboard-write"] if browser_name == "chromium" else None
    context = launch(browser_name).new_context(viewport={"width": 1280, "height": 800}, permissions=rights)
    context.set_default_timeout(120_000)  # the kernels may have to compile
    context.add_init_script(GATE)
    faults = []
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))

    def open_tab(address=app.address):
        page = context.new_page()
        page.on(
            "request",
            lambda request: request.url.startswith((address, "data:")) or faults.append(request.url),
        )
        page.goto(address)
        page.wait_for_selector("#start-view:visible, #desk:visible")
        return Tab(page)

    yield open_tab
    context.close()
    assert faults == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def panel(csv):  # noqa: F811
    """Made up: 18 towns in three years, and a row with no year."""
    rows = [
        [
            f"town {chr(97 + town)}",
            year,
            10 * (town % 3) + town / 9 + year % 7,
            40 - 9 * (town % 3) + (town * year) % 5 / 4,
        ]
        for year in (2019, 2020, 2021)
        for town in range(18)
    ]
    return csv([*rows, ["town z", "", 3.5, 30.5]], "town,year,income,rent", "panel.csv")
