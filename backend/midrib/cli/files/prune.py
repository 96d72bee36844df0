"""`midrib prune` keeps the endpoints that people have drawn boxes round."""

from pathlib import Path
from typing import Annotated

import typer

from midrib.cli.console import exit_with_summary, stop
from midrib.errors import InputError


def prune(
    rich: Annotated[
        Path,
        typer.Argument(
            exists=True, help="A GT folder of skeletons with too many branches, or its zip."
        ),
    ],
    boxes: Annotated[
        Path, typer.Argument(exists=True, help="LabelMe files, each named as its item is.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The GT folder to write.")],
    include: Annotated[str, typer.Option(help="Further parts, such as thumb,mat.")] = "",
    dilate: Annotated[int, typer.Option(min=0, max=20, help="Add thickened skeletons.")] = 0,
) -> None:
    """Keep only the endpoints that LabelMe rectangles enclose, and the paths between them."""
    from midrib.cli.files.boxes import prune_all
    from midrib.formats.gt.folder import FolderContents

    try:
        written, refusals = prune_all(rich, boxes, out, FolderContents.parse(include, dilate))
    except (InputError, OSError) as error:
        stop(str(error))
    exit_with_summary(written, "skeleton", refusals, out)
