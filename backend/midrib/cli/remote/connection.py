"""How a command reaches a server, and finds a dataset on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import Progress

from midrib.cli.console import SOME_REFUSED, WRONG_USAGE, console, stop
from midrib.errors import InputError, ServerError

if TYPE_CHECKING:
    from midrib import client

DEFAULT_URL = "http://127.0.0.1:8000"
UrlOption = Annotated[str, typer.Option(envvar="MIDRIB_URL", help="The server's address.")]
TokenOption = Annotated[str, typer.Option(envvar="MIDRIB_TOKEN", help="From `midrib token`.")]


@contextmanager
def connect(url: str, token: str) -> Iterator[tuple["client.Client", "client.StageCallback"]]:
    from midrib.client import Client

    def show(stage: str, done: int, total: int | None) -> None:
        bar.update(task, description=stage, completed=done, total=total)

    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("Connecting", total=None)
    try:
        with Client(url, token) as server, bar:
            yield server, show
    except (InputError, OSError) as error:
        stop(str(error))
    except ServerError as error:
        stop(str(error), WRONG_USAGE if error.status and error.status < 500 else SOME_REFUSED)


def find_dataset(server: "client.Client", name: str) -> dict[str, Any] | None:
    datasets = server.datasets()
    found = [dataset for dataset in datasets if dataset["name"] == name]
    if len(found) > 1:
        ids = ", ".join(str(dataset["id"]) for dataset in found)
        raise InputError(f"Several datasets are called {name!r}. Give one of their ids: {ids}.")
    return next(iter(found or [d for d in datasets if str(d["id"]) == name]), None)
