"""A real browser. Without one its tests skip, unless NEARMEAN_REQUIRE_BROWSER=1."""

import os
import shutil
from importlib.util import find_spec

import pytest


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not (chromium and find_spec("playwright")):
        required = os.environ.get("NEARMEAN_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)("needs Playwright, and chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
