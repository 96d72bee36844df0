"""The command `midrib serve`."""

import os
import signal
import socket
import sys
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.console import console, stop
from midrib.cli.server.worker import QUEUES
from midrib.processes import SPAWN, exit_with_parent, keep_running
from midrib.startup import without_garbage_collection

if TYPE_CHECKING:
    import uvicorn

    from midrib.server.jobs.rpc import Rpc
    from midrib.server.settings import Settings
    from midrib.server.site import Site

_GRACE_SECONDS = 5  # for the requests that are under way at a stop


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add datasets to try Midrib on.")] = False,
) -> None:
    """Serve the pages and the API. Without MIDRIB_BROKER_URL it runs the workers too."""
    with without_garbage_collection():
        from midrib.cli.server.site import (
            announce_device,
            check_store_and_broker,
            open_site,
            watch_store_ownership,
        )
        from midrib.server.jobs.rpc import LocalRpc, RedisRpc
        from midrib_workers.supervisor import possible_services, supervise_workers

    # uvicorn raises the signal again once it has stopped; the workers must be ended after that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with _listen(host, port) as listener, open_site() as site, ExitStack() as stack:
        settings = site.settings
        check_store_and_broker(site)
        stack.enter_context(watch_store_ownership(site))
        rpc = RedisRpc(settings.broker_url) if settings.broker_url else LocalRpc()
        services = [] if site.broker else possible_services(site, QUEUES, rpc)
        announce_device(settings, services)
        if demo:
            _add_demo(settings)
        if services:  # first, so that they start while the application loads
            stack.enter_context(supervise_workers(site, services, rpc))
        if others := settings.api_processes - 1:
            # Each process counts its requests in a file there. It must be set before the import.
            counts = TemporaryDirectory(ignore_cleanup_errors=True)  # Windows keeps an open file
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(counts)
            child = partial(_serve_in_child, settings, rpc, listener)
            stack.enter_context(keep_running([child] * others, grace=_GRACE_SECONDS + 1))
        server = _web_server(site, rpc)
        # This is imported late, like the application, because both load the metrics.
        from midrib.server.periodic import periodic_maintenance

        stack.enter_context(periodic_maintenance(site))
        _announce(site, host, listener.getsockname()[1], demo=demo)
        server.run([listener])


def _web_server(site: "Site", rpc: "Rpc") -> "uvicorn.Server":
    with without_garbage_collection():
        import uvicorn

        from midrib.server.app import create_app

    config = uvicorn.Config(
        create_app(site, rpc),
        # uvicorn starts no processes here, but on Windows it must know that the socket is shared.
        workers=site.settings.api_processes,
        root_path=site.settings.base_path,
        forwarded_allow_ips=site.settings.trusted_proxies,
        log_config=None,
        access_log=False,  # an invite's code is part of its address
        server_header=False,
        ws="none",
        timeout_keep_alive=75,  # longer than proxies and clients keep an idle connection
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)


def _serve_in_child(settings: "Settings", rpc: "Rpc", listener: socket.socket) -> None:
    from midrib.server.site import Site
    from midrib.server.web.logs import start_logging

    exit_with_parent()
    start_logging(settings.log_level)
    _web_server(Site(settings), rpc).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        stop(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.")


def _announce(site: "Site", host: str, port: int, *, demo: bool) -> None:
    from midrib.server.core.access.accounts import issue_token
    from midrib.server.features.accounts.actions import ensure_admin

    local = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    url = str(site.settings.base_url or f"http://{local}:{port}").rstrip("/")
    admin = ensure_admin(site)
    if admin.password_hash and not demo:
        typer.echo(f"Midrib is running at {url}/")
        return
    with site.write() as db:
        link = f"{url}/sign-in#{issue_token(db, admin, 'link')}"
    typer.echo(f"Midrib is running. This link signs you in as admin, once:\n\n    {link}\n")


def _add_demo(settings: "Settings") -> None:
    console.print("Preparing the demo. The first start takes about half a minute longer.")
    process = SPAWN.Process(target=_seed, args=(settings,), daemon=True)
    process.start()
    process.join()
    if process.exitcode:
        stop("The demo could not be prepared.")


def _seed(settings: "Settings") -> None:
    """Runs in a process of its own, to keep the kernels out of the server's."""
    from midrib.demo.seeding import seed_demo
    from midrib.server.site import Site

    exit_with_parent()
    seed_demo(Site(settings))
