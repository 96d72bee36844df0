"""The messages, progress bars and tables that the commands share."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table

if TYPE_CHECKING:
    from pydantic import ValidationError

# File names are printed, so nothing in them may be read as markup.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

SOME_REFUSED, WRONG_USAGE = 1, 2

_Step = TypeVar("_Step")


def stop(message: str, status: int = WRONG_USAGE) -> NoReturn:
    console.print(f"Error: {message}")
    raise typer.Exit(status)


def stop_at_settings(error: "ValidationError") -> NoReturn:
    stop("; ".join(f"MIDRIB_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()))


def exit_with_summary(
    written: int, noun: str, refusals: Iterable[tuple[str, str]], out: Path
) -> NoReturn:
    status = print_refusals(refusals)
    typer.echo(f"Wrote {written} {noun}{'' if written == 1 else 's'} to {out}")
    raise typer.Exit(status)


def with_progress(values: Iterable[_Step], description: str, total: int) -> Iterable[_Step]:
    return track(
        values, description, total, console=console, transient=True, disable=not console.is_terminal
    )


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print to standard output. All columns but the first hold numbers."""
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left")
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False, width=200).print(table)


def format_score(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


def print_refusals(refusals: Iterable[tuple[str, str]]) -> int:
    """Print each refused file with its reason, and return the exit status."""
    refused = sorted(refusals)
    for file, reason in refused:
        console.print(f"Refused {file}: {reason}")
    return SOME_REFUSED if refused else 0


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
