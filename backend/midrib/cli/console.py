"""What the commands say on standard error."""

from typing import NoReturn

import typer
from rich.console import Console

# File names are printed, so nothing in them may be read as markup.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

SOME_REFUSED, WRONG_USAGE = 1, 2


def stop(message: str, status: int = WRONG_USAGE) -> NoReturn:
    console.print(f"Error: {message}")
    raise typer.Exit(status)
