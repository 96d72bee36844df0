"""The options that say how files are read, and what is printed of the reading."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

import typer

from midrib.choices import Foreground, Labels, MaskOrientation, Masks, Splits
from midrib.cli.console import console

_MOST_NAMED = 3

Tone = Annotated[
    Foreground | None,
    typer.Option(case_sensitive=False, help="The object's tone.  [default: not the border's]"),
]
MaskKind = Annotated[
    Masks | None,
    typer.Option(case_sensitive=False, help="binary: one shape. labels: a target for each value."),
]
Values = Annotated[str, typer.Option(help="A label map's values to keep, such as 2,3.")]
Variable = Annotated[str, typer.Option(help="The array or field to read, where there are several.")]
Pictures = Annotated[
    str, typer.Option(metavar="PATTERN", help="Such as {split}/{label}/{name}_*.tif.")
]
Annotations = Annotated[
    str, typer.Option(metavar="PATTERN", help="Such as {split}/manual/{name}.gif.")
]
Crowds = Annotated[bool, typer.Option("--crowds", help="Keep COCO's crowds.")]
Categories = Annotated[str, typer.Option(help="COCO's to keep, such as cat,dog.")]
MinArea = Annotated[int, typer.Option(min=0, help="Of a COCO object, in pixels.")]
LabelSource = Annotated[
    Labels | None,
    typer.Option(
        case_sensitive=False,
        help="folders: a folder that divides the items into classes gives its name as their "
        "label. none: no folder does.  [default: folders]",
    ),
]
SplitSource = Annotated[
    Splits | None,
    typer.Option(
        case_sensitive=False,
        help="names: a folder or an annotation file with a name such as train gives the split. "
        "none: no item gets one.  [default: names]",
    ),
]
Orientation = Annotated[
    MaskOrientation | None,
    typer.Option(
        case_sensitive=False,
        help="For a photograph that its EXIF tag turns: whether its annotation fits it upright, "
        "or as it is stored.",
    ),
]
ZipEncoding = Annotated[str, typer.Option(help="Of the names in an archive.")]


def print_notes(notes: Iterable[tuple[str, str]]) -> None:
    """What is said of many files takes one line."""
    by_text = defaultdict(list)
    for file, note in sorted(notes):
        by_text[note].append(file)
    for note, files in by_text.items():
        if len(files) > _MOST_NAMED:
            files = [f"{files[0]} and {len(files) - 1:,} more"]
        for file in files:
            console.print(f"{file}: {note}")
