"""The public photographs of thin structures, with the masks that their authors published."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.io import loadmat

from midrib.formats.files.pictures import open_photograph
from midrib.formats.importing.pixels.masks import read_shape
from midrib.skeleton.arrays import Bytes, Mask

SETS = "drive", "cracks", "roots"


class ThinPicture(NamedTuple):
    name: str
    path: Path  # of the photograph
    picture: Bytes  # H x W x 3
    mask: Mask
    second: Mask | None = None  # by a second observer, which DRIVE's test pictures have


def read_set(folder: Path, name: str) -> list[ThinPicture]:
    """`folder` holds `drive`, `cracks` and `roots`. The pictures come in order of name."""
    pattern, read = {
        "drive": ("drive/*/1st_manual/*.gif", _retina),
        "cracks": ("cracks/groundTruth/*.mat", _road),
        "roots": ("roots/valannot/*.png", _plant),
    }[name]
    return [read(path) for path in sorted(folder.glob(pattern), key=lambda path: path.name)]


def _retina(path: Path) -> ThinPicture:
    split, number = path.parents[1], path.name.partition("_")[0]
    second = split / f"2nd_manual/{number}_manual2.gif"
    return _with_photograph(
        split / f"images/{number}_{split.name}.tif",
        read_shape(path.read_bytes()),
        read_shape(second.read_bytes()) if second.exists() else None,
    )


def _road(path: Path) -> ThinPicture:
    regions = loadmat(path, simplify_cells=True)["groundTruth"]["Segmentation"]
    return _with_photograph(path.parents[1] / f"image/{path.stem}.jpg", regions == 2)


def _plant(path: Path) -> ThinPicture:
    parts = np.asarray(Image.open(path).convert("RGB"))
    return _with_photograph(path.parents[1] / f"val/{path.stem}.jpg", parts.max(axis=2) > 0)


def _with_photograph(path: Path, mask: Mask, second: Mask | None = None) -> ThinPicture:
    return ThinPicture(
        path.stem, path, np.asarray(open_photograph(path.read_bytes())), mask, second
    )
