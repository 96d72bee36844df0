import errno

import numpy as np
from sqlalchemy import select, update

from midrib.errors import InputError
from midrib.server import storage
from midrib.server.database import now
from midrib.server.jobs import actions as jobs
from midrib.server.jobs.tables import Job
from midrib_workers import running
from midrib_workers.handlers.preparing import prepare_item
from tests.support.shapes import png, stars


def make_due(site):
    with site.write() as db:
        db.execute(update(Job).values(due_at=now()))


def test_a_job_is_claimed_once(site, manager):
    manager.ok("POST", "/items/1/prepare", {})
    (job_id,) = jobs.waiting_jobs(site, "cpu", 10)
    assert jobs.claim(site, job_id)
    assert jobs.claim(site, job_id) is None


def test_the_job_of_a_dead_worker_is_run_again(site, manager):
    manager.ok("POST", "/items/1/prepare", {})
    jobs.claim(site, *jobs.waiting_jobs(site, "cpu", 10))
    jobs.recover_dropped_jobs(site)
    with site.read() as db:
        assert db.scalar(select(Job.state)) == "running"
    make_due(site)
    jobs.recover_dropped_jobs(site)
    make_due(site)
    assert manager.progress()["preparing"] == 0


def test_a_job_that_keeps_failing_shows_on_its_item_and_can_be_retried(site, manager, monkeypatch):
    calls = []

    def crash(_, item_id):
        calls.append(item_id)
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(running, "handler_of", lambda _: running.Handler.singly(crash))
        manager.ok("POST", "/items/1/prepare", {})
        for _ in range(jobs.MAX_ATTEMPTS + 2):
            make_due(site)
            running.run_waiting_jobs(site)
    assert len(calls) == jobs.MAX_ATTEMPTS
    assert "MemoryError" in manager.ok("GET", "/items/1")["failure"]
    manager.ok("POST", "/items/1/prepare", {})
    assert manager.progress()["failed"] == 0
    assert manager.next_task()


def test_a_shape_that_cannot_be_prepared_fails_alone(manager):
    specks = np.zeros((90, 90), bool)
    specks[1::3, 1::3] = True
    manager.upload({"specks.png": png(specks)})
    items = manager.ok("GET", "~/items")
    assert [item["state"] for item in items] == ["open", "failed"]
    assert "speck" in items[1]["failure"]


def test_in_a_batch_only_the_job_at_fault_fails(site, admin, monkeypatch):
    manager, batches = admin.with_dataset(stars(5)), []

    def prepare(site, item_ids):
        batches.append(sorted(item_ids))
        if 2 in item_ids:
            raise InputError("Not this one.")
        for item_id in item_ids:
            prepare_item(site, item_id)

    monkeypatch.setattr(running, "handler_of", lambda _: running.Handler(prepare, batch=3))
    manager.ok("POST", "~/prepare", {})
    assert manager.progress()["failed"] == 1
    assert batches == [[1, 2, 3], [1], [2], [3], [4, 5]]


def test_an_outage_uses_up_none_of_a_jobs_attempts(site, manager, monkeypatch):
    def find_no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    manager.ok("POST", "/items/1/prepare", {})
    with monkeypatch.context() as patch:
        patch.setattr(storage, "_write_whole", find_no_room)
        for _ in range(jobs.MAX_ATTEMPTS + 2):
            running.run_waiting_jobs(site)
            make_due(site)
        assert manager.ok("GET", "/items/1")["state"] == "preparing"
    assert manager.item()["state"] == "open"
