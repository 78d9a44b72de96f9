"""The system's own browsers. Without one its tests skip, unless NEARMEAN_REQUIRE_BROWSER=1."""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest


@contextmanager
def launcher():
    """Gives a function from "chromium" or "firefox" to that browser, started when first asked for."""
    if not find_spec("playwright"):
        lacking("Playwright")
    from playwright.sync_api import sync_playwright

    started = {}

    def browser(name):
        if name not in started:
            path = shutil.which(name) or shutil.which(f"{name}-esr") or lacking(f"{name} on the PATH")
            # This channel drives an unpatched Firefox, by WebDriver BiDi.
            channel = "moz-firefox" if name == "firefox" else None
            started[name] = playwright[name].launch(executable_path=path, channel=channel)
        return started[name]

    with sync_playwright() as playwright:
        yield browser
        for each in started.values():
            each.close()


def lacking(what):
    (pytest.fail if os.environ.get("NEARMEAN_REQUIRE_BROWSER") == "1" else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="module")
def browser():
    with launcher() as launch:
        yield launch("chromium")
