"""What a worker does, without a browser."""

import subprocess
import sys

import pytest

from nearmean.app.work import tasks
from nearmean.app.work.advice import with_controls
from nearmean.app.work.order import EXAMPLES, Order, Wish
from nearmean.table.watching import unwatched
from nearmean.wording import Phrase


def test_another_k_needs_no_new_reading_and_other_words_no_new_fit(tmp_path, monkeypatch):
    def answer(k, language, names=()):
        wish = Wish("answer", (), (("k", k), ("lang", language)), names=names)
        return tasks.carry_out(Order(wish, {"table": EXAMPLES / "towns.csv"}, tmp_path), unwatched)

    answer("3", "en")
    monkeypatch.setattr(tasks, "answered", None)
    [rows] = answer("2", "en")["clusters"][1]["rows"]
    monkeypatch.setattr(tasks, "analysed", None)
    renamed = answer("2", "zh", ((rows, "x=1, y"),))
    assert renamed["clusters"][1]["name"] == "x＝1, y"
    assert renamed["command"] == 'nearmean towns.csv -k 2 --lang zh --cluster-names "2=x＝1, y"'


@pytest.mark.parametrize(
    ("template", "controls", "rest"),
    [
        (
            "Give --decimal point or --decimal comma.",
            [("decimal", "point"), ("decimal", "comma")],
            "Give  or .",
        ),
        ("请用--header none；或 -k {k}。", [("header", "none"), ("k", "3")], "请用；或 。"),
        ("Choose with --where or --save.", [("where", "")], "Choose with  or --save."),
        ("{option} fails on {column}.", [("by", "")], " fails on --scale log."),
    ],
)
def test_a_templates_options_become_controls_and_the_users_text_does_not(template, controls, rest):
    parts = with_controls(Phrase(template, "")(k=3, option="--by", column="--scale log"), "en")
    assert [tuple(part.values()) for part in parts if isinstance(part, dict)] == controls
    assert "".join(part for part in parts if isinstance(part, str)) == rest


_STOPPED_WORKER = """
import multiprocessing, threading, time
from nearmean.app.work import process, tasks

def waits_for_threads(*_):
    ours.send("begun")
    while True:
        threading.Event().wait(0.05)

class Slow:
    def __del__(self):
        ours.send("begun")
        while True:
            time.sleep(0.01)

def is_in_a_finalizer(*_):
    Slow()
    while True:
        time.sleep(0.01)

def serve():
    theirs.send("order")
    theirs.recv()
    while not theirs.poll(0.03):
        theirs.send(process.STOP)
    print(theirs.recv(), flush=True)
    theirs.close()

ours, theirs = multiprocessing.Pipe()
tasks.WARMING, tasks.carry_out = (), {work}
threading.Thread(target=serve).start()
process.work(ours)
"""


@pytest.mark.parametrize("work", ["waits_for_threads", "is_in_a_finalizer"])
def test_endless_work_stops_by_itself_and_prints_nothing(work):
    ran = subprocess.run(
        [sys.executable, "-c", _STOPPED_WORKER.format(work=work)], capture_output=True, text=True, timeout=120
    )
    assert (ran.stdout, ran.stderr) == ("None\n", "")


_ORPHANED_WORKER = """
import threading
from nearmean.app.work import process, tasks

class ToAnEndedServer:
    orders = ["order"]

    def recv(self):
        return self.orders.pop() if self.orders else threading.Event().wait()

    def send(self, _):
        raise BrokenPipeError

tasks.WARMING, tasks.carry_out = (), lambda _, watch: watch("reading", 0, 1)
process.work(ToAnEndedServer())
"""


def test_a_worker_whose_server_has_ended_leaves_without_a_word():
    ran = subprocess.run(
        [sys.executable, "-c", _ORPHANED_WORKER], capture_output=True, text=True, timeout=120
    )
    assert (ran.returncode, ran.stderr) == (0, "")
