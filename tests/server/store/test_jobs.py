import errno
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import select, update

from midrib import server
from midrib.errors import InputError, ModelError
from midrib.server.core.item_jobs.axis_job import prepare_item
from midrib.server.core.items.lifecycle import AXIS, INTEGRATION
from midrib.server.features.releases.jobs import EVALUATION
from midrib.server.job_kinds import JOB_KINDS
from midrib.server.jobs import claiming
from midrib.server.jobs.kinds import GATHERING, subjects
from midrib.server.jobs.run import Handler, load_handler
from midrib.server.periodic import recover_dropped_jobs
from midrib.server.store import storage
from midrib.server.store.database import now
from midrib.server.store.tables import Job
from midrib_workers import runner
from tests.support.shapes import png, stars


def make_due(site):
    with site.write() as db:
        db.execute(update(Job).values(due_at=now()))


@pytest.mark.sql
def test_racing_workers_each_claim_another_job(site):
    with site.write() as db:
        AXIS.add(db, subjects(range(40)))
    hold = site.settings.job_hold
    with ThreadPoolExecutor(8) as pool:
        claims = pool.map(lambda _: claiming.claim(site.database, "cpu", now(), hold), range(40))
        assert sorted(job.subject_id for job in claims) == list(range(40))
    assert runner.claim_next(site, "cpu") is None


def test_a_patient_worker_lets_integration_gather_and_takes_other_jobs_meanwhile(site):
    with site.write() as db:
        INTEGRATION.add(db, subjects([1]))
        AXIS.add(db, subjects([1]))
        db.execute(update(Job).filter_by(kind="integration").values(due_at=now() + GATHERING))
        due = db.scalar(select(Job.due_at).filter_by(kind="integration"))
    claims = [(runner.claim_next(site, "cpu", is_patient=True).kind, now()) for _ in range(2)]
    assert dict(claims).keys() == {"axis", "integration"}
    assert dict(claims)["integration"] >= due


def test_a_job_shows_its_progress_and_stops_once_it_is_cancelled(site, monkeypatch):
    seen = []

    def count_to_five(job):
        for done in range(1, 6):
            job.report(done, 5)
            with site.write() as db:
                seen.append(EVALUATION.progress(db, 7))
                if done == 2:
                    EVALUATION.cancel(db, 7)

    monkeypatch.setattr("midrib.server.jobs.run._REPORT_SECONDS", -1)
    monkeypatch.setattr(runner, "load_handler", lambda _: Handler(count_to_five))
    with site.write() as db:
        EVALUATION.add(db, subjects([7]))
    runner.run_waiting_jobs(site)
    assert seen == [(1, 5), (2, 5)]


def test_each_job_has_one_name_in_its_kind_and_its_module():
    modules = [path.stem for path in Path(server.__file__).parent.rglob("*_job.py")]
    assert sorted(modules) == sorted(f"{name}_job" for name in JOB_KINDS)
    for name, kind in JOB_KINDS.items():
        assert kind.handler.partition(":")[0].endswith(f".{name}_job")


def test_a_worker_knows_every_kind_of_job_without_importing_the_routes():
    script = "from midrib.server.job_kinds import JOB_KINDS; print(*sorted(JOB_KINDS))"
    known = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert known.split() == sorted(JOB_KINDS)


@pytest.mark.parametrize("name", JOB_KINDS)
def test_a_handler_can_be_loaded(name, request):
    if JOB_KINDS[name].queue == "gpu":
        request.getfixturevalue("torch")
    assert callable(load_handler(JOB_KINDS[name]).function)


def test_two_kinds_of_job_cannot_share_a_name():
    with pytest.raises(ValueError, match="Two kinds of job are named 'axis'"):
        replace(AXIS, attempts=1)


def test_the_job_of_a_dead_worker_is_run_again(site, manager):
    manager.ok("POST", "/items/1/prepare", {})
    runner.claim_next(site, "cpu")
    recover_dropped_jobs(site)
    with site.read() as db:
        assert db.scalar(select(Job.state)) == "running"
    make_due(site)
    recover_dropped_jobs(site)
    make_due(site)
    assert manager.progress()["preparing"] == 0


def test_a_job_that_keeps_failing_shows_on_its_item_and_can_be_retried(site, manager, monkeypatch):
    calls = []

    def crash(job):
        calls.append(job.payload.id)
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(runner, "load_handler", lambda _: Handler(crash))
        manager.ok("POST", "/items/1/prepare", {})
        for _ in range(AXIS.attempts + 2):
            make_due(site)
            runner.run_waiting_jobs(site)
    assert len(calls) == AXIS.attempts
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


@pytest.mark.sql
def test_in_a_batch_only_the_job_at_fault_fails(site, admin, monkeypatch):
    manager, batches = admin.with_dataset(stars(5)), []

    def prepare(job):
        batches.append([item.id for item in job.payloads])
        if 2 in batches[-1]:
            raise InputError("Not this one.")
        for item in job.payloads:
            prepare_item(replace(job, payloads=[item]))

    monkeypatch.setattr(runner, "load_handler", lambda _: Handler(prepare, batch_size=3))
    manager.ok("POST", "~/prepare", {})
    assert manager.progress()["failed"] == 1
    assert batches == [[1, 2, 3], [1], [2], [3], [4, 5]]


def test_a_batch_that_fills_the_memory_lets_go_of_it_before_its_jobs_run_alone(site, monkeypatch):
    taken, done = weakref.WeakValueDictionary(), []

    def fill_memory(job):
        taken[object()] = _memory = np.zeros(len(job.payloads))
        if sum(map(len, taken.values())) > 2:
            raise ModelError("The model ran out of memory.")
        done.append(job.payload.id)

    monkeypatch.setattr(runner, "load_handler", lambda _: Handler(fill_memory, batch_size=3))
    with site.write() as db:
        AXIS.add(db, subjects([1, 2, 3]))
    runner.run_waiting_jobs(site)
    assert done == [1, 2, 3]


def test_an_outage_uses_up_none_of_a_jobs_attempts(site, manager, monkeypatch):
    def find_no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    manager.ok("POST", "/items/1/prepare", {})
    with monkeypatch.context() as patch:
        patch.setattr(storage, "_write_atomically", find_no_room)
        for _ in range(AXIS.attempts + 2):
            runner.run_waiting_jobs(site)
            make_due(site)
        assert manager.ok("GET", "/items/1")["state"] == "preparing"
    assert manager.item()["state"] == "open"
