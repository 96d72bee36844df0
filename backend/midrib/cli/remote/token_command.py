"""`midrib token` signs in, and prints a token."""

from typing import Annotated

import typer

from midrib.cli.remote.connection import DEFAULT_URL, UrlOption, connect


def token(
    username: Annotated[str, typer.Argument()],
    url: UrlOption = DEFAULT_URL,
    password: Annotated[str | None, typer.Option(help="Asked for if it is left out.")] = None,
) -> None:
    """Print a token for the other commands and for scripts."""
    password = password or typer.prompt("Password", hide_input=True, err=True)
    with connect(url, "") as (server, _):
        answer = server.request("POST", "/tokens", {"username": username, "password": password})
    typer.echo(answer["token"])
