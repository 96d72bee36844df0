"""The options that say how files are read, and the printing of an import's notes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

import typer

from midrib.choices import (
    Foreground,
    LabelOrigin,
    MaskMode,
    MaskOrientation,
    SplitOrigin,
    TracingUnit,
)
from midrib.cli.console import console

_MAX_NAMED = 3

ForegroundOption = Annotated[
    Foreground | None,
    typer.Option(
        case_sensitive=False,
        help="Whether the object is light or dark.  [default: the opposite of the border]",
    ),
]
MasksOption = Annotated[
    MaskMode | None,
    typer.Option(
        case_sensitive=False,
        help="binary: one shape. labels: a target for each value. "
        "all: one shape, with its faint and transparent strokes.",
    ),
]
StrandsCrossOption = Annotated[
    bool | None,
    typer.Option(
        "--crossings/--no-crossings",
        help="Whether strands can pass over each other. Cracks and cell walls cannot.  "
        "[default: they can]",
    ),
]
ValuesOption = Annotated[str, typer.Option(help="A label map's values to keep, such as 2,3.")]
VariableOption = Annotated[
    str, typer.Option(help="The array or field to read, where there are several.")
]
ChannelOption = Annotated[
    int | None,
    typer.Option(
        min=1,
        help="The channel to read, counted from 1. Red is 1, green is 2 and blue is 3.  "
        "[default: all, blended]",
    ),
]
PicturesOption = Annotated[
    str,
    typer.Option(
        metavar="PATTERN", help="The pictures' paths, such as {split}/{label}/{name}_*.tif."
    ),
]
AnnotationsOption = Annotated[
    str,
    typer.Option(
        metavar="PATTERN", help="The annotations' paths, such as {split}/manual/{name}.gif."
    ),
]
CrowdsOption = Annotated[bool, typer.Option("--crowds", help="Keep COCO's crowds.")]
CategoriesOption = Annotated[
    str, typer.Option(help="The COCO categories to keep, such as cat,dog.")
]
MinAreaOption = Annotated[int, typer.Option(min=0, help="The smallest object to keep, in pixels.")]
LabelsOption = Annotated[
    LabelOrigin | None,
    typer.Option(
        case_sensitive=False,
        help="folders: a folder that divides the items into classes gives its name as their "
        "label. none: no folder does.  [default: folders]",
    ),
]
SplitsOption = Annotated[
    SplitOrigin | None,
    typer.Option(
        case_sensitive=False,
        help="names: a folder or an annotation file with a name such as train gives the split. "
        "none: no item gets one.  [default: names]",
    ),
]
MaskOrientationOption = Annotated[
    MaskOrientation | None,
    typer.Option(
        case_sensitive=False,
        help="For a photograph that its EXIF tag turns: whether its annotation fits it upright, "
        "or as it is stored.",
    ),
]
TracingUnitOption = Annotated[
    TracingUnit | None,
    typer.Option(
        case_sensitive=False,
        help="The unit of an SWC file that does not state a pixel's size: pixels or micrometres.",
    ),
]
UseDpiOption = Annotated[
    bool,
    typer.Option("--use-dpi", help="Take the pixel size from each picture's dpi, as for scans."),
]
IncludeOption = Annotated[str, typer.Option(help="Further parts, such as thumb,branches.")]
PixelSizeOption = Annotated[float | None, typer.Option(help="A pixel's width, in --unit.")]
UnitOption = Annotated[str | None, typer.Option(help="The unit of --pixel-size, such as mm.")]
PixelHeightOption = Annotated[
    float | None, typer.Option(help="A pixel's height, if it differs from --pixel-size.")
]
ZipEncodingOption = Annotated[str, typer.Option(help="The encoding of the names in an archive.")]


def small_targets_note(count: int) -> str:
    from midrib.formats.importing.targets import SMALL_AREA

    return (
        f"Objects under {SMALL_AREA} pixels, too small to have a skeleton worth a vote: {count:,}. "
        f"--min-area {SMALL_AREA} leaves them out, as ignore regions."
    )


def print_notes(notes: Iterable[tuple[str, str]]) -> None:
    """Print the notes. One that applies to many files takes a single line."""
    by_text = defaultdict(list)
    for file, note in sorted(notes):
        by_text[note].append(file)
    for note, files in by_text.items():
        if len(files) > _MAX_NAMED:
            files = [f"{files[0]} and {len(files) - 1:,} more"]
        for file in files:
            console.print(f"{file}: {note}")
