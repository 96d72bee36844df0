"""A GT folder as a PyTorch dataset."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from midrib.errors import InputError
from midrib.formats.folder import read_manifest
from midrib.formats.pictures import open_picture

try:
    import torch
    from torch.utils.data import Dataset
except ModuleNotFoundError:  # `from midrib import *` must work without it
    torch, Dataset = None, object  # type: ignore[assignment,misc,unused-ignore]


class SkeletonDataset(Dataset):  # type: ignore[misc,type-arg,unused-ignore]
    """Pairs of float tensors from 0 to 1: an image, 3 x H x W, and its skeleton, 1 x H x W.

    The image is the folder's `image` part, or else the shape. The skeleton is the dilated one if
    the folder has those. An item with no split counts as `train`. `transform` takes both tensors
    and returns whatever a sample should be. `names` lists the items in order.
    """

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        split: str | None = None,
        transform: Callable[[Any, Any], Any] | None = None,
    ) -> None:
        if torch is None:
            raise ModuleNotFoundError("SkeletonDataset needs PyTorch: pip install torch")
        if split not in (None, "train", "val", "test"):
            raise InputError(f"Expected the split train, val or test, got {split!r}.")
        self._folder, self._transform = Path(folder), transform
        self._manifest = manifest = read_manifest((self._folder / "manifest.json").read_bytes())
        self._stems = manifest.stems
        self.names = [n for n in self._stems if split in (None, manifest.splits.get(n, "train"))]

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> Any:
        name, listed = self._stems[self.names[index]], self._manifest.files
        choices = (f"image/{name}.jpg", f"image/{name}.png", f"shape/{name}.png")
        image = self._tensor(next(path for path in choices if path in listed), "RGB")
        skeleton = self._tensor(
            f"{'dilated' if self._manifest.dilate else 'skeleton'}/{name}.png", "L"
        )
        return self._transform(image, skeleton) if self._transform else (image, skeleton)

    def _tensor(self, path: str, mode: str) -> Any:
        picture = open_picture((self._folder / path).read_bytes()).convert(mode)
        pixels = np.atleast_3d(np.asarray(picture))
        return torch.from_numpy(np.moveaxis(pixels, 2, 0).astype(np.float32, order="C") / 255)
