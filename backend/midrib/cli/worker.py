"""`midrib worker`."""

import signal
import sys
import threading
from typing import Annotated

import typer

from midrib.cli.console import console, stop
from midrib_workers.models import HOW_TO_INSTALL

_QUEUES = ("cpu", "gpu", "interactive")


def worker(
    queues: Annotated[str, typer.Option(help="The queues to take.")] = ",".join(_QUEUES),
) -> None:
    """Run jobs: from Redis if MIDRIB_BROKER_URL is set, and else straight from the database."""
    from midrib.cli.opening import open_site
    from midrib.server.jobs.lines import RedisLine
    from midrib_workers.supervisor import possible_services, supervising

    names = [name.strip().lower() for name in queues.split(",")]
    if unknown := [name for name in names if name not in _QUEUES]:
        stop(f"There is no queue {unknown[0]!r}. The queues are {', '.join(_QUEUES)}.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open_site() as site:
        line = RedisLine(site.settings.broker_url) if site.settings.broker_url else None
        services = possible_services(site, names, line)
        if "gpu" in names and "gpu" not in services and site.settings.models:
            console.print(f"The queue gpu needs the models. {HOW_TO_INSTALL}")
        if "interactive" in names and line is None:
            console.print("With no broker, the server itself takes the queue interactive.")
        if not services:
            stop("That leaves this worker nothing to do.")
        with supervising(site, services, line):
            console.print(f"Working on {', '.join(services)}.")
            threading.Event().wait()
