"""A launcher on the desktop. It opens a terminal window, and closing that ends the app."""

import re
import shlex
import sys
from pathlib import Path

from platformdirs import user_desktop_path

from nearmean.report import check_file, whole_file
from nearmean.wording import Language


def put_on_desktop(language: Language | None) -> Path:
    # `python -m` imports from the working folder first, and a desktop may hold anyone's random.py.
    folder = Path(__file__).parents[2]
    words = [sys.executable, "-m", "nearmean", "app", *(["--lang", language] if language else [])]
    name, text = launcher(sys.platform, words, str(folder))
    path = user_desktop_path() / name
    check_file(path)
    with whole_file(path) as draft:
        draft.write(text.encode())
    path.chmod(0o755)
    return path


def launcher(platform: str, words: list[str], folder: str) -> tuple[str, str]:
    """The name and the text of a file that runs `words` in `folder`."""
    if platform == "win32":
        return "nearmean.cmd", _batch_file(words, folder)
    if platform == "darwin":
        return "nearmean.command", f"#!/bin/sh\ncd {shlex.quote(folder)} && exec {shlex.join(words)}\n"
    return "nearmean.desktop", _desktop_entry(words, folder)


def _batch_file(words: list[str], folder: str) -> str:
    """Code page 65001 makes cmd.exe read the later lines as UTF-8."""
    place, *command = ('"' + word.replace("%", "%%") + '"' for word in [folder, *words])
    lines = ["@echo off", "chcp 65001 >nul", "title nearmean", f"pushd {place}", " ".join(command)]
    return "\r\n".join([*lines, "if errorlevel 1 pause", ""])


def _desktop_entry(words: list[str], folder: str) -> str:
    """Quoted as the Desktop Entry Specification says: once as an argument, and again as a string."""
    command = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"' for word in words)
    keys = {"Type": "Application", "Name": "nearmean", "Icon": "x-office-spreadsheet", "Terminal": "true"}
    keys |= {"Path": folder, "Exec": command}
    lines = [f"{key}={value}".replace("\\", "\\\\") for key, value in keys.items()]
    return "\n".join(["[Desktop Entry]", *lines, ""])
