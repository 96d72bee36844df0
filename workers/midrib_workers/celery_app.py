"""The Celery application. A message holds only the id of a job."""

from functools import cache

from celery import Celery

from midrib.server.jobs.broker import TASK_NAME, celery_settings
from midrib.server.settings import Settings
from midrib.server.site import Site

app = Celery("midrib", config_source=celery_settings(Settings().broker_url or ""))
# CUDA and OpenMP do not survive a fork, and a spawned child needs time to import.
app.conf.update(worker_pool_start_method="spawn", worker_proc_alive_timeout=60)


@cache
def _site() -> Site:
    return Site(Settings())


@app.task(name=TASK_NAME)  # type: ignore[untyped-decorator]
def run(job_id: int) -> None:
    from midrib_workers.running import run_job  # only the children load the kernels

    run_job(_site(), job_id)
