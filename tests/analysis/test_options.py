import ctypes
import os
from types import SimpleNamespace

import pytest

from nearmean.analysis import options


@pytest.mark.parametrize(("identifier", "language"), [(0x0804, "zh"), (0x0404, "zh"), (0x0409, "en")])
def test_windows_is_asked_for_its_language_unless_a_variable_gives_one(monkeypatch, identifier, language):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(options, "sys", SimpleNamespace(platform="win32"))
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    assert options.locale_language() == language
    monkeypatch.setenv("LANG", "en_GB")
    assert options.locale_language() == "en"


def test_only_a_tilde_that_stands_alone_is_the_home_folder():
    assert options.home_expanded("~/t.csv") == os.path.expanduser("~") + "/t.csv"
    assert [options.home_expanded(name) for name in ("~root", "~$t.xlsx")] == ["~root", "~$t.xlsx"]
