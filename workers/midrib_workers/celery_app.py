"""The Celery application. A message holds only the id of a job."""

import os

from celery import Celery
from celery.signals import setup_logging

from midrib.server.jobs.broker import TASK_NAME, celery_settings
from midrib.server.jobs.tables import Queue
from midrib.server.site import Site
from midrib_workers.running import run_job, run_waiting_jobs


def consume(site: Site, queue: Queue) -> None:
    """Runs in this very process, since CUDA and OpenMP do not survive a fork."""

    def run(job_id: int) -> None:
        run_job(site, job_id)
        # Redis is first in, first out, and the table knows what is urgent.
        run_waiting_jobs(site, queue)

    # With a receiver, Celery leaves logging as it is.
    setup_logging.connect(lambda **_: None, weak=False)
    app = Celery("midrib", config_source=celery_settings(site.settings.broker_url or ""))
    app.task(run, name=TASK_NAME)
    options = ["--pool", "solo", "--queues", queue, "--hostname", f"{queue}{os.getpid()}@%h"]
    alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *options, *alone])
