"""Celery and redis-py reach the same Redis in the same way, whatever the form of its URL."""

import asyncio
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest
import redis

from midrib.errors import InputError, OutageError
from midrib.server.jobs.broker import Broker
from midrib.server.jobs.broker_url import read_broker_url
from midrib.server.jobs.rpc import RedisRpc
from tests.support.servers import free_port, run, wait_until
from tests.support.services import program, redis_server

PASSWORD, QUOTED = "a;b/c", "a;b%2Fc"
BEFORE_6_2 = ("--rename-command", "GETDEL", "")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One Redis, reached by a plain port, by TLS with a certificate of its own, and by a socket."""
    folder, tls_port = tmp_path_factory.mktemp("redis"), free_port()
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    named = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [program("openssl"), *making.split(), *named]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    tls = f"--tls-port {tls_port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no"
    others = ["--unixsocket", "socket", "--requirepass", PASSWORD, *BEFORE_6_2]
    with redis_server(folder, *tls.split(), *others) as service:
        port = urlsplit(service.url).port
        yield {"login": f":{QUOTED}@", "port": port, "tls": tls_port, "folder": folder}


def run_async(coroutine):
    """After a browser test, Playwright's event loop is still running in this thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def answering(url, service, answer):
    def serve():
        with suppress(redis.ConnectionError):  # when the server ends
            RedisRpc(url).serve([service], answer)

    threading.Thread(target=serve, daemon=True).start()


@pytest.mark.parametrize(
    ("form", "database"),
    [
        ("redis://{login}127.0.0.1:{port}", 0),
        ("redis://default{login}127.0.0.1:{port}/1/", 1),
        ("redis://{login}127.0.0.1:{port}?db=2", 2),
        ("unix://{folder}/socket?db=3&password=a%3Bb/c", 3),
        ("redis+socket://{login}{folder}/socket?virtual_host=4", 4),
        ("rediss://{login}127.0.0.1:{tls}/5?ssl_ca_certs={folder}/cert", 5),
        ("rediss://{login}127.0.0.1:{tls}/6?ssl_cert_reqs=CERT_NONE", 6),
        ("redis://{login}127.0.0.1:{port}/8?socket_timeout=1e-9&health_check_interval=30", 8),
    ],
)
def test_jobs_and_calls_go_through_the_same_database(server, form, database, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", "memory://")
    url, seen = form.format(**server), redis.Redis("127.0.0.1", server["port"], database, PASSWORD)
    with closing(Broker(url)) as broker:
        broker.check()
        broker.wake({"cpu": 2})
    assert seen.llen("cpu") == 2

    async def ask():
        asking = asyncio.create_task(RedisRpc(url).call("previews", b"hello"))
        await asyncio.to_thread(wait_until, lambda: seen.llen("midrib:previews"), 30)
        answering(url, "previews", bytes.upper)
        return await asking

    assert run_async(ask()) == b"HELLO"
    assert seen.keys("midrib:question:*") == []


@pytest.mark.parametrize(
    "form",
    [
        "rediss://{login}127.0.0.1:{tls}",
        "rediss://{login}localhost:{tls}?ssl_ca_certs={folder}/cert",
    ],
    ids=["unknown issuer", "another name"],
)
def test_neither_client_trusts_a_certificate_unchecked(server, form, caplog):
    url = form.format(**server)
    with closing(Broker(url)) as broker:
        with pytest.raises(InputError, match="CERTIFICATE_VERIFY_FAILED"):
            broker.check()
        broker.wake({"cpu": 1})
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.messages[-1]
    with pytest.raises(ConnectionError):
        run_async(RedisRpc(url).call("previews", b""))
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.messages[-1]


def test_a_call_that_gets_no_reply_is_logged(server, caplog):
    seen = redis.Redis("127.0.0.1", server["port"], 7, PASSWORD)
    seen.pipeline().sadd("no question", 1).rpush("midrib:clicks", "no question").execute()
    answering("redis://{login}127.0.0.1:{port}/7".format(**server), "clicks", bytes.upper)
    wait_until(lambda: "WRONGTYPE" in caplog.text, 30)


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("amqp://guest:secret@localhost", "must start with redis://"),
        ("sentinel://localhost:26379", "must start with redis://"),
        ("localhost:6379", "must start with redis://"),
        ("redis://localhost;redis://localhost:6380", "several servers"),
        ("redis://:secret/x@localhost", "%2F"),
        ("redis://localhost/jobs", "one database"),
        ("redis://localhost/1?db=2", "one database"),
        ("redis://:secret@localhost?decode_responses=1", "decode_responses"),
        ("redis://localhost?ssl_cert_reqs=required", "ssl_cert_reqs"),
        ("rediss://localhost?ssl_cert_reqs=maybe", "required or optional or none"),
        ("rediss://localhost?ssl_ca_certs=absent.pem", "absent.pem, which is no file"),
        ("unix://run/redis.sock", "whole path"),
    ],
)
def test_a_form_that_would_not_work_in_both_is_refused_by_name(url, named):
    with pytest.raises(InputError, match=f"^MIDRIB_BROKER_URL .*{re.escape(named)}") as raised:
        read_broker_url(url)
    assert "secret" not in str(raised.value)


def test_a_wrong_setting_is_told_from_an_outage(server):
    for form, kind, said in [
        ("redis://127.0.0.1:{port}", InputError, "(?i)auth"),
        ("redis://{login}127.0.0.1:{port}/99", InputError, "out of range"),
        (f"redis://127.0.0.1:{free_port()}", OutageError, "not answering"),
        ("unix://{folder}/not-yet", OutageError, "not answering"),
    ]:
        with closing(Broker(form.format(**server))) as broker, pytest.raises(kind, match=said):
            broker.check()


def test_a_worker_with_a_wrong_password_stops_in_one_line(server, tmp_path):
    url = "redis://:guessed@127.0.0.1:{port}".format(**server)
    result = run(["worker"], tmp_path, broker_url=url)
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: MIDRIB_BROKER_URL cannot be used: ")
    assert (result.returncode, "password" in line, "guessed" in line) == (2, True, False)
