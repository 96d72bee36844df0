"""What the commands say on standard error."""

from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

import typer
from rich.console import Console

# File names are printed, so nothing in them may be read as markup.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

SOME_REFUSED, WRONG_USAGE = 1, 2


def stop(message: str, status: int = WRONG_USAGE) -> NoReturn:
    console.print(f"Error: {message}")
    raise typer.Exit(status)


def summarize(written: int, noun: str, refusals: Iterable[tuple[str, str]], out: Path) -> NoReturn:
    refused = sorted(refusals)
    for file, reason in refused:
        console.print(f"Refused {file}: {reason}")
    typer.echo(f"Wrote {written} {noun}{'' if written == 1 else 's'} to {out}")
    raise typer.Exit(SOME_REFUSED if refused else 0)
