"""Real `midrib` processes, on loopback."""

import os
import re
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from tests.support.people import PASSWORD, Person

MIDRIB = Path(sys.executable).with_name("midrib")


def wait_until(condition, seconds=300, ignoring=(), pause=0.05):
    """The limit only ends a test that hangs. It leaves time to compile the kernels."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := condition():
                return result
        except ignoring:
            pass
        time.sleep(pause := min(1.1 * pause, 0.5))  # asking takes a core from what is waited for
    raise TimeoutError(f"{condition} did not hold within {seconds} s")


def free_port():
    """Below those that the system hands out, which any connection could take in the meantime."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def http_client(url, **options):
    """Its timeout is long, since a reply may wait for a worker that yields to other tests."""
    return httpx.Client(base_url=url, timeout=120, trust_env=False, **options)


def environment(**settings):
    """Settings are named without their prefix, as in `broker_url=`."""
    outer = {name: value for name, value in os.environ.items() if not name.startswith("MIDRIB_")}
    settings = {"models": False} | settings
    return outer | {f"MIDRIB_{name.upper()}": str(value) for name, value in settings.items()}


def run(arguments, folder, **settings):
    return subprocess.run(
        [MIDRIB, *arguments],
        cwd=folder,
        env=environment(**settings),
        capture_output=True,
        text=True,
    )


@contextmanager
def running(arguments, folder, program=MIDRIB, source=None, **settings):
    """`source` is another checkout, whose code then runs in place of the installed one."""
    paths = source and os.pathsep.join(str(source / part) for part in ("backend", "workers"))
    with subprocess.Popen(
        [program, *arguments],
        cwd=folder,
        env=environment(**settings) | ({"PYTHONPATH": paths} if paths else {}),
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise


@dataclass
class Server:
    url: str
    link: str  # as it was printed
    process: subprocess.Popen
    http: httpx.Client

    def admin(self):
        return Person.signed_in(self.http, "admin", self.wait_for_jobs)

    def wait_for_jobs(self, condition):
        wait_until(condition)


@contextmanager
def serving(folder, *arguments, program=MIDRIB, port=0, **settings):
    settings = {"admin_password": PASSWORD, "workers": 1} | settings
    with running(
        ["serve", "--port", str(port), *arguments], folder, program, **settings
    ) as process:
        links = (found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        link = next(links)
        url = f"http://127.0.0.1:{port}" if port else re.match(r"http://[^/]+", link)[0]
        with http_client(url) as http:
            assert http.get("/api/v1/health").status_code == 200
            yield Server(url, link, process, http)


def trainers(server):
    """The processes that a worker has started, and that have PyTorch in them."""
    workers = psutil.Process(server.process.pid).children()
    started = [child for worker in workers for child in worker.children()]
    return [
        process for process in started if any("libtorch" in m.path for m in process.memory_maps())
    ]
