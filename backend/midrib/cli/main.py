"""The `midrib` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from midrib.cli.files.compare import compare
from midrib.cli.files.evaluate import evaluate
from midrib.cli.files.prune import prune
from midrib.cli.files.retrieve import match, retrieve
from midrib.cli.files.skeletonize import skeletonize
from midrib.cli.models.benchmark import benchmark
from midrib.cli.models.detect import detect
from midrib.cli.models.segment import segment
from midrib.cli.models.train import train
from midrib.cli.remote.export_command import export
from midrib.cli.remote.import_command import import_
from midrib.cli.remote.token_command import token
from midrib.cli.server.database import backup, claim_store, migrate, restore
from midrib.cli.server.reset_password import reset_password
from midrib.cli.server.serve import serve
from midrib.cli.server.worker import worker

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_SERVER_COMMANDS = (serve, worker, migrate, backup, restore, claim_store, reset_password)
_FILE_COMMANDS = (skeletonize, segment, prune, evaluate, compare, retrieve, match)
_MODEL_COMMANDS = (train, detect, benchmark)
_REMOTE_COMMANDS = (token, import_, export)
for command in (*_SERVER_COMMANDS, *_FILE_COMMANDS, *_MODEL_COMMANDS, *_REMOTE_COMMANDS):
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
    # Names from users are printed, and the output's encoding may lack some of their letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
