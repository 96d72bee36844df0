"""`midrib compare`."""

import json
from statistics import fmean

import typer

from midrib.cli.console import print_table, stop
from midrib.cli.options import AsJson, GtFolderArgument, Threads

_COLUMNS = {"RE": 4, "SS": 3, "Endpoints": 1, "AEP": 2, "Reverse AEP": 2}  # with their decimals


def compare(folder: GtFolderArgument, as_json: AsJson = False, threads: Threads = None) -> None:
    """Show each automatic method beside a GT: their mean RE and SS, and its AEP."""
    from midrib.cli.gt_targets import for_each_target
    from midrib.evaluation.agreement.comparison import MethodMeasures, compare_methods
    from midrib.skeleton.pruning.methods import METHODS

    found, status = for_each_target(folder, lambda _, target: compare_methods(target), threads)
    if not found:
        stop(f"{folder} has no target to compare with.")
    titles = {name: method.title for name, method in METHODS.items()} | {"gt": "GT"}
    means = {
        method: MethodMeasures(
            *map(fmean, zip(*(by_method[method] for by_method in found.values()), strict=True))
        )
        for method in titles
    }
    if as_json:
        typer.echo(json.dumps({"targets": len(found)} | {k: v._asdict() for k, v in means.items()}))
    else:
        rows = (
            [titles[method], *map("{:.{}f}".format, measures, _COLUMNS.values())]
            for method, measures in means.items()
        )
        print_table(["Method", *_COLUMNS], rows)
    raise typer.Exit(status)
