"""`python -m midrib.demo FOLDER` writes the drawn shapes that the tutorial imports."""

from pathlib import Path
from typing import Annotated

import typer

from midrib.demo.shapes import demo_shapes
from midrib.formats.files.pictures import encode_mask

_TUTORIAL_SHAPES = ("cat", "fish", "hand", "maple leaf", "star", "swallow")


def write_shapes(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Write six drawn silhouettes as PNG files, to try an import with."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(f"Cannot make {folder}: {error.strerror}.") from None
    if any(folder.iterdir()):
        raise typer.BadParameter(f"{folder} already has files in it. Name a new folder.")
    shapes = demo_shapes()
    for name in _TUTORIAL_SHAPES:
        (folder / f"{name}.png").write_bytes(encode_mask(shapes[name]))
    typer.echo(f"Wrote {len(_TUTORIAL_SHAPES)} shapes to {folder.resolve()}")


if __name__ == "__main__":
    typer.run(write_shapes)
