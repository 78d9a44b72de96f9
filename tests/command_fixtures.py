import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from nearmean.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A scratch folder with the examples in it, in an English locale."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    return tmp_path


@pytest.fixture
def nearmean(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Run(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def csv(folder):
    def write(rows, header=None, name="table.csv"):
        lines = [header] * bool(header) + [",".join(map(str, row)) for row in rows]
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return name

    return write
