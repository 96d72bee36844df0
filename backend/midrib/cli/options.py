"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

GtFolderArgument = Annotated[
    Path, typer.Argument(metavar="DIR", exists=True, help="A GT folder, or its zip.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")]
Threads = Annotated[
    int | None, typer.Option("--jobs", min=1, help="Threads.  [default: one for each core]")
]


def _check_picture_path(path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise typer.BadParameter("Its name must end in .png, .svg or .pdf.")
    return check_parent_exists(path)


def check_parent_exists(path: Path | None) -> Path | None:
    """Refuse a path in a missing folder now, and not after minutes of work."""
    if path and not path.parent.is_dir():
        raise typer.BadParameter(f"There is no folder {path.parent}.")
    return path


def picture_option(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        dir_okay=False, callback=_check_picture_path, help=help
    )
    return option
