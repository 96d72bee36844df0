"""The `midrib` command."""

from importlib.metadata import version
from typing import Annotated

import typer

from midrib.cli.accounts import reset_password
from midrib.cli.prune import prune
from midrib.cli.remote import export, import_, token
from midrib.cli.segment import segment
from midrib.cli.serve import serve
from midrib.cli.skeletonize import skeletonize
from midrib.cli.worker import worker

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (serve, worker, skeletonize, segment, prune, token, import_, export, reset_password):
    app.command(command.__name__.rstrip("_").replace("_", "-"))(command)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"midrib {version('midrib')}")
        raise typer.Exit


@app.callback()
def main(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Make skeleton (medial axis) ground truth, alone or as a group."""
