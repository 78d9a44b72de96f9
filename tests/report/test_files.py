import os
import subprocess
import sys

import pytest

from nearmean import report
from nearmean.wording import InputError


@pytest.fixture(params=["as it is", "without nameless files"])
def system(request, monkeypatch):
    if request.param != "as it is":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("r.pptx", "must end in"),
        ("", "must end in"),
        ("-", "must end in"),
        ("absent/r.html", "no folder"),
        ("absent/figures/", "no folder"),
        ("data.csv", "an input"),
        ("link.csv", "an input"),
        ("twin.csv", "an input"),
        ("parts/labels.parquet", "an input"),
        ("data.csv/", "not a folder"),
        ("folder.html", "not an ordinary file"),
        ("x" * 300 + ".html", "too long"),
    ],
)
def test_a_bad_path_is_refused_with_its_cause(tmp_path, monkeypatch, path, cause):
    monkeypatch.chdir(tmp_path)
    source = tmp_path / "data.csv"
    source.write_text("1,2")
    os.symlink(source, "link.csv")
    os.link(source, "twin.csv")
    os.mkdir("folder.html")
    os.mkdir("parts")
    with pytest.raises(InputError, match=cause) as refusal:
        report.check_output(path, [source, tmp_path / "parts"])
    assert path in refusal.value.text.render("zh")


@pytest.mark.parametrize("name", ["r.HTML", "报告.docx", "figures", "v1.2/"])
def test_checking_a_good_path_leaves_nothing_behind(tmp_path, name):
    report.check_output(f"{tmp_path}/{name}")
    assert not list(tmp_path.iterdir())


def test_only_a_workbook_has_a_limit_on_its_size():
    report.check_size("r.xlsx", 2**20 - 1, 2**14 - 3)
    report.check_size("r.csv", 10**9, 10**5)
    for rows, columns in [(2**20, 3), (3, 2**14 - 2)]:
        with pytest.raises(InputError, match="1,048,576 rows and 16,384 columns"):
            report.check_size("r.xlsx", rows, columns)


@pytest.mark.parametrize(
    ("fault", "seen"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), InputError)]
)
def test_a_failed_write_keeps_the_old_file(system, tmp_path, fault, seen):
    path = tmp_path / "r.html"
    path.write_text("old")
    with pytest.raises(seen), report.whole_file(path) as draft:
        draft.write(b"half")
        raise fault
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_replaced_file_keeps_its_permissions_and_its_links(system, tmp_path):
    path, link = tmp_path / "private.csv", tmp_path / "link.csv"
    path.touch(0o600)
    link.symlink_to(path)
    with report.whole_file(link) as draft:
        draft.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_a_new_file_has_the_rights_of_any_other(system, tmp_path):
    (tmp_path / "other").touch()
    with report.whole_file(tmp_path / "r.html") as draft:
        draft.write(b"new")
    assert (tmp_path / "r.html").stat().st_mode == (tmp_path / "other").stat().st_mode


@pytest.mark.parametrize("setup", ["", "vars(os).pop('O_TMPFILE', None)"])
def test_a_killed_run_leaves_nothing_beside_the_output(tmp_path, setup):
    code = f"""
import os, sys
from nearmean.report import whole_file
{setup}
with whole_file(sys.argv[1]) as draft:
    draft.write(bytes(10**6))
    print("writing", flush=True)
    sys.stdin.read()
"""
    (path := tmp_path / "r.html").write_text("old")
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=pipe, stdout=pipe) as run:
        assert run.stdout.readline().strip() == b"writing"
        run.kill()
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("output", ["r.html", "r.docx", "r.xlsx", "r.csv", "r.parquet", "figures"])
def test_a_file_that_cannot_grow_gets_a_message_and_leaves_nothing(towns, tmp_path, output):
    resource = pytest.importorskip("resource")
    report.write(towns, tmp_path / output)
    before = {file: file.stat().st_ino for file in tmp_path.rglob("*")}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    largest = max(file.stat().st_size for file in before if file.is_file())
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest - 100, limits[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot write .*too large"):
            report.write(towns, tmp_path / output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file: file.stat().st_ino for file in tmp_path.rglob("*")} == before


@pytest.mark.parametrize(("held", "output"), [("r.xlsx", "r.xlsx"), ("clusters.pdf", ".")])
def test_a_file_that_another_program_holds_is_refused_by_the_check(tmp_path, monkeypatch, held, output):
    (tmp_path / held).touch()

    def open_as_windows(path, *more, real=os.open):
        if os.path.basename(path) == held:
            raise PermissionError(13, "Permission denied")
        return real(path, *more)

    monkeypatch.setattr(os, "open", open_as_windows)
    with pytest.raises(InputError, match=f"{held}: it is open in a program"):
        report.check_output(f"{tmp_path}/{output}")


def test_a_file_that_another_program_only_reads_is_said_to_be_open(tmp_path, monkeypatch):
    def replace_as_windows(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(type(tmp_path), "replace", replace_as_windows)
    with pytest.raises(InputError, match="it is open in a program"), report.whole_file(tmp_path / "r.csv"):
        pass
    assert not list(tmp_path.iterdir())


def test_nothing_is_written_when_one_path_is_the_input(towns, tmp_path):
    before = towns.path.read_bytes()
    with pytest.raises(InputError, match="an input"):
        report.write(towns, tmp_path / "r.parquet", towns.path)
    assert towns.path.read_bytes() == before
    assert not list(tmp_path.iterdir())


def test_importing_the_package_loads_no_format_library():
    heavy = {"matplotlib", "docx", "jinja2", "xlsxwriter"}
    code = f"import sys, nearmean.report; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
