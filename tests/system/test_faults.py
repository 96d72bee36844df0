"""Processes are killed and the disk is filled while clients annotate."""

import os
import resource
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path

import httpx
import psutil
import pytest
from sqlalchemy import select

from midrib.server.core.items.lifecycle import INTEGRATION
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.tables import Item, Job, Submission, Target
from tests.support.people import PASSWORD, Person, answer
from tests.support.servers import MIDRIB, environment, free_port, http_client, wait_until
from tests.support.services import Service, has_ended, postgres_server, redis_server
from tests.support.shapes import png, star

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="it needs Linux")

_ITEMS_A_FAULT = 5


class Campaign:
    """Four clients, who send a request again whenever its error says that they may."""

    def __init__(self, stack, folder, **settings):
        port, self.folder = free_port(), folder
        settings |= {"data_dir": folder, "admin_password": PASSWORD, "job_hold_seconds": 3}
        http = http_client(f"http://127.0.0.1:{port}")
        self.http, self.env = stack.enter_context(http), environment(workers=1, **settings)
        command = [MIDRIB, "serve", "--port", port]
        self.api = stack.enter_context(Service(command, self.is_healthy, env=self.env))
        self.site = stack.enter_context(closing(Site(Settings(**settings))))
        self.manager = Person.signed_in(http, "admin", wait_until).with_dataset()
        self.acknowledged, self.failures, self.items = {}, Counter(), 0
        self.may_work, self._is_over = threading.Event(), False
        pool = stack.enter_context(ThreadPoolExecutor(4))
        stack.callback(self._end)
        people = [self.manager.invite(f"client{index}") for index in range(4)]
        self._clients = [pool.submit(self._annotate, person) for person in people]

    def is_healthy(self):
        return self.http.get("/api/v1/health").status_code == 200

    def add_items(self):
        self.may_work.clear()
        first, self.items = self.items, self.items + _ITEMS_A_FAULT
        self.manager.upload({f"{n}.png": png(star(6, 101 + n)) for n in range(first, self.items)})

    @contextmanager
    def midway(self):
        """The block runs when some of the votes for new items are in."""
        self.add_items()
        before = len(self.acknowledged)
        self.may_work.set()
        self.wait(lambda: len(self.acknowledged) >= before + 2)
        yield
        self.expect_all_final()

    def wait(self, condition):
        def is_true():
            for client in self._clients:
                assert not client.done(), client.result()
            return condition()

        return wait_until(is_true, ignoring=httpx.TransportError)

    def wait_for_failures(self):
        before = self.failures.total()
        self.wait(lambda: self.failures.total() >= before + 4)

    def progress(self, state):
        return self.manager.call("GET", "~/progress").json().get(state)

    def expect_all_final(self):
        self.wait(lambda: self.progress("final") == self.items)
        self.wait(lambda: len(self.acknowledged) == 3 * self.items)
        with self.site.read() as db:
            stored = db.scalars(select(Submission).order_by(Submission.task_id)).all()
        assert [(s.task_id, s.answer["targets"][0]["tips"]) for s in stored] == sorted(
            self.acknowledged.items()
        )
        assert self.progress("submissions") == len(stored)

    @contextmanager
    def trap(self, service):
        """Gathers the votes for new items, and makes the newest one's integration hang.

        Its axis becomes a pipe, once the clients no longer need that, while the workers are paused.
        """
        self.add_items()
        self.wait(lambda: not self.stored(select(Job.id)))  # or one may be paused with a lock
        for process in (workers := service.family()[1:]):
            process.suspend()
        self.may_work.set()
        self.wait(lambda: len(self.acknowledged) == 3 * self.items)
        digest = self.stored(select(Target.axis).order_by(Target.item_id.desc()))
        path = self.folder / "files" / digest[:2] / digest
        path.rename(aside := path.with_suffix(".aside"))
        os.mkfifo(path)
        for process in workers:
            process.resume()
        yield path
        aside.replace(path)

    def stored(self, statement):
        with self.site.read() as db:
            return db.scalar(statement)

    def kill_reader(self, pipe, service):
        def reader():
            for process in service.family():
                with suppress(OSError):
                    if any(
                        fd.readlink() == pipe for fd in Path(f"/proc/{process.pid}/fd").iterdir()
                    ):
                        return process
            return None

        opened = wait_until(lambda: os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), ignoring=OSError)
        (process := wait_until(reader)).kill()
        wait_until(lambda: has_ended(process))
        os.close(opened)

    def _annotate(self, person):
        while not self._is_over:
            if self.may_work.wait(0.1) and (task := self._insist(person, "POST", "~/tasks/next")):
                time.sleep(0.15)
                body = answer(task)
                if self._insist(person, "PUT", f"/tasks/{task['id']}/submission", body):
                    self.acknowledged[task["id"]] = body["targets"][0]["tips"]
            time.sleep(0.1)

    def _insist(self, person, method, path, body=None):
        while not self._is_over:
            try:
                response = person.call(method, path, body)
            except httpx.TransportError:
                self.failures["no answer"] += 1
            else:
                if response.status_code != 503:
                    assert response.is_success, response.text
                    return response.json() if response.content else None
                assert "Retry-After" in response.headers
                self.failures[503] += 1
            time.sleep(0.1)
        return None

    def _end(self):
        self._is_over = True


@contextmanager
def full_disk(*services):
    """No file can grow, and nothing can be written to one."""
    processes = [process for service in services for process in service.family()]
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
    yield
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))


@pytest.mark.full
def test_a_deployment_loses_nothing_whichever_part_is_killed(tmp_path):
    with ExitStack() as stack:
        postgres = stack.enter_context(postgres_server())
        redis = stack.enter_context(redis_server(tmp_path))
        campaign = Campaign(stack, tmp_path, database_url=postgres.url, broker_url=redis.url)
        command = [MIDRIB, "worker", "--queues", "cpu"]
        worker = stack.enter_context(Service(command, lambda: True, env=campaign.env))

        for service in (campaign.api, postgres):
            with campaign.midway():
                service.kill()
                campaign.wait_for_failures()
                service.start()
        assert set(campaign.failures) == {"no answer", 503}

        with campaign.trap(worker) as pipe:
            campaign.kill_reader(pipe, worker)
        campaign.expect_all_final()

        # With the worker paused, the messages are in Redis when it dies.
        with campaign.midway():
            for process in (paused := worker.family()):
                process.suspend()
            campaign.wait(lambda: campaign.progress("deciding") >= 2)
            redis.kill()
            for process in paused:
                process.resume()
            campaign.wait(lambda: len(campaign.acknowledged) == 3 * campaign.items)
            redis.start()

        # Only the files' disk is full, so votes are still taken and integrated. A release waits.
        with campaign.midway(), full_disk(campaign.api, worker):
            refused = campaign.manager.call("POST", "~/uploads", files={"files": ("a.png", b"a")})
            assert refused.status_code == 503
            campaign.expect_all_final()
        with full_disk(worker):
            release = f"/releases/{campaign.manager.ok('POST', '~/releases', {'name': '1'})['id']}"
            delay = select(Job.due_at - Job.created_at).filter_by(kind="release", state="queued")
            campaign.wait(lambda: (campaign.stored(delay) or timedelta()) > timedelta(seconds=1))
            assert campaign.manager.ok("GET", release)["state"] == "building"
        campaign.wait(lambda: campaign.manager.ok("GET", release)["state"] == "ready")


def test_the_embedded_server_loses_nothing_to_a_kill_or_a_full_disk(tmp_path):
    with ExitStack() as stack:
        campaign = Campaign(stack, tmp_path)
        with campaign.midway():
            server, *workers = campaign.api.family()
            server.kill()
            wait_until(lambda: all(map(has_ended, workers)))
            campaign.wait_for_failures()
            campaign.api.kill()
            campaign.api.start()

        with campaign.midway(), full_disk(campaign.api):
            campaign.wait_for_failures()
        assert campaign.failures[503]


@pytest.mark.full
def test_a_job_that_kills_its_worker_each_time_fails_alone(tmp_path):
    with ExitStack() as stack:
        campaign = Campaign(stack, tmp_path)
        with campaign.trap(campaign.api) as pipe:
            for _ in range(INTEGRATION.attempts):
                campaign.kill_reader(pipe, campaign.api)
            campaign.wait(lambda: campaign.progress("failed") == 1)
            campaign.wait(lambda: campaign.progress("final") == campaign.items - 1)
        with campaign.site.read() as db:
            failed = db.scalars(select(Item).filter_by(state="failed")).one()
        assert "worker died" in failed.failure
        campaign.manager.ok("POST", f"/items/{failed.id}/prepare", {})
        campaign.expect_all_final()
