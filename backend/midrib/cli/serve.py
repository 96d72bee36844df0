"""`midrib serve`."""

import signal
import socket
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.console import console, stop
from midrib_workers.processes import SPAWN, follow_parent

if TYPE_CHECKING:
    from midrib.server.settings import Settings
    from midrib.server.site import Site


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Add a dataset to try Midrib on.")] = False,
) -> None:
    """Serve the pages and the API. Without MIDRIB_BROKER_URL it runs the workers too."""
    import uvicorn

    from midrib.cli.opening import open_site
    from midrib.server.app import create_app
    from midrib.server.jobs.lines import LocalLine, RedisLine
    from midrib_workers.supervisor import possible_services, supervising

    # uvicorn raises the signal again once it has stopped; the workers must be ended after that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with _listen(host, port) as listener, open_site() as site:
        if demo:
            _add_demo(site.settings)
        line = RedisLine(site.settings.broker_url) if site.settings.broker_url else LocalLine()
        services = possible_services(site, ("cpu", "gpu", "interactive"), line)
        config = uvicorn.Config(
            create_app(site, line),
            root_path=site.settings.base_path,
            log_level="warning",
            access_log=False,  # an invite's code is part of its address
            timeout_graceful_shutdown=5,
        )
        with nullcontext() if site.broker else supervising(site, services, line):
            _announce(site, host, listener.getsockname()[1], demo=demo)
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        stop(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.")


def _announce(site: "Site", host: str, port: int, *, demo: bool) -> None:
    from midrib.server.accounts.actions import ensure_admin, issue_token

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
    console.print("Preparing the demo. The first start compiles kernels, for about half a minute.")
    process = SPAWN.Process(target=_seed, args=(settings,), daemon=True)
    process.start()
    process.join()
    if process.exitcode:
        stop("The demo could not be prepared.")


def _seed(settings: "Settings") -> None:
    """Runs in a process of its own, to keep the kernels out of the server's."""
    from midrib.server.site import Site
    from midrib_workers.demo.seeding import seed_demo

    follow_parent()
    seed_demo(Site(settings))
