"""`midrib import --as` sends proposals or replacements for a dataset's items, and reports."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import typer

from midrib.cli.console import print_refusals, print_table
from midrib.cli.import_options import print_notes

if TYPE_CHECKING:
    from midrib.client import Client

_VOTES = ("votes_kept", "votes_moved", "votes_lost")
_OTHER_COSTS = {
    "votes_returned": "earlier votes that count again",
    "decisions_reopened": "decisions reopened",
    "reviews_ended": "reviews ended",
    "gold_ended": "gold marks ended",
    "picks_lost": "picks lost",
    "outlines_ended": "outline tasks ended",
    "targets_added": "targets added",
    "targets_removed": "targets removed",
}


class Outcome(NamedTuple):
    document: dict[str, Any]  # as the server gave it
    notes: list[tuple[str, str]]
    refusals: list[tuple[str, str]]
    summary: str


def attach(
    server: "Client", dataset_id: int, paths: list[Path], options: dict[str, Any]
) -> Outcome:
    report = server.upload(dataset_id, *paths, **options)
    summary = (
        f"{'Replaced' if report['cost'] else 'Gave proposals to'} {report['imported']:,}, "
        f"unchanged {report['unchanged']:,}, refused {len(report['rejected']):,}."
    )
    notes = [(each["file"], each["note"]) for each in report["notes"]]
    refusals = [(each["file"], each["reason"]) for each in report["rejected"]]
    return Outcome(report, notes, refusals, summary)


def try_attaching(
    server: "Client", dataset_id: int, paths: list[Path], options: dict[str, Any]
) -> Outcome:
    """Only the server knows the items and their votes, so this is a preview that is discarded."""
    preview = server.preview_upload(dataset_id, *paths, **options)
    server.discard_upload(preview.pop("id"))
    del preview["sheet"]
    summary = (
        f"Would {'replace' if preview['cost'] else 'give proposals to'} {preview['items']:,}, "
        f"leave {preview['unchanged']:,} unchanged, and refuse {preview['refused']:,}."
    )
    if preview["accepted"]:
        summary += f" Items that reach the score to accept: {preview['accepted']:,}."
    return Outcome(preview, _by_file(preview["notes"]), _by_file(preview["refusals"]), summary)


def print_outcome(outcome: Outcome, *, as_json: bool) -> NoReturn:
    print_notes(outcome.notes)
    status = print_refusals(outcome.refusals)
    if as_json:
        typer.echo(json.dumps(outcome.document))
        raise typer.Exit(status)
    rows = [
        [each["name"], *(f"{change[name]:,}" for name in _VOTES), reopens]
        for each in outcome.document.get("replacements", [])
        for change in [each["change"]]
        for reopens in ["yes" if change["decisions_reopened"] else "no"]
    ]
    if rows:
        print_table(["Item", "Votes kept", "Moved", "Lost", "Reopens"], rows)
    typer.echo(outcome.summary)
    if cost := outcome.document["cost"]:
        counts = [f"{words}: {cost[name]:,}" for name, words in _OTHER_COSTS.items() if cost[name]]
        votes = "Votes kept: {:,}, moved: {:,}, lost: {:,}".format(*(cost[name] for name in _VOTES))
        typer.echo(", ".join([votes, *counts]) + ".")
    raise typer.Exit(status)


def _by_file(findings: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """A preview names only the first files to which a message applies."""
    pairs = []
    for finding in findings:
        more = finding["count"] - len(finding["files"])
        files = finding["files"] + ([f"{more:,} more files"] if more else [])
        pairs += [(file, finding["text"]) for file in files]
    return pairs
