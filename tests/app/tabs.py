"""A tab of the app, as a test drives it. Every wait is for a state of the page, never for a time."""

import tempfile
import zipfile
from pathlib import Path

import httpx
import pytest

from nearmean import analyze

TOWNS, CUSTOMERS = "examples/towns.csv", "examples/customers.csv"
in_both_browsers = pytest.mark.parametrize("browser_name", ["chromium", "firefox"])

GATE = """
window.gate = { held: new Set(["report"]), waiting: [] };
gate.release = (pick = () => true) => {
  const due = gate.waiting.filter(pick);
  gate.waiting = gate.waiting.filter((each) => !due.includes(each));
  due.forEach(({ go }) => go());
};
gate.open = (tasks) => {
  tasks.forEach((task) => gate.held.delete(task));
  gate.release(({ task }) => tasks.includes(task));
};
const realFetch = window.fetch.bind(window);
window.fetch = async (path, init) => {
  const task = path.startsWith("ask") && JSON.parse(init.body).task;
  if (task === "report" && gate.held.has(task)) await new Promise((go) => gate.waiting.push({ task, go }));
  const body = await (await realFetch(path, init)).text();
  if (gate.held.has(task)) await new Promise((go) => gate.waiting.push({ task, go }));
  return new Response(body);
};
"""
"""Holds back the answers to some tasks, as slow work would. The costly report is not even asked for."""


class Tab:
    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def hold(self, *tasks):
        self.evaluate("tasks => tasks.forEach(task => gate.held.add(task))", tasks)

    def release(self, *tasks):
        self.evaluate("tasks => gate.open(tasks)", tasks)

    def settle(self):
        self.wait_for_selector("main[aria-busy=false]", state="attached")

    def whole_report(self):
        self.release("report")
        self.wait_for_selector("#members", state="attached")

    def answered(self, act):
        """Does something that takes a step, and waits for its answer or its refusal."""
        act()
        self.settle()

    def choose(self, button, path):
        self.evaluate("() => { picker.onclick = event => event.preventDefault() }")
        self.click(button)
        self.set_input_files("#picker", Path(path).absolute())
        self.settle()

    def open(self, path):
        if self.is_hidden("#choose"):
            self.click("#another")
        self.choose("#choose", path)
        self.wait_for_selector("#desk")
        self.settle()

    def press_button(self, selector):
        self.answered(lambda: self.click(selector))

    def select(self, selector, value):
        self.answered(lambda: self.select_option(selector, value))

    def role(self, column):
        return self.locator(f"[aria-label='Role of {column}']")

    def set_role(self, column, role):
        self.answered(lambda: self.role(column).select_option(role))

    def type_options(self, **options):
        self.click("#open-options")
        if not self.locator("#asking details[open]").count():
            self.click("#asking summary")
        for name, value in options.items():
            field = self.locator(f"#asking [name={name}]")
            if value is True:
                field.check()
            else:
                (field.select_option if field.evaluate("each => 'options' in each") else field.fill)(value)
        self.click("#asking .primary")

    def set_options(self, **options):
        self.answered(lambda: self.type_options(**options))

    def type_k(self, text):
        self.locator("#k-field").select_text()
        self.keyboard.type(text)
        self.answered(lambda: self.keyboard.press("Enter"))

    def rename(self, *names):
        self.click("#rename")
        for at, name in enumerate(names):
            self.locator("#renaming input").nth(at).fill(name)
        self.click("#asking .primary")

    def ask_for(self, kind):
        self.click("#open-downloads")
        self.click(f"#kinds [value={kind}]")

    @property
    def command(self):
        return self.text_content("#command code")

    @property
    def chips(self):
        return self.locator(".chip:not(.automatic) button:first-child").all_text_contents()

    @property
    def portraits(self):
        return [" ".join(text.split()) for text in self.locator(".portrait h3").all_text_contents()]

    def downloads(self, act, count=1):
        """The files that arrive after `act`, in their order."""
        arrived = []

        def take(download):
            arrived.append(download)

        self.on("download", take)
        with self.expect_download(lambda _: len(arrived) >= count):
            act()
        self.remove_listener("download", take)
        return list(map(fetched, arrived))

    def download(self, selector):
        return self.downloads(lambda: self.click(selector))[0]


def fetched(download):
    """By its address, since Playwright waits without limit for a browser's own copy."""
    path = Path(tempfile.mkdtemp(dir="."), download.suggested_filename).absolute()
    path.write_bytes(httpx.get(download.url, trust_env=False, timeout=60).content)
    return path


def portraits(path, **options):
    result = analyze(path, **options)
    return [cluster.label.render(options.get("lang", "en")) for cluster in result.clusters]


def contents(path):
    """Of a zip, its parts but for the one with the time of writing."""
    if not zipfile.is_zipfile(path):
        return Path(path).read_bytes()
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "docProps/core.xml"}
