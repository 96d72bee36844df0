"""The Celery application. A message only wakes a worker: the table knows what is urgent."""

import os
from collections.abc import Callable

from celery import Celery
from celery.signals import setup_logging

from midrib.server.jobs.broker import TASK_NAME, celery_settings
from midrib.server.site import Site
from midrib.server.store.tables import Queue


def consume(site: Site, queue: Queue, work: Callable[[], None]) -> None:
    """Runs in this very process, since CUDA and OpenMP do not survive a fork."""

    def run(*_job_id: int) -> None:  # one that an earlier version left in Redis has it
        work()

    # With a receiver, Celery leaves logging as it is.
    setup_logging.connect(lambda **_: None, weak=False)
    app = Celery("midrib", config_source=celery_settings(site.settings.broker_url or ""))
    app.task(run, name=TASK_NAME)
    options = ["--pool", "solo", "--queues", queue, "--hostname", f"{queue}{os.getpid()}@%h"]
    alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *options, *alone])
