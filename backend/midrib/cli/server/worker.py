"""The command `midrib worker`."""

import signal
import sys
import time
from typing import Annotated, NoReturn

import typer

from midrib.cli.console import console, stop
from midrib.models.availability import HOW_TO_INSTALL
from midrib.startup import without_garbage_collection

QUEUES = ("cpu", "gpu", "interactive")


def worker(
    queues: Annotated[str, typer.Option(help="The queues to take.")] = ",".join(QUEUES),
    check: Annotated[
        bool, typer.Option("--check", help="Only say whether this host's worker takes jobs.")
    ] = False,
) -> None:
    """Run jobs: from Redis if MIDRIB_BROKER_URL is set, and else straight from the database."""
    with without_garbage_collection():
        from midrib.cli.server.site import (
            announce_device,
            check_store_and_broker,
            open_site,
            watch_store_ownership,
        )
        from midrib.server.jobs.rpc import RedisRpc
        from midrib_workers.supervisor import possible_services, supervise_workers

    if check:
        _check()
    names = [name.strip().lower() for name in queues.split(",")]
    if unknown := [name for name in names if name not in QUEUES]:
        stop(f"There is no queue {unknown[0]!r}. The queues are {', '.join(QUEUES)}.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open_site() as site:
        rpc = RedisRpc(site.settings.broker_url) if site.settings.broker_url else None
        services = possible_services(site, names, rpc)
        if "gpu" in names and "gpu" not in services and site.settings.models:
            console.print(f"The queue gpu needs the models. {HOW_TO_INSTALL}")
        if "interactive" in names and rpc is None:
            console.print("With no broker, the server itself takes the queue interactive.")
        if not services:
            stop("That leaves this worker nothing to do.")
        check_store_and_broker(site)
        announce_device(site.settings, services)
        with watch_store_ownership(site), supervise_workers(site, services, rpc):
            console.print(f"Working on {', '.join(services)}.")
            while True:
                time.sleep(1)  # on Windows, Ctrl-C does not end a wait for a lock or an event


def _check() -> NoReturn:
    from midrib.cli.server.site import exit_on_error, open_site
    from midrib.server.jobs.presence import workers_on_this_host

    with open_site(must_exist=True, migrates=False) as site, exit_on_error():
        workers = workers_on_this_host(site.database)
    if not workers:
        stop("No worker is alive on this host.", status=1)
    if stalled := sorted({queue for worker in workers for queue in worker.stalled}):
        stop(f"A worker on this host takes no jobs from: {', '.join(stalled)}.", status=1)
    typer.echo("A worker is alive on this host.")
    raise typer.Exit
