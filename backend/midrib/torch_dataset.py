"""A GT folder as a PyTorch dataset."""

import os
import warnings
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import open_picture
from midrib.formats.gt.folder import DILATED, MANIFEST, SKELETON
from midrib.formats.gt.reader import GtFolder, GtItem, open_gt, read_ignore

try:
    import torch
    from torch.utils.data import Dataset
except ModuleNotFoundError:  # `from midrib import *` must work without it
    torch, Dataset = None, object  # type: ignore[assignment,misc,unused-ignore]


class SkeletonDataset(Dataset):  # type: ignore[misc,type-arg,unused-ignore]
    """Pairs of float tensors from 0 to 1: an image, 3 x H x W, and its skeleton, 1 x H x W.

    `folder` is a GT folder or its zip. The image is its `image` part, or else the shape. The
    skeleton is the dilated one if the folder has those. The splits are those of `measures.csv`.
    If no item has one, all are `train`; otherwise an item without one is in no split.
    With `with_ignore`, a third tensor, 1 x H x W, is 1 on the objects that have no GT. Leave those
    pixels out of the loss. `transform` takes the tensors and returns whatever a sample should be.
    `names` lists the items in order.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        split: str | None = None,
        transform: Callable[..., Any] | None = None,
        with_ignore: bool = False,
    ) -> None:
        if torch is None:
            raise ModuleNotFoundError("SkeletonDataset needs PyTorch: pip install torch")
        if split not in (None, "train", "val", "test"):
            raise InputError(f"Expected the split train, val or test, got {split!r}.")
        self._path, self._transform = Path(folder).resolve(strict=True), transform
        self._with_ignore = with_ignore
        self._is_archive = not (self._path / MANIFEST).is_file()
        gt = self._open()
        for warning in gt.split_warnings if split else gt.warnings:
            warnings.warn(f"{folder}: {warning}", stacklevel=2)
        self._skeletons = DILATED if gt.manifest.dilate else SKELETON
        self._has_images = "image" in gt.manifest.include
        # In the order of the manifest, which is that of `measures.csv` and the lists.
        positions = {name: position for position, name in enumerate(gt.manifest.stems)}
        chosen = (item.name for item in gt.items if split in (None, item.split))
        self.names = sorted(chosen, key=lambda name: positions.get(name, len(positions)))

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> Any:
        # A loader's workers cannot share one open archive, as each read moves its position.
        if self._is_archive and self._process != os.getpid():
            self._open()
        item = self._items[self.names[index]]
        image = _tensor(item, item.image if self._has_images else item.shape, "RGB")
        skeleton = _tensor(item, item.file(self._skeletons), "L")
        sample = (
            (image, skeleton, _ignored(item, skeleton)) if self._with_ignore else (image, skeleton)
        )
        return self._transform(*sample) if self._transform else sample

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | ({"_items": {}, "_process": 0} if self._is_archive else {})

    def _open(self) -> GtFolder:
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        gt = stack.enter_context(open_gt(self._path))
        self._items, self._process = {item.name: item for item in gt.items}, os.getpid()
        return gt


def _ignored(item: GtItem, like: Any) -> Any:
    if item.ignore is None:
        return torch.zeros_like(like)
    return torch.from_numpy(read_ignore(item.ignore, tuple(like.shape[1:]))[None]).float()


def _tensor(item: GtItem, file: FileEntry | None, mode: str) -> Any:
    if file is None:
        raise InputError(f"The picture or the skeleton of {item.name} is missing.")
    pixels = np.atleast_3d(np.asarray(open_picture(file.read()).convert(mode)))
    return torch.from_numpy(np.moveaxis(pixels, 2, 0).astype(np.float32, order="C") / 255)
