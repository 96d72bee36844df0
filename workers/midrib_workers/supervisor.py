"""Keeps the worker processes running, and records in the database that they are."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

from midrib.models import availability
from midrib.processes import keep_running
from midrib.server.jobs.presence import announce_worker
from midrib.server.jobs.rpc import Rpc
from midrib.server.site import Site
from midrib.server.store.tables import Queue, Service
from midrib_workers import roles
from midrib_workers.heartbeat import Heartbeat


def possible_services(site: Site, queues: Collection[str], rpc: Rpc | None) -> list[Service]:
    has_models = site.settings.models and availability.are_installed()
    is_interactive = "interactive" in queues and rpc is not None
    wanted: dict[Service, bool] = {
        "cpu": "cpu" in queues,
        "gpu": "gpu" in queues and has_models,
        "previews": is_interactive,
        "clicks": is_interactive and has_models,
    }
    return [service for service, is_possible in wanted.items() if is_possible]


@contextmanager
def supervise_workers(site: Site, services: list[Service], rpc: Rpc | None) -> Iterator[None]:
    """Runs the workers while the block runs.

    The models get one process, which is all a GPU takes.
    """
    settings = site.settings
    queues: list[Queue] = []
    if "cpu" in services:
        # Someone is waiting at the other end of an export, so it never queues behind an import.
        queues += ["cpu"] * settings.workers
        queues.append("export")
    if "gpu" in services:
        queues.append("gpu")
    job_workers = [(queue, Heartbeat()) for queue in queues]
    processes: list[Callable[[], None]] = [
        partial(roles.run_job_worker, settings, *t) for t in job_workers
    ]
    if rpc and (
        interactive := [service for service in services if service in ("previews", "clicks")]
    ):
        processes.append(partial(roles.run_interactive_worker, settings, rpc, interactive))
    stall_seconds = settings.job_hold_seconds

    def stalled_queues() -> list[Queue]:
        served = {
            queue for queue, heartbeat in job_workers if heartbeat.silent_seconds() < stall_seconds
        }
        return sorted(set(queues) - served)

    # The workers get no time to finish: a job can be cut short at any point, and then runs again.
    with (
        keep_running(processes),
        announce_worker(site.database, services, stalled_queues, stall_seconds),
    ):
        yield
