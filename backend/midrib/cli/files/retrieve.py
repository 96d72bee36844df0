"""`midrib retrieve` and `midrib match` compare shapes by their skeletons."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from midrib.choices import Matcher, Retriever
from midrib.cli.console import core_count, print_table, stop, with_progress
from midrib.cli.options import (
    AsJson,
    GtFolderArgument,
    Threads,
    check_parent_exists,
    picture_option,
)
from midrib.errors import InputError

if TYPE_CHECKING:
    from midrib.evaluation.retrieval.descriptors import SkeletonDescriptor
    from midrib.formats.gt.graph import TargetTruth
    from midrib.formats.gt.reader import GtItem
    from midrib.skeleton.arrays import Floats

_CO_TRANSDUCTION_PARTNER: dict[Matcher, Matcher] = {"ps": "ho", "ho": "ps", "sc": "ps", "dc": "ho"}
_FUSED_MATCHERS: list[Matcher] = ["ho", "dc"]
_RANKS = ("1st", "2nd", "3rd", *(f"{rank}th" for rank in range(4, 11)))


def retrieve(
    folder: GtFolderArgument,
    method: Annotated[
        Retriever,
        typer.Option(
            case_sensitive=False,
            help="ps: path similarity. sc: skeleton context. ho: high-order matching. "
            "dc: disc context. midrib: ho and dc combined, which scores best.",
        ),
    ] = "ps",
    context: Annotated[
        Literal["mg", "ct"] | None,
        typer.Option(
            case_sensitive=False,
            help="Improve the ranking, in place of midrib's diffusion. "
            "mg: by the mutual kNN graph. ct: by co-transduction.",
        ),
    ] = None,
    distances: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False,
            callback=check_parent_exists,
            help="An .npz file that keeps the distances for the next run.",
        ),
    ] = None,
    as_json: AsJson = False,
    threads: Threads = None,
) -> None:
    """Rank a GT folder's skeletons by similarity to each one, and score how well classes match."""
    from midrib.cli.gt_targets import for_each_target
    from midrib.evaluation.retrieval import ranking
    from midrib.evaluation.retrieval.descriptors import describe

    def read(item: "GtItem", target: "TargetTruth") -> tuple[str, "SkeletonDescriptor"]:
        return ranking.class_of(item.name, target.label), describe(target)

    threads = threads or core_count()
    described, status = for_each_target(folder, read, threads)
    classes = [shape_class for shape_class, _ in described.values()]
    if len(set(classes)) == len(classes):
        stop("No two skeletons have one class: a label, or a file's name less its final number.")
    if method == "midrib":
        wanted = _FUSED_MATCHERS
    else:
        wanted = [method, _CO_TRANSDUCTION_PARTNER[method]] if context == "ct" else [method]
    try:
        matrices = _matrices(
            {name: descriptor for name, (_, descriptor) in described.items()},
            wanted,
            distances,
            threads,
        )
    except (InputError, OSError) as error:
        stop(str(error))
    if context == "ct":
        results = ranking.by_co_transduction(matrices[0], matrices[1], threads)
    elif method == "midrib":
        fused = ranking.fused(matrices)
        results = (ranking.by_mutual_graph if context else ranking.by_diffusion)(fused)
    else:
        results = (ranking.by_mutual_graph if context else ranking.by_distance)(matrices[0])
    top, bulls_eye = ranking.top_counts(results, classes), ranking.bulls_eye(results, classes)
    if as_json:
        counts = {"shapes": len(classes), "classes": len(set(classes))}
        typer.echo(json.dumps({"top": top, "bulls_eye": bulls_eye} | counts))
    else:
        name = "+".join(filter(None, (method, context))).upper()
        row = [name, *map(str, (*top, sum(top))), f"{bulls_eye:.2f}"]
        print_table(["Method", *_RANKS, "Sum", "Bulls-eye"], [row])
    raise typer.Exit(status)


def _matrices(
    shapes: dict[str, "SkeletonDescriptor"], wanted: list[Matcher], path: Path | None, threads: int
) -> list["Floats"]:
    from midrib.evaluation.retrieval.distances import distance_matrices
    from midrib.formats.stored.distances import read_distances, write_distances

    digest = hashlib.sha256()
    for name, shape in shapes.items():
        digest.update(name.encode() + shape.ends.tobytes() + shape.lengths.tobytes())
    known = read_distances(path, digest.hexdigest()) if path and path.exists() else {}
    if missing := set(wanted) - known.keys():
        known |= distance_matrices(list(shapes.values()), missing, threads, with_progress)
        if path:
            write_distances(path, digest.hexdigest(), list(shapes), known)
    return [known[name] for name in wanted]


def match(
    folder: GtFolderArgument,
    first: Annotated[str, typer.Argument(help="An item's name, or NAME#TARGET.")],
    second: str,
    out: Annotated[Path, picture_option("The picture to write.")],
    method: Annotated[Literal["ps", "ho", "midrib"], typer.Option(case_sensitive=False)] = "ps",
) -> None:
    """Draw two shapes of a GT folder with the endpoints that match."""
    from midrib.cli.gt_targets import open_gt_with_warnings
    from midrib.evaluation.plots import draw_match
    from midrib.evaluation.retrieval.descriptors import describe
    from midrib.evaluation.retrieval.distances import match_discs, match_ends

    try:
        with open_gt_with_warnings(folder) as gt:
            targets = [gt.find_target(name) for name in (first, second)]
        first_shape, second_shape = map(describe, targets)
        distance, pairs = match_ends(first_shape, second_shape, with_triples=method != "ps")
        draw_match((first, second), targets, (first_shape.ends, second_shape.ends), pairs).savefig(
            out
        )
    except (InputError, OSError) as error:
        stop(f"{folder}: {error}")
    distances = f"{distance:.4f}"
    if method == "midrib":  # the two can be fused only on the scale of a whole folder
        distances += f" by HO and {match_discs(first_shape, second_shape):.4f} by DC"
    typer.echo(f"{len(pairs)} pairs match, at a distance of {distances}. Wrote {out}")
