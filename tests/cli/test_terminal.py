"""What takes a real process: pipes, encodings, a terminal, and what gets imported."""

import errno
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from rich.cells import cell_len

import nearmean as package
from nearmean.api.terminal_text import TerminalText
from nearmean.cli import main

COMMAND = [sys.executable, "-m", "nearmean"]
CHINESE = ["examples/spending_zh.csv", "-k", "3"]


def environment(**more):
    return (
        os.environ
        | {"PYTHONPATH": str(Path(package.__file__).parents[1]), "PYTHONIOENCODING": "utf-8"}
        | more
    )


def run(arguments, encoding):
    env = environment(PYTHONIOENCODING=encoding)
    return subprocess.run(COMMAND + arguments, env=env, capture_output=True, check=True).stdout.decode(
        encoding
    )


def test_a_terminal_without_chinese_gets_english_and_loses_no_name():
    text = run(CHINESE, "ascii")
    assert "3 clusters" in text
    assert "青川市".encode("ascii", "backslashreplace").decode() in text


def test_a_gbk_terminal_gets_chinese_and_json_in_ascii():
    text = run(CHINESE, "gbk")
    assert "分为 3 类" in text
    assert "青川市" in text
    text = run([*CHINESE, "--json"], "gbk")
    assert text.isascii()
    assert json.loads(text)["rows"][0]["name"] == "青川市"


def test_a_closed_pipe_is_quiet_and_costs_no_file(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, *CHINESE, "-o", "rows.csv"], env=environment(), stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert [line for line in done.stderr.splitlines() if not line.startswith(b"Compiling")] == []
    assert (folder / "rows.csv").exists()


@pytest.mark.parametrize(
    ("number", "said"),
    [
        (errno.EINVAL, ""),
        (errno.ENOSPC, "Error: Cannot write to standard output: No space left on device.\n"),
    ],
    ids=["a closed pipe on Windows", "a full disk"],
)
def test_a_failed_print_is_told_unless_the_reader_has_left(nearmean, number, said):
    class Failing(io.StringIO):
        def flush(self):
            raise OSError(number, os.strerror(number))

    nearmean("examples/towns.csv", "-k", 3)  # Any compiling is told here.
    with redirect_stdout(Failing()):
        run = nearmean("examples/towns.csv", "-k", 3)
    assert (run.status, run.err) == (1, said)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_sees_progress_and_standard_output_stays_json(folder):
    ours, theirs = os.openpty()
    with (folder / "examples/towns.csv").open() as table:
        done = subprocess.run(
            [*COMMAND, "-", "-k", "3", "--json"],
            env=environment(TERM="xterm"),
            stdin=table,
            stdout=subprocess.PIPE,
            stderr=theirs,
            timeout=300,
        )
    assert json.loads(done.stdout)["k"] == 3
    assert "━" in os.read(ours, 2**16).decode(errors="ignore")
    os.close(ours)
    os.close(theirs)


def test_a_plain_run_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *CHINESE],
        env=environment(),
        capture_output=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "nearmean.analysis" in imported
    assert not imported & {"sklearn", "pandas", "matplotlib", "scipy.stats", "docx"}


def test_a_narrow_screen_wraps_words_and_continues_tables():
    screen = TerminalText("zh", width=40)
    screen.say("很长的一句话，" * 12)
    figures = [f"{number}23,456.7" for number in range(9)]
    screen.table(["变量", *"abcdefghi"], [["食品", *figures]])
    assert max(map(cell_len, screen.text().splitlines())) <= 40
    assert all(figure in screen.text() for figure in figures)


def test_ctrl_c_while_loading_gives_no_traceback():
    script = """
import signal, sys
from nearmean.cli import main
sys.addaudithook(lambda event, about: event == "import" and about[0] == "numpy" and signal.raise_signal(2))
main(["examples/towns.csv"])
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.strip()) == (1, "Aborted!")


def test_prints_into_a_string():
    with redirect_stdout(io.StringIO()) as out, pytest.raises(SystemExit):
        main(["examples/spending_zh.csv", "-k", "3"])
    assert "第1类" in out.getvalue()


@pytest.mark.parametrize("flag", ["--help", "--version"])
@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL, errno.ENOSPC])
def test_help_that_cannot_be_written_ends_plainly(nearmean, monkeypatch, flag, code):
    class Unwritable(io.StringIO):
        def write(self, text):
            raise OSError(code, "no room")

    monkeypatch.setattr(sys, "stdout", Unwritable())
    run = nearmean(flag)
    assert run.status == 1 and ("no room" in run.err) == (code == errno.ENOSPC)
