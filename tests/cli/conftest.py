import pytest
from typer.testing import CliRunner

from midrib.cli.main import app


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)

    return write


@pytest.fixture
def command():
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)
