"""A real worker goes on with its jobs whatever Redis does, and says so when it takes none."""

import os
import time
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest
from celery import Celery
from redis import Redis
from sqlalchemy import select

from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.jobs.broker import TASK_NAME, Broker, celery_settings
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.store.tables import Item, Job
from tests.support.people import PASSWORD, Person
from tests.support.servers import MIDRIB, environment, run, wait_until
from tests.support.services import Service, redis_server
from tests.support.shapes import png, star
from tests.support.sites import serving_in_process

pytestmark = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs named pipes")


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outages")
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server(folder))
        settings = {"data_dir": folder, "broker_url": redis.url, "admin_password": PASSWORD}
        settings |= {"workers": 1, "job_hold_seconds": 2}
        site = stack.enter_context(closing(Site(Settings(**settings))))
        migrate(site.database), ensure_admin(site)
        command = [MIDRIB, "worker", "--queues", "cpu"]
        worker = stack.enter_context(Service(command, lambda: True, env=environment(**settings)))
        admin = Person.signed_in(stack.enter_context(serving_in_process(site)), "admin", wait_until)
        manager = admin.with_dataset({"star.png": png(star())})
        yield SimpleNamespace(
            redis=redis, site=site, worker=worker, manager=manager, settings=settings
        )


def stored(site, column):
    with site.read() as db:
        return db.scalar(select(column))


def add_job(deployment):
    deployment.manager.ok("POST", f"/items/{stored(deployment.site, Item.id)}/prepare", {})


def expect_jobs_done(deployment):
    wait_until(lambda: stored(deployment.site, Job.id) is None, 120)
    assert stored(deployment.site, Item.state) == "open"


@contextmanager
def during_a_job(deployment):
    """The job reads its picture from a pipe, which is filled when the block ends."""
    digest = stored(deployment.site, Item.files)["picture"]
    path = deployment.settings["data_dir"] / "files" / digest[:2] / digest
    path.rename(aside := path.with_suffix(".aside"))
    os.mkfifo(path)
    add_job(deployment)
    pipe = wait_until(lambda: os.open(path, os.O_WRONLY | os.O_NONBLOCK), 120, OSError)
    aside.replace(path)
    yield
    os.write(pipe, path.read_bytes())
    os.close(pipe)
    expect_jobs_done(deployment)


@contextmanager
def paused(deployment):
    children = deployment.worker.family()[1:]
    with deployment.site.database.write_lock():  # or one may be paused while it has the lock
        for process in children:
            process.suspend()
        wait_until(lambda: {process.status() for process in children} == {"stopped"})
    yield
    for process in children:
        process.resume()


@pytest.mark.full
def test_jobs_are_done_through_repeated_outages_at_each_point(deployment):
    redis, processes = deployment.redis, deployment.worker.family()
    for _ in range(2):
        with during_a_job(deployment):  # from the middle of a job until after its end
            redis.kill()
        with during_a_job(deployment):  # from before it is added until its middle
            redis.start()
        with during_a_job(deployment):  # within it
            redis.kill(), redis.start()

        redis.process.suspend()  # for all of it, with connections that stay open
        add_job(deployment), expect_jobs_done(deployment)
        redis.process.resume()

        with paused(deployment):  # between its message and its start
            add_job(deployment)
            redis.kill(), redis.start()
        expect_jobs_done(deployment)

    # The same processes listen to Redis again, even after a message that Celery cannot read.
    client = Redis.from_url(redis.url)
    client.lpush("cpu", "not a message")
    with closing(Broker(redis.url)) as broker:
        broker.wake({"cpu": 3})
    wait_until(lambda: client.llen("cpu") == 0, 120)
    assert deployment.worker.family() == processes


def test_a_message_with_a_job_id_from_an_earlier_version_does_no_harm(deployment):
    url, processes = deployment.redis.url, deployment.worker.family()
    with Celery(set_as_current=False, config_source=celery_settings(url)) as earlier:
        for arguments in ([7], []):  # the worker must go on to the second
            earlier.send_task(TASK_NAME, arguments, queue="cpu")
    wait_until(lambda: not Redis.from_url(url).exists("cpu", "unacked"), 60)
    add_job(deployment), expect_jobs_done(deployment)
    assert deployment.worker.family() == processes


def test_a_worker_that_takes_no_jobs_fails_its_check_and_shows_on_the_dashboard(deployment):
    manager, settings = deployment.manager, deployment.settings

    def stalled():
        (worker,) = manager.ok("GET", "~/dashboard")["workers"]
        return worker["stalled"]

    with during_a_job(deployment):  # a long job is no stall
        time.sleep(settings["job_hold_seconds"])
        wait_until(lambda: stalled() == [], 60)
    with paused(deployment):
        wait_until(lambda: stalled() == ["cpu", "export"], 60)
        check = run(["worker", "--check"], settings["data_dir"], **settings)
        assert (check.returncode, "takes no jobs from: cpu, export" in check.stderr) == (1, True)
        assert "midrib_workers_stalled 1.0" in manager.call("GET", "/metrics").text
    wait_until(lambda: stalled() == [], 60)
