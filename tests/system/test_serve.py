import json
import re
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from midrib.demo.seeding import seed_demo
from midrib.server.settings import Settings
from midrib.server.site import Site
from tests.support.people import PASSWORD
from tests.support.servers import MIDRIB, free_port, run, serving
from tests.support.shapes import stars

ROOT = Path(__file__).parents[2]


def test_a_first_start_prints_a_link_that_signs_in_to_a_demo_that_is_added_once(tmp_path):
    with serving(tmp_path, "--demo", admin_password="") as server:
        body = {"username": "admin", "password": ""}
        assert server.http.post("/api/v1/tokens", json=body).status_code == 401
        server.http.post("/api/v1/session/exchange", json={"token": server.link.split("#")[1]})

        def get(path):
            return server.http.get(f"/api/v1{path}").raise_for_status().json()

        def expect_the_demo():
            dataset, network, photographs = get("/datasets")
            assert (photographs["source"], photographs["progress"]["items"]) == ("image", 4)
            assert (network["structure"], network["progress"]["targets"]) == ("network", 1)
            progress = dataset["progress"]
            assert (progress["items"], progress["final"], progress["submissions"]) == (17, 3, 9)
            votes = [get(f"/items/{n}")["targets"][0]["votes"] for n in (1, 2, 3)]
            distinct = [len({tuple(vote["tips"]) for vote in of_item}) for of_item in votes]
            assert distinct == [1, 2, 3]  # one item for each kind of integration
            assert all(vote["voter"]["is_simulated"] for vote in votes[0])

        assert get("/me")["username"] == "admin"
        expect_the_demo()
        with closing(Site(Settings(data_dir=tmp_path / "midrib-data"))) as site:
            seed_demo(site)  # as a second start does
        expect_the_demo()


def test_with_no_password_a_start_prints_a_link_that_signs_in(tmp_path):
    with serving(tmp_path, admin_password="") as server:
        server.http.post("/api/v1/session/exchange", json={"token": server.link.split("#")[1]})
        assert server.http.get("/api/v1/me").json()["username"] == "admin"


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
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(["serve", "--port", str(taken.getsockname()[1])], tmp_path)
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


@pytest.mark.parametrize("models", [False, pytest.param(True, marks=pytest.mark.full)])
def test_local_workers_do_all_the_computing_and_their_work_survives_a_restart(tmp_path, models):
    with serving(tmp_path, models=models) as server:
        manager = server.admin().with_dataset(stars(2), source="object", votes_needed=1)
        assert "mat/star0.mat" in manager.finish(include="mat,thumb").namelist()
        manager.ok("POST", "/items/1/outline")
        task = manager.next_task()
        (outline,) = task["outlining"]["outlines"]
        assert manager.ok("POST", f"/tasks/{task['id']}/preview", outline)["skeleton"]
        loaded = loaded_libraries(server.process)
        assert "pydantic_core" in loaded
        assert not loaded & {"torch", "numba", "llvmlite"}

        server.process.terminate()
        # Workers share the pipe, so it ends only once they have.
        server.process.communicate(timeout=60)
        assert server.process.returncode == 0
    with serving(tmp_path) as server:
        assert server.admin().ok("GET", "/datasets")[0]["progress"]["final"] == 1


def test_the_frontends_types_and_ranges_are_those_of_the_api():
    description = subprocess.check_output([sys.executable, "-m", "midrib.server.openapi"])
    assert json.loads(description)["info"]["title"] == "Midrib"
    check = ["npm", "--prefix", ROOT / "frontend", "run", "types", "--", "--check"]
    assert subprocess.run(check, input=description).returncode == 0, "Run `make api-types`."
