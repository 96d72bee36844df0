"""`midrib segment`, which finds the objects or the strands in photographs."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import track

from midrib.cli.console import SOME_REFUSED, console, exit_with_summary, stop
from midrib.cli.models.options import model_settings
from midrib.errors import InputError, ModelError
from midrib.ridges.options import DEFAULT_SENSITIVITY, MAX_SENSITIVITY, Polarity

if TYPE_CHECKING:
    from PIL import Image

    from midrib.formats.files.file_listing import FileListing
    from midrib.formats.predictions.coco_instances import SegmentedPhotograph

_RIDGES = "ridges"


def segment(
    images: Annotated[Path, typer.Argument(exists=True, help="A photograph, a folder or a zip.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The COCO instances file to write.")],
    model: Annotated[
        str | None,
        typer.Option(
            help="`ridges` for thin strands, a trained model's folder or zip, a Hugging Face "
            "detector, maskrcnn_resnet50_fpn, or a .pth file of Mask R-CNN.  "
            "[default: MIDRIB_PROPOSAL_MODEL]"
        ),
    ] = None,
    sensitivity: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_SENSITIVITY,
            help=f"With `ridges`: higher finds fainter strands.  [default: {DEFAULT_SENSITIVITY}]",
        ),
    ] = None,
    polarity: Annotated[
        Polarity | None,
        typer.Option(help="With `ridges`: how the strands look.  [default: found in each picture]"),
    ] = None,
    zip_encoding: Annotated[
        str, typer.Option(help="The encoding of the names in an archive.")
    ] = "utf-8",
) -> None:
    """Find the objects in photographs, and write their masks with labels and scores."""
    from midrib.formats.files.file_listing import FileListing
    from midrib.formats.files.names import check_name_encoding
    from midrib.formats.predictions.coco_instances import check_replaceable, coco_instances

    if model != _RIDGES and (sensitivity or polarity):
        stop("--sensitivity and --polarity go with --model ridges.")
    model = model or model_settings().proposal_model
    try:
        check_name_encoding(zip_encoding)
        check_replaceable(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        with FileListing(zip_encoding) as listing:
            listing.add_path(images)
            listing.entries = [e for e in listing.entries if not e.path.lower().endswith(".json")]
            if not (listing.entries or listing.refusals):
                raise InputError(f"{images} holds no photographs.")
            if model == _RIDGES:
                found = _filtered(listing, sensitivity or DEFAULT_SENSITIVITY, polarity)
            else:
                found = _segmented(listing, model, model_settings().sam_model)
            document = coco_instances(found, model)
        out.write_text(json.dumps(document, ensure_ascii=False), "utf-8")
    except (InputError, OSError) as error:
        stop(str(error))
    except ModelError as error:
        stop(str(error), SOME_REFUSED)
    exit_with_summary(len(document["annotations"]), "object", listing.refusals, out)


def _filtered(
    listing: "FileListing", sensitivity: int, polarity: Polarity | None
) -> Iterator["SegmentedPhotograph"]:
    import numpy as np

    from midrib.formats.files.rle import Rle
    from midrib.formats.predictions.coco_instances import SegmentedPhotograph
    from midrib.formats.stored.outlines import Proposal
    from midrib.ridges.ridge_map import find_ridges

    for path, photograph in _photographs(listing):
        ridges, proposals = find_ridges(np.asarray(photograph), polarity), []
        if (shape := ridges.proposed(sensitivity)).any():
            score = round(float(ridges.strength[shape].mean()) / 255, 3)
            proposals.append(Proposal(label="strands", score=score, shape=Rle.of(shape)))
        else:
            console.print(f"No strand was found in {path}.", markup=False)
        yield SegmentedPhotograph(path, photograph.size, proposals)


def _segmented(listing: "FileListing", model: str, sam: str) -> Iterator["SegmentedPhotograph"]:
    from midrib.formats.files.file_listing import Refusal
    from midrib.formats.predictions.coco_instances import SegmentedPhotograph
    from midrib.models.segmentation import model_cache, runtime

    console.print(f"{runtime.ANNOUNCEMENT} Loading {model}.")
    proposer, photographs = model_cache.proposer(model, sam), _photographs(listing)

    def segmented(batch: list[tuple[str, "Image.Image"]]) -> list[SegmentedPhotograph]:
        try:
            found = proposer.propose([photograph for _, photograph in batch])
            pairs = zip(batch, found, strict=True)
            return [
                SegmentedPhotograph(path, photograph.size, proposals)
                for (path, photograph), proposals in pairs
            ]
        except ModelError as error:
            if len(batch) == 1:
                listing.refusals.append(Refusal(batch[0][0], str(error)))
                return []
        # Retry outside the `except` block, where the error no longer holds the batch's memory.
        return [result for alone in batch for result in segmented([alone])]

    while batch := list(islice(photographs, runtime.BATCH)):
        yield from segmented(batch)


def _photographs(listing: "FileListing") -> Iterator[tuple[str, "Image.Image"]]:
    from midrib.formats.files.file_listing import Refusal
    from midrib.formats.files.names import item_name
    from midrib.formats.importing.stack_reading import read_photograph

    quiet = not console.is_terminal
    for entry in track(listing.entries, "Segmenting", console=console, disable=quiet):
        try:
            item_name(entry.path)
            yield entry.path, read_photograph(entry.read())
        except InputError as error:
            listing.refusals.append(Refusal(entry.path, str(error)))
