"""Odd folders, and those ways of Windows that can be imitated here."""

import asyncio
import json
import mimetypes
import subprocess
import sys
from contextlib import closing

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from midrib.cli.server.serve import _web_server
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.web import frontend
from tests.support.servers import environment, free_port

# As on Windows, this Ctrl-C wakes no wait: it is noticed only when Python next runs a line.
INTERRUPTED_BY_A_LINE = """
import _thread, signal, sys, threading
from midrib.cli.main import app
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
threading.Thread(target=lambda: (input(), _thread.interrupt_main()), daemon=True).start()
app(sys.argv[1:])
"""


@pytest.mark.parametrize("name", ["my%20data", "what?now", "a::b", "é #[1]"])
def test_the_data_folder_may_have_any_name(tmp_path, name):
    with closing(Site(Settings(data_dir=tmp_path / name))) as site:
        site.storage.check()
        site.database.autocommit_connection().close()
        digest = site.storage.put(b"a file")
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name / "midrib.db").is_file()
    assert (tmp_path / name / "files" / digest[:2] / digest).read_bytes() == b"a file"


def test_the_pages_files_have_their_types_whatever_the_system_says(tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    monkeypatch.setattr(frontend, "_BUILT", tmp_path)
    frontend.serve_pages(app := FastAPI())
    mimetypes.init()
    for suffix, expected in [(".js", "text/javascript"), (".css", "text/css"), (".svg", "image/")]:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
        (tmp_path / f"assets/a{suffix}").write_text("content")
        served = TestClient(app).get(f"/assets/a{suffix}")
        assert served.headers["Content-Type"].startswith(expected)


def test_on_windows_several_processes_get_the_loop_that_can_share_a_socket(tmp_path, monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)
    with closing(Site(Settings(data_dir=tmp_path, api_processes=2))) as site:
        config = _web_server(site, None).config
    with monkeypatch.context() as windows:
        windows.setitem(sys.modules, "uvloop", None)
        windows.setattr(asyncio, "ProactorEventLoop", object(), raising=False)
        windows.setattr(sys, "platform", "win32")
        loop = config.get_loop_factory()
    assert loop is asyncio.SelectorEventLoop


def test_a_worker_starts_before_its_broker_and_ends_on_a_ctrl_c_as_windows_sends_it(tmp_path):
    command = [sys.executable, "-c", INTERRUPTED_BY_A_LINE, "worker", "--queues", "interactive"]
    settings = environment(broker_url=f"redis://127.0.0.1:{free_port()}")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=settings, **pipes) as worker:
        try:
            assert "MIDRIB_BROKER_URL" in json.loads(worker.stderr.readline())["message"]
            assert worker.stderr.readline() == "Working on previews.\n"
            worker.communicate("\n", timeout=60)
        finally:
            worker.kill()
    assert worker.returncode == 130
