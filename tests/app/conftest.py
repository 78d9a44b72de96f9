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
from browsers import browser  # noqa: F401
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
        return self.client.post("ask", params={"tab": tab}, json=wish)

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
