"""`midrib migrate`, `midrib backup` and `midrib restore`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.console import tracked

if TYPE_CHECKING:
    from midrib.server.store.backups.layout import Header


def migrate() -> None:
    """Bring the database up to this version. The server and the workers also do, as they start."""
    from midrib.cli.sites import open_site

    with open_site():
        typer.echo("The database is up to date.")


def backup(file: Annotated[Path, typer.Argument(help="The zip to write.")]) -> None:
    """Save the database and all files, while the server runs. Run it with the server's settings."""
    from midrib.cli.sites import explaining_errors, open_site
    from midrib.server.store.backups.writing import write_backup

    with open_site(must_exist=True, migrates=False) as site, explaining_errors():
        header = write_backup(site.database, site.storage, file, _tracked)
    typer.echo(f"Saved {_contents(header)} to {file}")


def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Load a backup into the empty site that the settings describe, on either database."""
    from midrib.cli.sites import explaining_errors, open_site
    from midrib.server.store.backups.restoring import restore_backup

    with open_site(migrates=False) as site, explaining_errors():
        header = restore_backup(site.database, site.storage, file, _tracked)
    typer.echo(f"Restored {_contents(header)}.")


def _tracked(files: list[str]) -> Iterable[str]:
    return tracked(files, "Files", len(files))


def _contents(header: "Header") -> str:
    counts = {name: header.rows[f"{name}s"] for name in ("dataset", "item", "submission")}
    return ", ".join(f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items())
