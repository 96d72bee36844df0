"""`midrib evaluate` scores predicted skeletons against GT."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.choices import Grouping, Metric, Split
from midrib.cli.console import (
    console,
    core_count,
    format_score,
    print_refusals,
    print_table,
    stop,
    with_progress,
)
from midrib.cli.import_options import VariableOption
from midrib.cli.options import AsJson, Threads, check_parent_exists, picture_option
from midrib.errors import InputError

if TYPE_CHECKING:
    from midrib.evaluation.detection.results import Breakdown, Scores
    from midrib.evaluation.detection.scoring import ScoringProtocol
    from midrib.formats.gt.output_folder import OutputFolder
    from midrib.formats.predictions.pairing import PairedMaps
    from midrib.formats.predictions.skeleton_maps import MapPair

_FIELDS = {"f1": ("f1", "precision", "recall", "threshold"), "aep": ("aep", "aep_reverse")}
_HEADINGS = {"f1": ("F1", "Precision", "Recall", "Threshold"), "aep": ("AEP", "Reverse AEP")}


def evaluate(
    predictions: Annotated[
        Path, typer.Argument(exists=True, help="A folder, a zip or a GT folder.")
    ],
    truth: Annotated[Path, typer.Argument(exists=True, help="The truth, in any of those forms.")],
    metric: Annotated[
        Metric,
        typer.Option(
            case_sensitive=False,
            help="f1: how well the pixels match. aep: their mean distance from the truth.",
        ),
    ] = "f1",
    split: Annotated[
        Split | None, typer.Option(case_sensitive=False, help="Only the truth of this split.")
    ] = None,
    by: Annotated[
        Grouping | None,
        typer.Option(
            case_sensitive=False, help="Also score the targets of each label, or of each size."
        ),
    ] = None,
    thresholds: Annotated[
        int, typer.Option(min=1, max=1000, help="How many to try on a soft map.")
    ] = 50,
    tolerance: Annotated[
        float, typer.Option(min=0, max=0.1, help="For a match, as a share of the diagonal.")
    ] = 0.01,
    raw: Annotated[
        bool,
        typer.Option(
            "--raw",
            help="Score as BSDS500 does: no scaling or suppression, and isolated pixels count.",
        ),
    ] = False,
    graphs: Annotated[
        bool,
        typer.Option("--graphs", help="First make each map thin, connected and free of spurs."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(file_okay=False, help="Write those graphs as a GT folder.")
    ] = None,
    variable: VariableOption = "",
    as_json: AsJson = False,
    csv: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False, callback=check_parent_exists, help="Write each image's scores."
        ),
    ] = None,
    plot: Annotated[Path | None, picture_option("Draw the precision-recall curve.")] = None,
    overlays: Annotated[
        Path | None, typer.Option(file_okay=False, help="Draw the worst images into this folder.")
    ] = None,
    worst: Annotated[int, typer.Option(min=1, help="How many images --overlays draws.")] = 10,
    threads: Threads = None,
) -> None:
    """Score predicted skeletons, as pictures or arrays, against the truth of the same names."""
    from midrib.evaluation.detection import breakdown, reports
    from midrib.evaluation.detection.scoring import ScoringProtocol, score_images, summarize
    from midrib.formats.files.file_listing import FileListing
    from midrib.formats.gt.folder import MANIFEST, FolderContents
    from midrib.formats.gt.output_folder import OutputFolder
    from midrib.formats.predictions.pairing import pair_maps

    if plot and metric != "f1":
        stop("--plot draws the curve of F1, so it needs --metric f1.")
    if out and not graphs:
        stop("--out is for the skeletons that --graphs makes, so it needs that.")
    gt = truth.resolve().parent
    if (gt / MANIFEST).is_file() and (gt / "ignore").is_dir():
        console.print(f"To leave its ignore regions out, give the whole GT folder as truth: {gt}")
    protocol = ScoringProtocol(thresholds, tolerance, raw)
    with FileListing() as predicted, FileListing() as true:
        try:
            given = (
                predicted.add_path(predictions).require_entries(),
                true.add_path(truth).require_entries(),
            )
            pairs = (pairing := pair_maps(*given, split, variable)).pairs
            if by:
                breakdown.check_groupable(pairs, by)
            if graphs:
                destination = (
                    OutputFolder(out, predictions, "detected", FolderContents()) if out else None
                )
                pairs = _as_graphs(pairing, protocol, threads or core_count(), destination)
            scoring = score_images(pairs, [metric], protocol, threads or core_count())
            images = list(with_progress(scoring, "Scoring", len(pairs)))
            scores = summarize(images, protocol, pairing)
            groups = None
            if by:
                level, cores = scores.threshold or 0.5, threads or core_count()
                grouping = breakdown.group_images(pairs, by, metric, protocol, level, cores)
                grouped = with_progress(grouping, f"Scoring by {by}", len(pairs))
                groups = breakdown.summarize_groups(grouped, by, metric)
            _print(scores, groups, metric, as_json=as_json)
            if csv:
                csv.write_text(reports.as_csv(images, metric, protocol, scores), "utf-8")
            if plot and scores.curve:
                reports.save_curve(scores, plot)
            if overlays:
                reports.save_worst(pairs, images, protocol, scores, worst, overlays)
        except (InputError, OSError) as error:
            stop(str(error))
    refusals = [(refused.file, refused.reason) for refused in scores.refused]
    raise typer.Exit(print_refusals([*refusals, *predicted.refusals, *true.refusals]))


def _as_graphs(
    pairing: "PairedMaps",
    protocol: "ScoringProtocol",
    threads: int,
    destination: "OutputFolder | None",
) -> list["MapPair"]:
    """Turn each map into a graph, cutting all of them at the threshold that scores best."""
    from midrib.evaluation.detection.detected_items import as_graphs, is_one_component
    from midrib.evaluation.detection.scoring import score_images, summarize

    count = len(pairing.pairs)
    maps = with_progress(
        score_images(pairing.pairs, ["f1"], protocol, threads), "Scoring maps", count
    )
    scores = summarize(list(maps), protocol, pairing)
    level = scores.threshold or 0.5
    made = list(
        with_progress(as_graphs(pairing.pairs, protocol, level, threads), "Connecting", count)
    )
    items = [item for _, item in made if item]
    whole = sum(map(is_one_component, items))
    console.print(
        f"The maps score F1 {scores.f1 or 0:.4f} at threshold {level:.2f}. "
        f"Of their {len(items)} graphs, {whole} are one component."
    )
    if destination:
        for note in destination.write(items, {"threshold": round(level, 4)}):
            console.print(note)
    return [pair for pair, _ in made]


def _print(scores: "Scores", groups: "Breakdown | None", metric: Metric, *, as_json: bool) -> None:
    outcome = "it counts as all missed" if metric == "f1" else "it counts as the picture's diagonal"
    for state, names in (("missing", scores.missing), ("empty", scores.empty)):
        for name in names:
            console.print(f"The prediction for {name} is {state}, so {outcome}.")
    for path in scores.unmatched:
        console.print(f"There is no truth for {path}, so it is not scored.")
    for note in scores.notes:
        console.print(note)
    if as_json:
        others = {*_FIELDS["aep"]} if metric == "f1" else {*_FIELDS["f1"], "curve"}
        document = scores.model_dump(exclude=others)
        document |= groups.model_dump(exclude_none=True) if groups else {}
        typer.echo(json.dumps(document, separators=(",", ":"), ensure_ascii=False))
    else:
        figures = [format_score(getattr(scores, name)) for name in _FIELDS[metric]]
        print_table(["Images", *_HEADINGS[metric]], [[str(scores.images), *figures]])
        if groups:
            _print_groups(groups, metric)


def _print_groups(groups: "Breakdown", metric: Metric) -> None:
    # All groups share the one threshold, so it has no column here.
    fields, headings = _FIELDS[metric][:3], _HEADINGS[metric][:3]
    rows = (
        [name or "(none)", f"{group.targets:,}", *(format_score(getattr(group, f)) for f in fields)]
        for name, group in groups.groups.items()
    )
    typer.echo()
    print_table([groups.by.title(), "Targets", *headings], rows)
    typer.echo(f"Wrong pixels on the background, which are in no row: {groups.background_pixels:,}")
