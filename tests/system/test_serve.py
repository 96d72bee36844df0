import json
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.people import PASSWORD
from tests.support.servers import MIDRIB, free_port, serving
from tests.support.shapes import stars

ROOT = Path(__file__).parents[2]


def test_with_no_password_the_first_start_prints_a_link_that_signs_in(tmp_path):
    with serving(tmp_path, admin_password="") as server:
        body = {"username": "admin", "password": ""}
        assert server.http.post("/api/v1/tokens", json=body).status_code == 401
        server.http.post("/api/v1/session/exchange", json={"token": server.link.split("#")[1]})
        assert server.http.get("/api/v1/me").json()["username"] == "admin"


def test_the_demo_shows_each_kind_of_integration_and_is_added_once(tmp_path):
    for _ in range(2):
        with serving(tmp_path, "--demo") as server:
            admin = server.admin()
            dataset, network = admin.ok("GET", "/datasets")
            assert (network["structure"], network["progress"]["targets"]) == ("network", 1)
            progress = dataset["progress"]
            assert (progress["items"], progress["final"], progress["submissions"]) == (16, 3, 9)
            votes = [admin.ok("GET", f"/items/{n}")["targets"][0]["votes"] for n in (1, 2, 3)]
    assert [len({tuple(vote["tips"]) for vote in item_votes}) for item_votes in votes] == [1, 2, 3]
    assert all(vote["voter"]["is_simulated"] for vote in votes[0])


def test_work_survives_a_restart_and_nothing_is_left_running(tmp_path):
    with serving(tmp_path) as server:
        manager = server.admin().with_dataset(stars(1), votes_needed=1)
        manager.vote()
        before = manager.export().rows
        server.process.terminate()
        # Workers share the pipe, so it ends only once they have.
        server.process.communicate(timeout=60)
        assert server.process.returncode == 0
    with serving(tmp_path) as server:
        assert server.admin().ok("GET", "/datasets")[0]["progress"]["final"] == len(before) == 1


def test_one_base_url_covers_pages_cookies_and_invites(tmp_path):
    port = free_port()
    base = f"http://127.0.0.1:{port}/lab/midrib"
    # The requests arrive as a proxy would send them, with the prefix taken off.
    with serving(tmp_path, port=port, base_url=base) as server:
        page = server.http.get("/datasets/1/prune").text
        assert '<base href="/lab/midrib/"' in page
        (script,) = re.findall(r'src="\./(assets/[^"]+\.js)"', page)
        assert server.http.get(f"/{script}").status_code == 200
        session = server.http.post(
            "/api/v1/session", json={"username": "admin", "password": PASSWORD}
        )
        assert "Path=/lab/midrib/" in session.headers["set-cookie"]
        assert server.admin().with_dataset().ok("POST", "~/invites", {})["url"].startswith(base)


def test_a_port_that_is_taken_is_explained(tmp_path):
    with serving(tmp_path) as server:
        command = [MIDRIB, "serve", "--port", str(httpx.URL(server.url).port)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert "Try another --port" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"), [("MIDRIB_WORKERS", "many"), ("MIDRIB_DATABASE_URL", "mysql://host/db")]
)
def test_a_bad_setting_is_named(tmp_path, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    command = [MIDRIB, "serve", "--port", "0"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, name in result.stderr, "Traceback" in result.stderr) == (
        2,
        True,
        False,
    )


def loaded_libraries(process):
    maps = Path(f"/proc/{process.pid}/maps")
    if not maps.exists():
        pytest.skip("this system has no /proc")
    return set(re.findall(r"site-packages/(\w+)/", maps.read_text()))


def test_the_web_process_loads_neither_torch_nor_numba(tmp_path):
    with serving(tmp_path, models=True) as server:
        manager = server.admin().with_dataset(stars(1), source="object", votes_needed=1)
        assert "mat/star0.mat" in manager.finish(include="mat,thumb").namelist()
        manager.ok("POST", "/items/1/outline")
        task = manager.next_task()
        (outline,) = task["outlining"]["outlines"]
        assert manager.ok("POST", f"/tasks/{task['id']}/preview", outline)["skeleton"]
        loaded = loaded_libraries(server.process)
    assert "pydantic_core" in loaded
    assert not loaded & {"torch", "numba", "llvmlite"}


def test_the_frontends_types_and_ranges_are_those_of_the_api():
    description = subprocess.check_output([sys.executable, "-m", "midrib.server.openapi"])
    assert json.loads(description)["info"]["title"] == "Midrib"
    check = ["npm", "--prefix", ROOT / "frontend", "run", "types", "--", "--check"]
    assert subprocess.run(check, input=description).returncode == 0, "Run `make api-types`."
