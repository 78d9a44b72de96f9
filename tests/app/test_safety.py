"""Each promise in the manual's section on safety, against an app that the test starts."""

import http.client
import os
import signal
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import numpy as np
import psutil
import pytest

from nearmean.analysis.options import OPTIONS
from nearmean.app.server import store
from nearmean.app.work.order import OFFERED
from nearmean.wording import InputError

TOWNS = Path(__file__).parents[2] / "examples" / "towns.csv"
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses signals or a shell script")


def wish(table, task="answer", **options):
    return {"task": task, "files": {"table": table["key"]}, "options": options}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def towns(app):
    return app.upload(TOWNS.read_bytes(), "towns.csv")


@pytest.fixture(scope="module")
def endless(app):
    """Hours of work."""
    rows = np.random.default_rng(0).random((3000, 6)).round(4)
    table = app.upload("\n".join(["a,b,c,d,e,f", *(",".join(map(str, row)) for row in rows)]).encode())
    return wish(table, k="40", n_init="1000000")


def test_it_listens_on_loopback_only(app):
    process = psutil.Process(app.process.pid)
    sockets = [each for one in [process, *process.children()] for each in one.net_connections("inet")]
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", urlsplit(app.address).port)]


def test_nothing_is_served_without_the_token(app, towns):
    address = urlsplit(app.address)
    root, token = f"http://{address.netloc}", address.path.strip("/")
    for start in ("", "/" + token[:-1], "/" + token + "x", "/类"):
        for path in ("/", "/setup", "/main.js", f"/files/{towns['key']}"):
            response = app.client.get(root + start + path)
            assert (response.status_code, response.content) == (403, b"")
    assert app.client.post(f"{root}/files", content=b"1,2").status_code == 403
    assert app.client.get(f"files/{towns['key']}").content == TOWNS.read_bytes()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(app, headers):
    assert app.client.get("setup", headers=headers).status_code == 403
    assert app.client.post("files", content=b"1,2", headers=headers).status_code == 403
    assert app.client.get("setup", headers={"Origin": app.address.rsplit("/", 2)[0]}).status_code == 200


@posix
def test_each_start_has_its_own_token_which_no_command_line_shows(app, started, tmp_path):
    opener, opened = tmp_path / "opener", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    opener.chmod(0o755)
    with started(BROWSER=str(opener)) as other:
        eventually(lambda: opened.exists() and opened.read_text())
        ticket, token = opened.read_text().strip(), urlsplit(other.address).path
        assert len(token) > 30 and token != urlsplit(app.address).path and token not in ticket
        assert other.client.get(ticket).headers["location"] == token
        assert other.client.get(ticket).status_code == 403


def test_no_option_of_the_form_is_a_path_or_an_address(app, towns):
    assert OPTIONS.keys() - OFFERED.keys() == {"start", "scheduler"}
    assert app.client.get("setup").json()["en"]["fields"].keys() == OFFERED.keys()
    for name in ("start", "output", "save"):
        assert app.poll(wish(towns, **{name: str(TOWNS)})).status_code == 400
    assert app.poll(wish(towns, scheduler=urlsplit(app.address).netloc)).status_code == 400


def test_no_request_can_name_a_file(app, towns):
    for key in (str(TOWNS), "..", f"{towns['key']}/../{towns['key']}"):
        assert "no longer has" in app.ask(wish({"key": key}))["refusal"]["en"][0]
    assert app.poll(wish(towns, "write") | {"kind": "html/../../x.html"}).status_code == 400
    assert app.client.get("%2e%2e%2flaunch.py").status_code == 404
    assert app.client.post("examples/%2e%2e%2flaunch.py").status_code == 404


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../up.csv", "up.csv"),
        ("C:\\data\\附件 1.xlsx", "附件 1.xlsx"),
        ("..", "_"),
        ("NUL.csv", "_NUL.csv"),
        ("a:b\0.csv", "b_.csv"),
        ("长" * 200 + ".csv", "长" * 56 + ".csv"),
    ],
)
def test_an_uploads_name_is_only_a_name(app, given, kept):
    table = app.upload(b"1,2", given)
    assert table["name"] == kept
    assert len(list(app.scratch.glob(f"*/{table['key']}/{kept}"))) == 1


@pytest.mark.parametrize("body", [b"[", b"[]", b'{"task": "x"}', b"[" * 100_000, b"\xff"])
def test_what_the_page_would_not_send_is_refused(app, body):
    assert app.client.post("ask", content=body).status_code == 400


def test_every_response_carries_a_strict_policy(app, towns):
    for path in ("", "setup", "nothing", f"files/{towns['key']}"):
        headers = app.client.get(path).headers
        policy = headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy and "*" not in policy
        assert headers["x-content-type-options"] == "nosniff"
    assert headers["content-disposition"].startswith("attachment")


def test_an_upload_past_the_limit_is_refused_before_it_is_read(app):
    address = urlsplit(app.address)
    connection = http.client.HTTPConnection(address.netloc, timeout=60)
    connection.request("POST", f"{address.path}files", headers={"Content-Length": str(store.MOST_BYTES + 1)})
    assert b"up to 1 GB" in connection.getresponse().read()
    connection.close()


def test_an_upload_of_no_stated_size_ends_at_the_limit_and_leaves_nothing(monkeypatch, tmp_path):
    async def pieces():
        while True:
            yield b"1,2\n"

    monkeypatch.setattr(store, "MOST_BYTES", 100)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    files = store.Store()
    with pytest.raises(InputError, match="up to 1 GB"):
        anyio.run(files.receive, "table.csv", pieces())
    assert list(tmp_path.glob("nearmean-app-*/*")) == []
    files.close()


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_uploads_and_workers_are_gone_however_it_ends(started, name):
    with started(TOWNS, "--no-browser") as app:
        app.upload(b"1,2")
        [private] = app.scratch.iterdir()
        assert len(list(private.glob("*/*.csv"))) == 2 and private.stat().st_mode & 0o077 == 0
        [worker] = app.workers
        os.kill(app.process.pid, getattr(signal, name))
        assert app.process.wait(60) == (0 if name == "SIGINT" else -getattr(signal, name))
        eventually(lambda: not private.exists())
        eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_a_message_names_no_folder_of_the_app(app, towns):
    model = app.upload(b"{}", "model.json")
    refusal = app.ask(
        {"task": "answer", "files": {"table": towns["key"], "model": model["key"]}, "options": {}}
    )
    assert "model.json" in refusal["refusal"]["zh"][0] and "nearmean-app" not in str(refusal)


def test_a_tab_neither_waits_for_another_nor_stops_its_work(app, towns, endless):
    app.poll(endless, "first"), app.poll(endless, "second")
    app.client.post("withdraw", params={"asker": "second"}, json=endless)
    folders = set(app.scratch.glob("*/*"))
    while "reply" not in app.poll(wish(towns, k="5"), "third").json():
        assert "progress" in app.poll(endless, "first").json()
    assert folders < set(app.scratch.glob("*/*"))  # work that is stopped loses its folder
    app.client.post("withdraw", params={"asker": "first"}, json=endless)
    eventually(lambda: not folders <= set(app.scratch.glob("*/*")))


def test_a_worker_that_dies_costs_only_its_own_work(app, towns, endless):
    earlier = app.ask(wish(towns))
    eventually(lambda: app.poll(endless).json()["progress"]["en"] != "Getting ready")
    for worker in app.workers:
        worker.kill()
    assert "ended unexpectedly" in app.ask(endless)["refusal"]["en"][0]
    assert app.ask(wish(towns)) == earlier
    assert app.ask(wish(towns, k="2"))["reply"]["k"] == 2
