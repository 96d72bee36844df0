"""However a training ends, nothing is stuck and no file is left."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from midrib.errors import ModelError
from midrib.server.jobs import claiming
from midrib.server.jobs.presence import announce_worker
from midrib.server.periodic import ModelWorkerWatch, recover_dropped_jobs
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.database import now
from midrib.server.store.references import unreferenced_among
from midrib.server.store.tables import DatasetModel, Job
from tests.support.dataset_models import (
    FORK,
    finish_next,
    learning_dataset,
    model_states,
    run_model_jobs,
)
from tests.support.sites import run_all_jobs, serving_in_process


def state_of(manager):
    return manager.ok("GET", "~/model")["state"]


def count(site, table):
    with site.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def is_tidy(site):
    return not count(site, Job) and not unreferenced_among(site.database, site.storage.digests())


def once(stand_in, action):
    def interfere():
        stand_in.while_training = lambda: None
        action()

    stand_in.while_training = interfere


def start_training_and_die(site):
    assert (
        claiming.claim(site.database, "gpu", now(), -timedelta(seconds=1)).kind == "model_training"
    )


def test_only_photographs_outside_a_study_can_be_learned_from(admin):
    for settings in ({"source": "shape"}, {"source": "image_and_shape", "is_study": True}):
        body = {"name": "No", "trains_model": True, **settings}
        assert admin.call("POST", "/datasets", body).status_code == 422


def test_with_no_models_it_says_so_and_queues_nothing_until_a_worker_comes(site, admin):
    manager, watch = learning_dataset(admin, 2), ModelWorkerWatch(site)
    watch()
    finish_next(site, manager)
    status = manager.ok("GET", "~/model")
    assert (status["state"], count(site, Job)) == ("no_worker", 0)
    assert "pip install" in status["failure"]
    with announce_worker(site.database, ["gpu"]):
        watch()
        run_all_jobs(site)
        assert (state_of(manager), count(site, Job)) == ("queued", 1)
    watch()
    run_all_jobs(site)
    assert (count(site, Job), count(site, DatasetModel)) == (0, 0)


def test_a_cancelled_training_waits_for_more_pictures_or_a_retry(site, admin, stand_in):
    manager = learning_dataset(admin, 3)

    def cancel():
        assert state_of(manager) == "training"
        manager.ok("DELETE", "~/model/training")

    once(stand_in, cancel)
    finish_next(site, manager)
    assert (state_of(manager), model_states(manager), is_tidy(site)) == ("cancelled", [], True)
    once(stand_in, cancel)
    finish_next(site, manager)
    assert len(stand_in.trainings) == 2
    manager.ok("POST", "~/model/training")
    run_model_jobs(site)
    assert (state_of(manager), model_states(manager)) == ("waiting", ["current"])


@pytest.mark.parametrize(
    ("stop", "resume"),
    [
        (("PATCH", "~", {"trains_model": False}), ("PATCH", "~", {"trains_model": True})),
        (("DELETE", "~"), ("POST", "~/restore")),
    ],
    ids=["switched off", "in the bin"],
)
def test_a_stopped_dataset_goes_on_where_it_was(site, admin, stand_in, stop, resume):
    manager = learning_dataset(admin, 2)
    once(stand_in, lambda: manager.ok(*stop))
    finish_next(site, manager)
    assert (count(site, DatasetModel), is_tidy(site)) == (0, True)
    manager.ok(*resume)
    run_model_jobs(site)
    assert model_states(manager) == ["current"]


@pytest.mark.sql
def test_purging_during_a_training_leaves_nothing(site, admin, stand_in):
    manager = learning_dataset(admin, 3)
    finish_next(site, manager)

    def purge():
        manager.ok("DELETE", "~", params={"purge": True})
        run_all_jobs(site)

    once(stand_in, purge)
    finish_next(site, manager)
    assert (count(site, DatasetModel), count(site, Job), site.storage.digests()) == (0, 0, [])


def test_a_training_whose_picture_is_deleted_is_planned_again(site, admin, stand_in):
    manager = learning_dataset(admin, 3)
    for task in [manager.next_task(), manager.ok("POST", "~/tasks/next", params={"without": 1})]:
        assert manager.outline(FORK, task=task).is_success
    manager.progress()
    assert state_of(manager) == "queued"
    manager.curate("delete", [manager.items()["p0"]["id"]])
    run_model_jobs(site)
    assert (stand_in.trained_on, is_tidy(site)) == ([["p1"]], True)


def test_a_failure_is_shown_and_can_be_retried(site, admin, stand_in):
    def fail():
        raise ModelError("The model ran out of memory.")

    manager = learning_dataset(admin, 2)
    once(stand_in, fail)
    finish_next(site, manager)
    status = manager.ok("GET", "~/model")
    assert (status["state"], status["failure"]) == ("failed", "The model ran out of memory.")
    manager.ok("POST", "~/model/training")
    run_model_jobs(site)
    assert (model_states(manager), is_tidy(site)) == (["current"], True)


def test_a_backup_has_the_model_and_its_training_goes_on_after_a_restore(
    site, admin, stand_in, tmp_path
):
    manager = learning_dataset(admin, 3)
    finish_next(site, manager)
    assert manager.outline(FORK).is_success
    manager.progress()
    claiming.claim(site.database, "gpu", now(), -timedelta(seconds=1))  # the scoring
    start_training_and_die(site)
    write_backup(site.database, site.storage, tmp_path / "backup.zip")
    with closing(Site(Settings(data_dir=tmp_path / "restored"))) as restored:
        restore_backup(restored.database, restored.storage, tmp_path / "backup.zip")
        with announce_worker(restored.database, ["gpu"]), serving_in_process(restored) as http:
            recover_dropped_jobs(restored)
            run_model_jobs(restored)
            assert model_states(replace(manager, http=http)) == ["current", "candidate"]
    assert stand_in.starts == [None, 1]
