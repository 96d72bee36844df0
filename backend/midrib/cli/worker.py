"""`midrib worker`."""

import signal
import sys
import threading
from typing import Annotated

import typer

from midrib.cli.console import console, stop


def worker(
    queues: Annotated[str, typer.Option(help="The queues to take.")] = "cpu,gpu,interactive",
) -> None:
    """Run jobs: from Redis if MIDRIB_BROKER_URL is set, and else straight from the database."""
    from midrib.cli.opening import open_site
    from midrib.server.jobs.tables import QUEUES
    from midrib_workers.local import local_workers

    names = [name.strip().lower() for name in queues.split(",")]
    if unknown := [name for name in names if name not in QUEUES]:
        stop(f"There is no queue {unknown[0]!r}. The queues are {', '.join(QUEUES)}.")
    with open_site() as site:
        settings = site.settings
    console.print(f"Running {settings.workers} workers on {', '.join(names)}.")
    if settings.broker_url:
        from midrib_workers.celery_app import app

        options = ["--queues", ",".join(names), "--concurrency", str(settings.workers)]
        app.worker_main(["--quiet", "worker", *options, "--without-mingle", "--without-gossip"])
    else:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        with local_workers(settings, names):
            threading.Event().wait()
