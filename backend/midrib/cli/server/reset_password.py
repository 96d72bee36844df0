"""The command `midrib reset-password`."""

from typing import Annotated

import typer

from midrib.cli.console import stop


def reset_password(
    username: str,
    url: Annotated[
        str, typer.Option(help="The server's address, unless MIDRIB_BASE_URL gives it.")
    ] = "http://127.0.0.1:8000",
) -> None:
    """Print a link on which to choose a new password. Run it with the server's settings."""
    from midrib.cli.server.site import open_site
    from midrib.server.core.access.identity import find_user
    from midrib.server.core.errors import ActionError
    from midrib.server.features.accounts.actions import reset_link

    with open_site(must_exist=True) as site, site.write() as db:
        if (user := find_user(db, username)) is None:
            stop(f"Nobody here is called {username!r}.")
        try:
            link = reset_link(db, user, str(site.settings.base_url or url).rstrip("/"))
        except ActionError as error:
            stop(str(error))
    typer.echo(link)
