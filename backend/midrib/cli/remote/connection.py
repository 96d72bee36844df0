"""`midrib token` and `midrib export`, and how a command reaches a server."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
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


def token(
    username: Annotated[str, typer.Argument()],
    url: UrlOption = DEFAULT_URL,
    password: Annotated[str | None, typer.Option(help="Asked for if it is left out.")] = None,
) -> None:
    """Print a token for the other commands and for scripts."""
    password = password or typer.prompt("Password", hide_input=True, err=True)
    with connect(url, "") as (server, _):
        answer = server.request("POST", "/tokens", {"username": username, "password": password})
    typer.echo(answer["token"])


def export(
    out: Annotated[Path, typer.Option(help="A .zip file, or a folder that is new or empty.")],
    token: TokenOption,
    dataset: Annotated[str | None, typer.Argument(help="Its name or id.")] = None,
    release: Annotated[
        str | None, typer.Option(help="A release's name or, with no dataset, its id.")
    ] = None,
    url: UrlOption = DEFAULT_URL,
    include: Annotated[str, typer.Option(help="Further parts, such as image,lists.")] = "",
    dilate: Annotated[int, typer.Option(min=0, help="Add skeletons thickened by this radius.")] = 0,
    item: Annotated[str | None, typer.Option(help="Only the item of this name.")] = None,
) -> None:
    """Download a dataset's GT as it is now, or a release."""
    if not (dataset or release) or (release and (include or dilate or item)):
        stop("Name a dataset, or a --release. A release is frozen, and takes no other choices.")
    is_zip = out.suffix.lower() == ".zip"
    if out.exists() and (is_zip == out.is_dir() or (out.is_dir() and any(out.iterdir()))):
        stop(f"{out} is in the way. Choose a .zip file, or a folder that is new or empty.")
    with connect(url, token) as (server, on_progress):
        found = find_dataset(server, dataset) if dataset else None
        if dataset and not found:
            raise InputError(f"You have no dataset {dataset!r}.")
        out.parent.mkdir(parents=True, exist_ok=True)
        archive = out if is_zip else out.resolve().with_name(f".{out.resolve().name}.zip")
        if release:
            server.download_release(
                _release_id(server, found, release), archive, on_progress=on_progress
            )
        elif found:
            server.export(
                found["id"],
                archive,
                include=include,
                dilate=dilate,
                item=item,
                on_progress=on_progress,
            )
        with zipfile.ZipFile(archive) as files:
            count = sum(name.startswith("graph/") for name in files.namelist())
            if not is_zip:
                files.extractall(out)
        if not is_zip:
            archive.unlink()
    typer.echo(f"Wrote {count} item{'' if count == 1 else 's'} to {out}")


@contextmanager
def connect(url: str, token: str) -> Iterator[tuple["client.Client", "client.Progress"]]:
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


def _release_id(server: "client.Client", dataset: dict[str, Any] | None, name: str) -> object:
    if dataset is None:
        return name
    for release in server.request("GET", f"/datasets/{dataset['id']}/releases"):
        if release["name"] == name:
            return release["id"]
    raise InputError(f"{dataset['name']} has no release {name!r}.")
