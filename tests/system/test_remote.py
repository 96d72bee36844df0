"""The client and the commands, against a running server."""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

import midrib
from midrib import client
from midrib.cli.main import app
from tests.support.given_models import model_files
from tests.support.people import PASSWORD, Export
from tests.support.servers import MIDRIB, free_port, serving
from tests.support.shapes import files_in, photograph, png, saved, star
from tests.support.tracing_files import swc


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), workers=1) as server:
        yield server


@pytest.fixture
def remote(server):
    with midrib.Client(server.url, server.admin().token) as remote:
        yield remote


@pytest.fixture
def pairs(tmp_path):
    for split, name in [("train", "a"), ("train", 'b "c"'), ("test", "d")]:
        for kind, data in [("images", saved(photograph((161, 161)))), ("masks", png(star()))]:
            (tmp_path / "pairs" / kind / split).mkdir(parents=True, exist_ok=True)
            (tmp_path / "pairs" / kind / split / f"{name}.png").write_bytes(data)
    return tmp_path / "pairs"


@pytest.fixture
def shell(server, tmp_path):
    path = f"{MIDRIB.parent}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "MIDRIB_URL": server.url, "MIDRIB_TOKEN": server.admin().token}

    def shell(script, program=("sh", "-ec")):
        options = {
            "cwd": tmp_path,
            "env": os.environ | variables,
            "capture_output": True,
            "text": True,
        }
        return subprocess.run([*program, script], **options)

    return shell


@pytest.fixture
def command(server, tmp_path, monkeypatch):
    """Runs a command in this process, which saves the time that a new one takes to start."""
    monkeypatch.chdir(tmp_path)
    runner = CliRunner(env={"MIDRIB_URL": server.url, "MIDRIB_TOKEN": server.admin().token})
    return lambda line: runner.invoke(app, shlex.split(line), catch_exceptions=False)


def finish(server, dataset):
    replace(server.admin(), dataset=dataset).finish()


def test_the_client_uploads_in_batches_and_resumes_a_release(
    server, remote, pairs, tmp_path, monkeypatch
):
    monkeypatch.setattr(client, "_BATCH_FILES", 2)
    dataset = remote.create_dataset("Client", source="image_and_shape", votes_needed=1)["id"]
    assert remote.upload(dataset, pairs)["imported"] == 3
    finish(server, dataset)
    assert 'images/train/b "c"' in Export(remote.export(dataset, tmp_path / "now.zip")).rows

    release = remote.request("POST", f"/datasets/{dataset}/releases", {"name": "1"})["id"]
    whole = remote.download_release(release, tmp_path / "whole.zip").read_bytes()
    partial = (
        tmp_path / f"cut.zip.{remote.request('GET', f'/releases/{release}')['sha256'][:12]}.partial"
    )
    token = remote.request("POST", f"/releases/{release}/tokens", {})["token"]
    with midrib.Client(server.url, token) as reader:
        partial.write_bytes(bytes(500))
        with pytest.raises(midrib.ServerError, match="checksum"):
            reader.download_release(release, tmp_path / "cut.zip")
        partial.write_bytes(whole[:500])
        assert reader.download_release(release, tmp_path / "cut.zip").read_bytes() == whole
        with pytest.raises(midrib.ServerError) as refusal:
            reader.datasets()
    assert refusal.value.status == 401


def test_import_and_export_by_command(server, remote, command, pairs, tmp_path):
    token = command(f"token admin --password '{PASSWORD}'").stdout.strip()
    line = f"import pairs --source image_and_shape --votes-needed 1 --token={token}"
    line += " --stop-early --workspace grid"
    assert command(line).stdout.startswith("Imported 3, already there 0, refused 0.")
    (pairs / "empty.png").touch()
    again = command(line)
    assert (again.exit_code, again.stderr) == (1, "Refused empty.png: The file is empty.\n")
    assert again.stdout.startswith("Imported 0, already there 3, refused 1.")

    dataset = next(d["id"] for d in remote.datasets() if d["name"] == "pairs" and d["stop_early"])
    finish(server, dataset)
    remote.request("POST", f"/datasets/{dataset}/releases", {"name": "v1"})
    assert command("export pairs --out now").stdout == "Wrote 3 items to now\n"
    assert command("export pairs --release v1 --out v1.zip").exit_code == 0
    assert (
        Export(tmp_path / "v1.zip").read("measures.csv")
        == files_in(tmp_path / "now")["measures.csv"]
    )

    for line, status, words in [
        ("export pairs --out now", 2, "in the way"),
        ("export nothing --out x", 2, "no dataset 'nothing'"),
        ("export pairs --out x --token wrong", 2, "Sign in again"),
        ("import pairs --workspace editor", 2, "its workspace is grid"),
        ("import pairs --source shape", 2, "its source is image_and_shape"),
        (f"import pairs --url http://127.0.0.1:{free_port()}", 1, "cannot be reached"),
    ]:
        result = command(line)
        assert (result.exit_code, words in result.stderr) == (status, True), result.stderr


@pytest.mark.full
def test_the_command_and_the_client_give_the_unit_of_a_tracing(remote, command, tmp_path):
    (folder := tmp_path / "cells").mkdir()
    (folder / "a.png").write_bytes(saved(photograph()))
    (folder / "a.swc").write_text(swc((0, 10, 5, 1, -1), (0, 25, 25, 1, 1)))
    line = "import cells --source image_and_shape --structure tree --pixel-size 0.5 --unit um"
    assert "--tracing-unit" in command(line).output
    assert command(f"{line} --tracing-unit um").exit_code == 0
    settings = {"source": "image_and_shape", "structure": "tree", "pixel_size": 0.5, "unit": "um"}
    dataset = remote.create_dataset("Traced", **settings)["id"]
    assert remote.upload(dataset, folder)["imported"] == 0
    assert remote.upload(dataset, folder, tracing_unit="um")["imported"] == 1


def test_the_examples_for_researchers_run_in_order(server, remote, shell, pairs, tmp_path):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    pairs.rename(tmp_path / "horses")
    docs = Path(__file__).parents[2] / "docs/researchers"
    pages = ("importing.md", "gt-folder.md", "python.md", "labelme-boxes.md")
    text = "".join((docs / page).read_text() for page in pages)
    examples = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    printed = []
    for language, code in examples:
        result = shell(code) if language == "sh" else shell(code, (sys.executable, "-c"))
        assert result.returncode == 0, result.stderr
        printed += result.stdout.splitlines() if language == "python" else []
        if code.startswith("midrib import horses"):
            finish(server, remote.datasets()[0]["id"])
    stated = [line for _, code in examples for line in re.findall(r"print\(.*  # (.*)", code)]
    assert printed == stated
    assert len(examples) >= 5


@pytest.mark.full
def test_a_real_set_imports_by_command_as_its_dry_run_says(remote, shell, real_data):
    line = f"midrib import {real_data}/networks/cracks --source image_and_shape --json"
    line += " --variable Segmentation --values 2"
    dry, done = (json.loads(shell(command).stdout) for command in (f"{line} --dry-run", line))
    assert (done["imported"], done["rejected"]) == (12, dry["rejected"])
    items = remote.request("GET", f"/datasets/{done['dataset_id']}/items")
    assert [(item["name"], item["state"]) for item in items] == [
        (item["name"], "open") for item in dry["items"]
    ]


def test_two_thousand_files_arrive_with_few_open_at_once(server):
    """Each of the large ones would hold a temporary file, if the form were read whole."""
    web = psutil.Process(server.process.pid)
    usual = web.rlimit(psutil.RLIMIT_NOFILE)
    files = {f"{number}.txt": b"words" for number in range(1900)}
    files |= dict.fromkeys((f"{number}.bin" for number in range(99)), bytes(2**20 + 1))
    web.rlimit(psutil.RLIMIT_NOFILE, (web.num_fds() + 50, usual[1]))
    try:
        report = server.admin().with_dataset().upload(files | {"a.png": png(star())})
    finally:
        web.rlimit(psutil.RLIMIT_NOFILE, usual)
    assert (report["imported"], len(report["rejected"])) == (1, 1999)


def test_corrected_masks_are_tried_out_and_then_replace_shapes(command, remote, pairs, tmp_path):
    command("import pairs --dataset Corrected --source image_and_shape")
    (fixed := tmp_path / "fixed").mkdir()
    for name, shape in {"a_mask": star(5), "d": star(), "nobody": star()}.items():
        (fixed / f"{name}.png").write_bytes(png(shape))
    line = "import fixed --dataset Corrected --as replacements"
    tried = command(f"{line} --dry-run")
    assert "Would replace 1, leave 1 unchanged, and refuse 1." in tried.stdout
    assert "Refused nobody.png: The dataset has no item of that name." in tried.stderr
    report = json.loads((done := command(f"{line} --json")).stdout)
    assert (tried.exit_code, done.exit_code, report["cost"]["targets_changed"]) == (1, 1, 1)
    assert len(remote.request("GET", f"/datasets/{report['dataset_id']}/uploads")) == 2
    assert remote.undo_upload(report["id"])["state"] == "undone"
    shown = remote.preview_upload(report["dataset_id"], fixed, as_="replacements")
    assert [each["name"] for each in shown["replacements"]] == ["images/train/a"]
    assert remote.confirm_upload(shown["id"])["imported"] == 1
    assert "no dataset 'Other'" in command("import fixed --dataset Other --as proposals").stderr


def test_the_client_uploads_a_model_and_says_why_there_is_none_to_pass_on(remote, tmp_path):
    first, second = (
        remote.create_dataset(name, source="image", structure="network")["id"] for name in "ab"
    )
    for name, data in model_files().items():
        (tmp_path / name).write_bytes(data)
    assert remote.upload_model(first, tmp_path)["state"] == "candidate"  # no worker has models
    with pytest.raises(midrib.ServerError, match="no model yet"):
        remote.download_model(first, tmp_path / "model.zip")
    with pytest.raises(midrib.ServerError, match="no model yet"):
        remote.give_model(first, to=second)
    assert not list(tmp_path.glob("model.zip*"))
