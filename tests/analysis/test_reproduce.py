import subprocess
import sys
from types import SimpleNamespace

import pytest

from nearmean.analysis import reproduce
from nearmean.api.arguments import make_options


def line(platform, monkeypatch, argument="t.csv", **given):
    monkeypatch.setattr(reproduce, "sys", SimpleNamespace(platform=platform))
    return reproduce.reproduce_line(argument, make_options(given), ())


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
@pytest.mark.parametrize(
    "name",
    [
        "a b",
        "a,b",
        "it's",
        '5" pipe',
        "$HOME",
        "`id`",
        "a\\b",
        "~",
        "*",
        "#1",
        "a;b&c",
        "-x",
        "收入（元）",
        "",
    ],
)
def test_sh_passes_each_word_on_as_it_was(monkeypatch, name):
    script = 'nearmean() { printf "%s\\n" "$@"; }; ' + line("linux", monkeypatch, drop=name)
    said = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert said.splitlines() == ["t.csv", "--drop", name]


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("C:\\数据\\t.csv", "C:\\数据\\t.csv"),
        ("C:\\My Data\\t.csv", '"C:\\My Data\\t.csv"'),
        ("a,b", '"a,b"'),
        ("R&D", '"R&D"'),
        ("it's", '"it\'s"'),
        ("Income (k$)", '"Income (k$)"'),
        ("增长率%", '"增长率%"'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, typed):
    assert line("win32", monkeypatch, word, drop=word) == f"nearmean {typed} --drop {typed}"


@pytest.mark.parametrize("name", ["%PATH%", "$price", "$(calc)", "a`n", '5" pipe', "“好”", "a b\\", "a\nb"])
def test_a_name_that_a_windows_shell_would_act_on_gets_the_python_call(monkeypatch, name):
    assert line("win32", monkeypatch, drop=name) == f"nearmean.analyze('t.csv', drop={(name,)!r})"


@pytest.mark.parametrize(("file", "typed"), [("predict", "./predict"), ("-x.csv", "./-x.csv"), ("-", "-")])
def test_a_file_is_not_taken_for_an_option_or_a_command(monkeypatch, file, typed):
    assert (
        line("linux", monkeypatch, file, k="2..4", keep_totals=True)
        == f"nearmean {typed} -k 2..4 --keep-totals"
    )
