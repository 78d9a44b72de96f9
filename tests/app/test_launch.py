import configparser
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from nearmean.app import shortcut
from nearmean.app.work.order import EXAMPLES, OFFERED
from nearmean.wording import app as say


def test_a_missing_file_gets_the_commands_message(nearmean):
    ran = nearmean("app", "nothing.csv", "--no-browser")
    assert (ran.status, ran.err) == (1, nearmean("nothing.csv").err)


def test_only_the_app_loads_the_server_and_the_server_loads_no_figures_or_kernels():
    def loaded(module):
        code = f"import sys, {module}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

    assert not loaded("nearmean.cli.commands") & {"starlette", "uvicorn"}
    assert not loaded("nearmean.app.launch") & {"matplotlib", "sklearn", "docx", "numba"}


def test_the_examples_are_the_manuals_and_say_that_they_are_made_up():
    assert {path.name for path in EXAMPLES.iterdir()} == say.EXAMPLES.keys()
    for path in EXAMPLES.iterdir():
        text = path.read_text("utf-8")
        assert text == Path("examples", path.name).read_text("utf-8")
        assert "made-up" in text or "虚构" in text


def test_every_option_of_the_form_has_a_label():
    assert OFFERED.keys() - say.OPTION_LABELS.keys() == {"lang", "cluster_names"}


@pytest.mark.skipif(sys.platform != "linux", reason="the desktop entry is Linux's")
def test_the_shortcut_lands_on_the_desktop_and_starts_this_installation(nearmean, folder, monkeypatch):
    monkeypatch.setattr(shortcut, "user_desktop_path", lambda: folder / "桌面")
    assert "there is no folder" in nearmean("app", "--shortcut").err
    (folder / "桌面").mkdir()
    assert nearmean("app", "--shortcut", "--lang", "zh").status == 0
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(path := folder / "桌面" / "nearmean.desktop")
    words, place = shlex.split(entry["Desktop Entry"]["Exec"]), entry["Desktop Entry"]["Path"]
    assert "无需联网" in subprocess.check_output([*words, "--help"], cwd=place, encoding="utf-8")
    assert path.stat().st_mode & 0o100


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_the_launcher_for_macos_keeps_awkward_names(folder):
    (place := folder / "张 三's $HOME").mkdir()
    name, text = shortcut.launcher("darwin", ["sh", "-c", 'pwd -P; echo "$0"', "a b`c`"], str(place))
    (folder / name).write_text(text, "utf-8")
    assert subprocess.check_output(["sh", name], encoding="utf-8").splitlines() == [
        str(place.resolve()),
        "a b`c`",
    ]


def test_the_launchers_for_windows_and_linux_quote_as_their_systems_say():
    name, text = shortcut.launcher("win32", ["C:\\张 三\\100% & co\\python.exe", "app"], "C:\\lib")
    assert name == "nearmean.cmd" and text.index("chcp 65001") < text.index("张")
    assert '\r\npushd "C:\\lib"\r\n"C:\\张 三\\100%% & co\\python.exe" "app"\r\n' in text
    assert (
        '\nExec="/a b/\\\\$c/100%%" "app"\n' in shortcut.launcher("linux", ["/a b/$c/100%", "app"], "/lib")[1]
    )
