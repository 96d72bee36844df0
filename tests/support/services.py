"""Servers of a test's own, on loopback, which it may kill and start again."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
import redis
import s3fs

from tests.support.servers import free_port, wait_until


def program(name, *further_folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, further_folders)])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not on PATH")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Service:
    def __init__(self, command, is_ready, **options):
        self._command, self._is_ready, self._options = list(map(str, command)), is_ready, options

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = psutil.Popen(self._command, stdout=subprocess.DEVNULL, **self._options)
        not_yet = (OSError, redis.ConnectionError, psycopg.OperationalError, httpx.HTTPError)
        try:
            wait_until(lambda: self.process.poll() is not None or self._is_ready(), 120, not_yet)
            assert self.process.poll() is None, f"{self._command} ended as it started"
        except BaseException:
            self.kill()
            raise

    def family(self):
        return [] if has_ended(self.process) else [self.process, *self.process.children(True)]

    def kill(self):
        """With SIGKILL, and its children too, as a power cut would."""
        family = self.family()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_until(lambda: all(map(has_ended, family)))


def redis_server(folder, *options):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]

    def is_ready():
        with suppress(redis.AuthenticationError):
            redis.Redis("127.0.0.1", port, retry=None).ping()
        return True

    service = Service([*command, *options], is_ready, cwd=folder)
    service.url = f"redis://127.0.0.1:{port}/0"
    return service


@contextmanager
def postgres_server():
    initdb = Path(program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))))
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # it refuses to run as root
    port = free_port()
    url = f"postgresql://postgres@127.0.0.1:{port}/postgres"

    def is_ready():
        with psycopg.connect(url):
            return True

    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, **owner)
        making = [initdb, "--auth=trust", "--username=postgres", "-E", "UTF8", "--no-sync", folder]
        subprocess.run(making, cwd=folder, check=True, stdout=subprocess.DEVNULL, **owner)
        command = [initdb.with_name("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port]
        with Service([*command, "-k", folder], is_ready, cwd=folder, **owner) as service:
            service.url = url
            yield service


@contextmanager
def s3_server(folder):
    """SeaweedFS with an empty bucket. Yields the variables that lead to it."""
    key, secret = "midrib", "a-test-secret"
    credentials = [{"accessKey": key, "secretKey": secret}]
    identity = {"name": key, "credentials": credentials, "actions": ["Admin"]}
    folder.mkdir()
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    roles = ("master", "volume", "filer", "s3")
    ports = {f"{role}.port{kind}": free_port() for role in roles for kind in ("", ".grpc")}
    options = ports | {"ip": "127.0.0.1", "dir": folder, "s3.config": folder / "s3.json"}
    options |= {"s3.port.iceberg": 0, "master.telemetry": "false", "volume.minFreeSpace": "1MiB"}
    options |= {"master.volumeSizeLimitMB": 64, "volume.max": 32}
    command = [program("weed"), "server", "-s3", *(f"-{k}={v}" for k, v in options.items())]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    client = s3fs.S3FileSystem(key=key, secret=secret, endpoint_url=endpoint)

    def is_ready():
        return httpx.get(endpoint, trust_env=False).status_code == 403

    with Service(command, is_ready, cwd=folder, stderr=subprocess.DEVNULL):
        wait_until(lambda: client.makedirs("midrib", exist_ok=True) is None, ignoring=OSError)
        yield {
            "MIDRIB_STORAGE_URL": "s3://midrib/files",
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
        }
