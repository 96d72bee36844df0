"""Runs what docker-compose.yml describes, with this machine's programs in place of its images."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from datetime import timedelta
from fnmatch import fnmatch
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from s3fs import S3FileSystem
from sqlalchemy import select

from midrib.server.jobs.kinds import LONGEST
from midrib.server.settings import Settings
from midrib.server.store.database import BaseTable, Database
from tests.support.people import PASSWORD, Person, keeping
from tests.support.servers import environment, free_port, http_client, serving, wait_until
from tests.support.services import Service, has_ended, program, s3_server
from tests.support.shapes import stars, zipped

ROOT = Path(__file__).parents[2]
MIDRIB = ("migrate", "api", "worker", "models")
SECRETS = {"POSTGRES_PASSWORD": "secret", "MIDRIB_ADMIN_PASSWORD": PASSWORD}


def described(**variables):
    command = [program("docker-compose"), "--env-file", "/dev/null", "--profile", "gpu", "config"]
    return subprocess.run(
        [*command, "--format", "json"], cwd=ROOT, env=variables, capture_output=True, text=True
    )


@pytest.mark.parametrize("missing", SECRETS)
def test_the_file_has_no_default_secret(missing):
    result = described(**{name: value for name, value in SECRETS.items() if name != missing})
    assert (result.returncode != 0, missing in result.stderr) == (True, True)


def test_every_setting_reaches_the_service_that_reads_it():
    fixed = {"data_dir", "database_url", "broker_url"}
    of_the_api = {"admin_password", "api_processes", "trusted_proxies"}
    names = {f"MIDRIB_{name.upper()}" for name in Settings.model_fields.keys() - fixed - of_the_api}
    given = dict.fromkeys([*names, "AWS_CA_BUNDLE", "HF_TOKEN", "HF_ENDPOINT"], "given")
    services = json.loads(described(**SECRETS, **given).stdout)["services"]
    assert given.items() <= services["models"]["environment"].items()
    assert {
        service["environment"].get("AWS_CA_BUNDLE") for service in map(services.get, MIDRIB)
    } == {"given"}


@pytest.mark.parametrize("file", [".gitignore", ".dockerignore"])
def test_secrets_beside_the_file_reach_neither_a_commit_nor_an_image(file):
    patterns = [line.strip("/") for line in (ROOT / file).read_text().splitlines()]
    for secret in ("site.zip", ".env", "mounted"):
        assert any(fnmatch(secret, pattern) for pattern in patterns), secret


def test_nginx_waits_for_an_export_as_long_as_its_job_may_take():
    hours = re.search(
        r"proxy_read_timeout (\d+)h;", (ROOT / "docs/operators/nginx.conf").read_text()
    )[1]
    assert timedelta(hours=int(hours)) > LONGEST


def check_erasing_purging_and_sweeping(other, database_url, s3):
    """The other dataset has three of the same pictures, and must keep them."""
    keys = {"key": s3["AWS_ACCESS_KEY_ID"], "secret": s3["AWS_SECRET_ACCESS_KEY"]}
    bucket = S3FileSystem(**keys, endpoint_url=s3["AWS_ENDPOINT_URL"], use_listings_cache=False)

    def files_once_idle():
        wait_until(lambda: not rows()["jobs"])
        return {path for path in bucket.find(s3["MIDRIB_STORAGE_URL"]) if "/scratch/" not in path}

    def rows():
        with database.read() as db:
            return {t.name: db.execute(select(t)).all() for t in BaseTable.metadata.sorted_tables}

    with closing(Database(database_url)) as database:
        files_of_the_other = files_once_idle()
        manager = other.with_dataset(stars(4), votes_needed=1)
        person = manager.participate(manager.ok("POST", "~/invites", {})["code"], "5f3a9c0de1")
        unvoted = files_once_idle()
        while person.vote(keeping(2)):
            pass
        assert len(manager.export().rows) == 4
        assert (files_once_idle() > unvoted, "5f3a9c0de1" in str(rows())) == (True, True)

        person.ok("POST", "/me/erasure", {"votes": "delete"})
        assert (files_once_idle(), "5f3a9c0de1" in str(rows())) == (unvoted, False)
        assert manager.progress()["final"] == 0

        manager.ok("DELETE", "~", params={"purge": True})
        assert files_once_idle() == files_of_the_other < unvoted

        bucket.pipe_file(f"{s3['MIDRIB_STORAGE_URL']}/00/{'0' * 64}", b"unused")
        assert other.report("/storage")["unused_bytes"] == 6
        other.ok("POST", "/storage/sweep")
        assert files_once_idle() == files_of_the_other


@pytest.mark.full
def test_the_services_work_together_with_no_disk_in_common(tmp_path, postgres_url, redis_url):
    port, stack = free_port(), ExitStack()
    here = {"MIDRIB_DATABASE_URL": postgres_url, "MIDRIB_BROKER_URL": redis_url}

    def prepared(name, command):
        """The command, and how to run it in a folder that no other service sees."""
        (folder := tmp_path / name).mkdir(exist_ok=True)
        settings = {k: v for k, v in services[name]["environment"].items() if v is not None}
        assert here.keys() < settings.keys()
        local = [part.replace(":8000", f":{port}") for part in command]
        local[0] = Path(sys.executable).with_name(local[0])
        return local, {"cwd": folder, "env": environment() | settings | here}

    def is_healthy(name):
        command, options = prepared(name, services[name]["healthcheck"]["test"][1:])
        return subprocess.run(command, capture_output=True, **options).returncode == 0

    def start(name, *arguments):
        command, options = prepared(name, [*services[name]["command"], *arguments])
        log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
        return stack.enter_context(
            Service(command, lambda: is_healthy(name), stderr=log, **options)
        )

    with stack:
        s3 = stack.enter_context(s3_server(tmp_path / "s3"))
        services = json.loads(described(**SECRETS, **s3, MIDRIB_WORKERS="1").stdout)["services"]
        assert {name for name, service in services.items() if "healthcheck" not in service} == {
            "migrate"
        }
        assert services["models"]["profiles"] == ["gpu"]
        command, options = prepared("migrate", services["migrate"]["command"])
        subprocess.run(command, check=True, **options)
        api, worker = start("api", "--host", "127.0.0.1", "--port", str(port)), start("worker")

        # A new connection for each request, so that both API processes get some.
        http = http_client(f"http://127.0.0.1:{port}", headers={"Connection": "close"})
        admin = Person.signed_in(stack.enter_context(http), "admin", wait_until)
        manager = admin.with_dataset({"all.zip": zipped(stars(3))}, votes_needed=1)
        code = manager.ok("POST", "~/invites", {})["code"]
        manager.ok("GET", f"/invites/{code}")
        export = manager.finish(include="mat")
        release = f"/releases/{manager.ok('POST', '~/releases', {'name': '1'})['id']}"
        wait_until(lambda: manager.ok("GET", release)["state"] == "ready")
        link = manager.ok("POST", f"{release}/tokens", {})
        part = http.get(link["url"], headers={"Range": "bytes=0-1", "X-Request-ID": "traced"})
        assert (len(export.rows), part.status_code, part.content) == (3, 206, b"PK")

        guess = {"username": "admin", "password": "a guess"}
        statuses = [http.post("/api/v1/tokens", json=guess).status_code for _ in range(12)]
        assert statuses == [401] * 10 + [429] * 2
        metrics = text_string_to_metric_families(admin.call("GET", "/metrics").text)
        samples = {(s.name, *s.labels.values()): s.value for m in metrics for s in m.samples}
        assert samples["midrib_requests_total", "POST", "/tokens", "401"] == 10
        assert (samples["midrib_items", "final"], samples["midrib_workers",]) == (3, 1)

        check_erasing_purging_and_sweeping(manager, postgres_url, s3)

        command, options = prepared("api", ["midrib", "backup", "-"])
        backup = subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout
        for service in (api, worker):
            family = service.family()
            assert len(family) >= 3
            service.process.terminate()
            assert service.process.wait(30) == 0
            wait_until(lambda family=family: all(map(has_ended, family)))
        assert not is_healthy("api")
        assert not is_healthy("worker")

    assert [path for name in ("api", "worker") for path in (tmp_path / name).iterdir()] == []
    log = (tmp_path / "api.log").read_text()
    assert not any(
        secret in log for secret in (code, link["token"], admin.token, PASSWORD, "a guess")
    )
    lines = {line.get("request_id"): line for line in map(json.loads, log.splitlines())}
    assert lines["traced"]["route"] == "/releases/{release_id}/download"
    assert (lines["traced"]["status"], part.headers["X-Request-ID"]) == (206, "traced")

    restoring = [Path(sys.executable).with_name("midrib"), "restore", "-"]
    subprocess.run(restoring, input=backup, cwd=tmp_path, env=environment(), check=True)
    with serving(tmp_path) as server:
        restored = Person(server.http, admin.token, wait_until, manager.dataset)
        assert restored.export().read("measures.csv") == export.read("measures.csv")
