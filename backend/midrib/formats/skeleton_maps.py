"""Predicted and true skeletons as pictures or .mat files, paired by name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.folder import read_manifest
from midrib.formats.names import name_key
from midrib.formats.pictures import DEEP_GREY, opacity_mask, open_picture
from midrib.formats.reading.matlab import read_maps
from midrib.formats.sources import Entry
from midrib.skeleton.arrays import Mask

Detection = NDArray[Any]  # booleans, or floats if it is soft

_LOSSY = (".jpg", ".jpeg")
_SUFFIXES = (".png", ".mat", ".gif", ".bmp", ".tif", ".tiff", ".webp", *_LOSSY)


@dataclass(frozen=True)
class Pair:
    name: str
    predictions: list[Entry]  # more than one is a clash
    truths: list[Entry]

    def read_truths(self) -> list[Mask]:
        """Several, if several people drew it."""
        is_lossy = self.truths[0].path.lower().endswith(_LOSSY)
        maps = [own > own.max() / 2 if is_lossy else own for own in _read(self.truths)]
        return [_binary(own) if _has_two_tones(own) else own > 0 for own in maps]

    def read_detection(self, size: tuple[int, ...]) -> Detection:
        values, *others = _read(self.predictions)
        if others:
            raise InputError("It holds several maps, and a prediction is one.")
        if values.shape != size:
            own, true = (" x ".join(map(str, shape[::-1])) for shape in (values.shape, size))
            raise InputError(f"It is {own} pixels, and its truth is {true}.")
        if not np.isfinite(values).all() or values.min() < 0:
            raise InputError("It has values that are negative or not numbers. Save probabilities.")
        if _has_two_tones(values):
            return _binary(values)
        if np.median(values) > 0.9 * values.max():
            raise InputError("It is nearly all light. Save a soft map with a dark background.")
        return values


def pair_maps(
    predictions: Sequence[Entry], truths: Sequence[Entry], split: Split | None = None
) -> tuple[list[Pair], list[str]]:
    """A pair for each truth, and the paths of the predictions that have none."""
    true = _by_name(truths)
    if not true:
        raise InputError("The truth has no picture or .mat file.")
    predicted = _by_name(predictions)
    # A zip of a folder has that folder's name before every path.
    while not predicted.keys() & true.keys() and (inner := _without_top_folder(predicted)):
        predicted = inner
    while not predicted.keys() & true.keys() and (inner := _without_top_folder(true)):
        true = inner
    if not predicted.keys() & true.keys():
        example = next(iter(true.values()))[0]
        given = f" One is named {predictions[0].path}." if predictions else ""
        raise InputError(f"No prediction is named as a truth is, such as {example}.png.{given}")
    strays = [own[0].path for key, (_, own) in predicted.items() if key not in true]
    pairs = [Pair(name, predicted.get(key, ("", []))[1], own) for key, (name, own) in true.items()]
    if split:
        manifest = manifest_in(truths)
        splits = read_manifest(manifest.read()).splits if manifest else {}
        if not (pairs := [pair for pair in pairs if splits.get(pair.name) == split]):
            raise InputError(f"The truth is not a GT folder with items in the split {split}.")
    return sorted(pairs, key=lambda pair: pair.name), strays


def manifest_in(entries: Sequence[Entry]) -> Entry | None:
    """Of the one GT folder that the entries are, or that they hold."""
    manifests = [own for own in entries if PurePosixPath(own.path).name == "manifest.json"]
    if len(manifests) != 1:
        return None
    graphs = manifests[0].path.replace("manifest.json", "graph/")
    return manifests[0] if any(own.path.startswith(graphs) for own in entries) else None


_Named = dict[str, tuple[str, list[Entry]]]  # by the name's key


def _by_name(entries: Sequence[Entry]) -> _Named:
    manifest, found = manifest_in(entries), defaultdict(list)
    folder = manifest.path.replace("manifest.json", "skeleton/") if manifest else ""
    for entry in entries:
        if entry.path.startswith(folder) and entry.path.lower().endswith(_SUFFIXES):
            name = entry.path.removeprefix(folder).rpartition(".")[0]
            found[name_key(name)].append((name, entry))
    return {key: (own[0][0], [entry for _, entry in own]) for key, own in found.items()}


def _without_top_folder(named: _Named) -> _Named:
    if len({key.partition("/")[0] for key in named}) != 1 or not all("/" in key for key in named):
        return {}
    return {k.partition("/")[2]: (name.partition("/")[2], own) for k, (name, own) in named.items()}


def _read(entries: Sequence[Entry]) -> list[NDArray[Any]]:
    """A picture's values run from 0 to 1."""
    entry, *others = entries
    if others:
        raise InputError(f"Its name, less the extension, is also that of {others[0].path}.")
    if entry.path.lower().endswith(".mat"):
        return read_maps(entry.read())
    picture = open_picture(entry.read())
    if picture.mode in DEEP_GREY:
        return [np.asarray(picture, np.float64) / (1 if picture.mode == "F" else 2**16 - 1)]
    if opacity_mask(picture) is not None:
        return [np.asarray(picture.convert("RGBA").getchannel("A")) / 255]
    return [np.asarray(picture.convert("RGBA").convert("L")) / 255]


def _has_two_tones(values: NDArray[Any]) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def _binary(values: NDArray[Any]) -> Mask:
    """The skeleton is the rarer tone, so a picture of one tone is empty."""
    light: Mask = values == values.max()
    return ~light if light.mean() > 0.5 else light
