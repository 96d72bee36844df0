"""Live exports from a real server, to clients that may go away."""

import re
import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from PIL import Image

from tests.support.servers import serving, wait_until
from tests.support.shapes import png, saved, star, zipped
from tests.support.voting.lifecycle_model import download

ITEMS = 60
LARGE = "~/export?include=image"  # 25 MB, far more than a socket's buffers take


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    (folder / "temporary").mkdir()
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TMPDIR", str(folder / "temporary"))
            server = stack.enter_context(serving(folder))
        yield server


@pytest.fixture(scope="module")
def manager(server):
    noise = np.random.default_rng(0).integers(0, 256, (381, 381, 3), np.uint8)
    pair = {"": saved(Image.fromarray(noise)), "_mask": png(np.pad(star(6, 81), 150))}
    files = {f"item{n}{end}.png": data for n in range(ITEMS) for end, data in pair.items()}
    settings = {"source": "image_and_shape", "votes_needed": 1, "learns": False}
    manager = server.admin().with_dataset({"all.zip": zipped(files)}, **settings)
    assert len(manager.finish().rows) == ITEMS
    return manager


@contextmanager
def asking(server, manager):
    """A client that sends its request and reads nothing by itself."""
    address, path = urlsplit(server.url), LARGE.replace("~", f"/api/v1/datasets/{manager.dataset}")
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        headers = f"Host: {address.netloc}\r\nAuthorization: Bearer {manager.token}\r\n"
        connection.sendall(f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode())
        yield connection


def count_jobs(manager):
    counts = re.findall(r"^midrib_jobs\{.*\} (\S+)$", manager.call("GET", "/metrics").text, re.M)
    return sum(map(float, counts))


def leftovers(server, manager, folder):
    processes = psutil.Process(server.process.pid).children(recursive=True)
    files = [path for path in folder.rglob("*") if path.is_file() and ".db" not in path.name]
    return count_jobs(manager), len(processes), sorted(files)


@pytest.fixture
def leaves_nothing(server, manager, folder):
    wait_until(lambda: count_jobs(manager) == 0, 30)
    before = leftovers(server, manager, folder)
    return lambda: wait_until(lambda: leftovers(server, manager, folder) == before, 15)


def test_eight_dropped_downloads_block_no_later_one(server, manager, leaves_nothing):
    for _ in range(8):
        with asking(server, manager) as connection:
            assert connection.recv(12) == b"HTTP/1.1 200"
    leaves_nothing()
    export = download(manager, LARGE)
    assert (len(export.rows), export.testzip()) == (ITEMS, None)
    leaves_nothing()


def test_downloads_that_are_dropped_together_leave_nothing(server, manager, leaves_nothing):
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(asking(server, manager))
        wait_until(lambda: count_jobs(manager) > 0, 30)
    leaves_nothing()
    assert len(download(manager, LARGE).rows) == ITEMS


def has_numerics(process):
    return any(re.search(r"/(numpy|scipy|PIL)/", mapping.path) for mapping in process.memory_maps())


@pytest.mark.skipif(not psutil.LINUX, reason="it reads a process's memory map")
def test_the_api_process_draws_no_export_not_even_of_one_item(server, manager):
    export = download(manager, "~/export?item=item0&include=mat,thumb,radius,history&dilate=2")
    assert {"mat/item0.mat", "thumb/item0.png"} < set(export.namelist())
    api = psutil.Process(server.process.pid)
    assert any(
        connection.laddr.port == urlsplit(server.url).port for connection in api.net_connections()
    )
    assert any(has_numerics(worker) for worker in api.children(recursive=True))
    assert not has_numerics(api)
