"""The commands that talk to a server: `midrib token`, `import` and `export`."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import Progress

from midrib.choices import Foreground, Holes, Masks, Source
from midrib.cli.console import SOME_REFUSED, WRONG_USAGE, console, stop
from midrib.errors import InputError, ServerError

if TYPE_CHECKING:
    from midrib import client

_LOCAL = "http://127.0.0.1:8000"
Url = Annotated[str, typer.Option(envvar="MIDRIB_URL", help="The server's address.")]
Token = Annotated[str, typer.Option(envvar="MIDRIB_TOKEN", help="From `midrib token`.")]


def token(
    username: Annotated[str, typer.Argument()],
    url: Url = _LOCAL,
    password: Annotated[str | None, typer.Option(help="Asked for if it is left out.")] = None,
) -> None:
    """Print a token for the other commands and for scripts."""
    password = password or typer.prompt("Password", hide_input=True, err=True)
    with _connected(url, "") as (server, _):
        answer = server.request("POST", "/tokens", {"username": username, "password": password})
    typer.echo(answer["token"])


def import_(
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Files, folders or zips.")],
    token: Token,
    dataset: Annotated[
        str | None, typer.Option(help="Its name or id; made if new.  [default: the first path's]")
    ] = None,
    url: Url = _LOCAL,
    source: Annotated[
        Source | None, typer.Option(help="Of a new dataset.  [default: shape]")
    ] = None,
    votes_needed: Annotated[
        int | None, typer.Option(help="Of a new dataset.  [default: 3]")
    ] = None,
    holes: Annotated[Holes | None, typer.Option(help="Of a new dataset.")] = None,
    foreground: Annotated[Foreground | None, typer.Option(help="Of a new dataset.")] = None,
    masks: Annotated[Masks, typer.Option(help="Whether a mask is a label map.")] = "auto",
    categories: Annotated[str, typer.Option(help="COCO's to keep, such as cat,dog.")] = "",
    min_area: Annotated[int, typer.Option(min=0, help="Of a COCO object, in pixels.")] = 0,
    zip_encoding: Annotated[str, typer.Option(help="Of the names in a zip.")] = "utf-8",
) -> None:
    """Add what is new in the files to a dataset on a server, and wait until it is ready."""
    name = dataset or paths[0].resolve().name.removesuffix(".zip")
    given = {
        "source": source,
        "votes_needed": votes_needed,
        "holes": holes,
        "foreground": foreground,
    }
    settings = {key: value for key, value in given.items() if value is not None}
    with _connected(url, token) as (server, on_progress):
        found = _find_dataset(server, name) or server.create_dataset(name, **settings)
        if differing := [key for key, value in settings.items() if found[key] != value]:
            raise InputError(f"{name} exists, and its {differing[0]} is {found[differing[0]]}.")
        report = server.upload(
            found["id"],
            *paths,
            on_progress=on_progress,
            masks=masks,
            categories=categories,
            min_area=min_area,
            zip_encoding=zip_encoding,
        )
        progress = server.progress(found["id"])
        failed = server.request("GET", f"/datasets/{found['id']}/items?state=failed&limit=200")
    for note in report["notes"]:
        console.print(f"{note['file']}: {note['note']}")
    for refusal in report["rejected"]:
        console.print(f"Refused {refusal['file']}: {refusal['reason']}")
    for item in failed:
        console.print(f"Failed {item['name']}: {item['failure']}")
    typer.echo(
        f"Imported {report['imported']}, already there {report['unchanged']}, "
        f"refused {len(report['rejected'])}. Items: {progress['items']}, "
        f"targets: {progress['targets']}. {url.rstrip('/')}/datasets/{found['id']}"
    )
    raise typer.Exit(SOME_REFUSED if report["rejected"] or failed else 0)


def export(
    out: Annotated[Path, typer.Option(help="A .zip file, or a folder that is new or empty.")],
    token: Token,
    dataset: Annotated[str | None, typer.Argument(help="Its name or id.")] = None,
    release: Annotated[
        str | None, typer.Option(help="A release's name or, with no dataset, its id.")
    ] = None,
    url: Url = _LOCAL,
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
    with _connected(url, token) as (server, on_progress):
        found = _find_dataset(server, dataset) if dataset else None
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
def _connected(url: str, token: str) -> Iterator[tuple["client.Client", "client.Progress"]]:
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


def _find_dataset(server: "client.Client", name: str) -> dict[str, Any] | None:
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
