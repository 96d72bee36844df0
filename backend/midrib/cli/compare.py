"""`midrib compare`."""

import json
from statistics import fmean

import typer

from midrib.cli.console import name_refusals, print_table, stop
from midrib.cli.options import AsJson, GtFolder, Threads
from midrib.errors import InputError

_NAMES = {"autoske": "AutoSke", "dce": "DCE", "bpr": "BPR", "gt": "GT"}
_COLUMNS = {"RE": 4, "SS": 3, "Endpoints": 1, "AEP": 2, "Reverse AEP": 2}  # with their decimals


def compare(folder: GtFolder, as_json: AsJson = False, threads: Threads = None) -> None:
    """Show each automatic method beside a GT: their mean RE and SS, and its AEP."""
    from midrib.cli.targets import for_each_target
    from midrib.evaluation.comparison import Measures, compare_methods
    from midrib.formats.gt_reading import gt_items
    from midrib.formats.sources import Listing

    with Listing() as listing:
        try:
            items = gt_items(listing.add_path(folder).required())
        except (InputError, OSError) as error:
            stop(f"{folder}: {error}")
        found = for_each_target(
            items, lambda _, own: compare_methods(own), listing.refusals, threads
        )
    status = name_refusals(listing.refusals)
    if not found:
        stop(f"{folder} has no target to compare with.")
    means = {
        method: Measures(*map(fmean, zip(*(own[method] for own in found.values()), strict=True)))
        for method in _NAMES
    }
    if as_json:
        typer.echo(json.dumps({"targets": len(found)} | {k: v._asdict() for k, v in means.items()}))
    else:
        rows = (
            [_NAMES[method], *map("{:.{}f}".format, own, _COLUMNS.values())]
            for method, own in means.items()
        )
        print_table(["Method", *_COLUMNS], rows)
    raise typer.Exit(status)
