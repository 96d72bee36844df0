"""The commands `midrib migrate`, `midrib backup`, `midrib restore` and `midrib claim-store`."""

import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.console import stop, with_progress
from midrib.errors import InputError, OutageError

if TYPE_CHECKING:
    from midrib.server.store.backups.layout import BackupHeader

_PIPE = Path("-")


def migrate() -> None:
    """Bring the database up to this version. The server and workers do this when they start."""
    from midrib.cli.server.site import open_site
    from midrib.server.store.ownership import claim_if_free

    with open_site() as site:
        with suppress(InputError, OutageError):  # it may be run without the store's settings
            claim_if_free(site.database, site.storage)
        typer.echo("The database is up to date.")


def backup(
    file: Annotated[Path, typer.Argument(help="The zip to write, or - for standard output.")],
) -> None:
    """Save the database and all files, while the server runs. Run it with the server's settings."""
    from midrib.cli.server.site import exit_on_error, open_site
    from midrib.server.store.backups.writing import stream_backup, write_backup

    if file == _PIPE and sys.stdout.isatty():
        stop("A terminal cannot take a zip. Redirect it, as in `midrib backup - > site.zip`.")
    with open_site(must_exist=True, migrates=False) as site, exit_on_error():
        if file == _PIPE:
            header = stream_backup(site.database, site.storage, sys.stdout.buffer, _tracked)
            typer.echo(f"Saved {_contents(header)}.", err=True)
        else:
            header = write_backup(site.database, site.storage, file, _tracked)
            typer.echo(f"Saved {_contents(header)} to {file}")


def restore(
    file: Annotated[
        Path,
        typer.Argument(
            exists=True, dir_okay=False, allow_dash=True, help="The zip, or - for standard input."
        ),
    ],
) -> None:
    """Load a backup into the empty site that the settings describe, on either database."""
    from midrib.cli.server.site import exit_on_error, open_site
    from midrib.server.store.backups.restoring import restore_backup

    with open_site(migrates=False) as site, exit_on_error(), TemporaryFile() as copy:
        if file == _PIPE:  # a zip is read from its end
            shutil.copyfileobj(sys.stdin.buffer, copy)
        source = copy if file == _PIPE else file
        header = restore_backup(site.database, site.storage, source, _tracked)
    typer.echo(f"Restored {_contents(header)}. The store of files now belongs to this database.")


def claim_store(
    free_foreign: Annotated[
        bool,
        typer.Option(
            "--free-foreign",
            help="Delete the files that were in the store before it was claimed, and that this"
            " database does not use.",
        ),
    ] = False,
) -> None:
    """Give the store of files to this database. The one that had it can no longer use it."""
    from midrib.cli.server.site import exit_on_error, open_site
    from midrib.server.core.items.deletion import sweep_soon
    from midrib.server.store import ownership

    with open_site() as site, exit_on_error():
        if free_foreign:
            # A second step, so that one command with wrong settings cannot empty a store.
            ownership.require_ownership(site.database, site.storage)
            ownership.claim(site.database, site.storage, [])
            with site.write() as db:
                sweep_soon(db)
            typer.echo("A worker will delete the files that this database does not name.")
            return
        foreign = ownership.claim(site.database, site.storage, site.storage.digests())
    typer.echo("The store of files now belongs to this database.")
    if foreign:
        typer.echo(f"Files that it does not name, and that are kept: {len(foreign):,}.")


def _tracked(files: list[str]) -> Iterable[str]:
    return with_progress(files, "Files", len(files))


def _contents(header: "BackupHeader") -> str:
    counts = {name: header.rows[f"{name}s"] for name in ("dataset", "item", "submission")}
    return ", ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())
