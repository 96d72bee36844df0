"""`midrib skeletonize`."""

from pathlib import Path
from typing import Annotated

import typer

from midrib.choices import Foreground, Holes, Method
from midrib.cli.console import cores, stop, summarize
from midrib.errors import InputError


def skeletonize(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", exists=True, help="A picture, a folder or a zip.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The GT folder to write.")],
    method: Annotated[Method, typer.Option(case_sensitive=False)] = "autoske",
    k: Annotated[
        int | None, typer.Option(min=3, help="The vertices that DCE keeps.  [default: 10]")
    ] = None,
    standard: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Prune as a dataset's people did."),
    ] = None,
    holes: Annotated[
        Holes,
        typer.Option(
            case_sensitive=False,
            help="small: fill holes and drop specks under 0.5% of the object. "
            "keep: change nothing. fill: fill every hole, and drop the specks.",
        ),
    ] = "small",
    foreground: Annotated[
        Foreground,
        typer.Option(case_sensitive=False, help="The object's tone. auto: not the border's."),
    ] = "auto",
    include: Annotated[str, typer.Option(help="Further parts, such as thumb,mat.")] = "",
    dilate: Annotated[int, typer.Option(min=0, max=20, help="Add thickened skeletons.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes.  [default: one for each core]")
    ] = None,
    zip_encoding: Annotated[str, typer.Option(help="Of the names in a zip.")] = "utf-8",
) -> None:
    """Write a GT folder of automatic skeletons: the method's best rung, or a standard's choice."""
    from midrib.cli.batch import Recipe, skeletonize_all
    from midrib.formats.folder import Contents
    from midrib.formats.standard import read_standard

    if k is not None and method != "dce":
        stop("--k is the stop parameter of DCE, so it needs --method dce.")
    if standard and method != "autoske":
        stop("A standard chooses from AutoSke's ladder, so it takes no other --method.")
    try:
        rule = read_standard(standard.read_bytes()) if standard else None
    except (InputError, OSError) as error:
        stop(f"{standard}: {error}")
    try:
        recipe = Recipe(method, k, holes, foreground, Contents.parse(include, dilate), rule)
        written, refusals = skeletonize_all(source, out, recipe, jobs or cores(), zip_encoding)
    except (InputError, OSError) as error:
        stop(str(error))
    summarize(written, "skeleton", refusals, out)
