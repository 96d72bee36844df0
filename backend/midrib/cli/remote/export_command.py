"""`midrib export` downloads a dataset's GT, or a release."""

import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from midrib.cli.console import stop
from midrib.cli.remote.connection import DEFAULT_URL, TokenOption, UrlOption, connect, find_dataset
from midrib.errors import InputError

if TYPE_CHECKING:
    from midrib import client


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


def _release_id(server: "client.Client", dataset: dict[str, Any] | None, name: str) -> object:
    if dataset is None:
        return name
    for release in server.request("GET", f"/datasets/{dataset['id']}/releases"):
        if release["name"] == name:
            return release["id"]
    raise InputError(f"{dataset['name']} has no release {name!r}.")
