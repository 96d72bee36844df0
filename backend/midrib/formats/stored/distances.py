"""Stores distance matrices in an .npz file, so that they can be used again."""

import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import numpy as np

from midrib.choices import Matcher
from midrib.errors import InputError
from midrib.skeleton.arrays import Floats

FORMAT_VERSION = 1


def read_distances(path: Path, fingerprint: str) -> dict[Matcher, Floats]:
    """Read the matrices that any version has stored.

    `fingerprint` identifies the skeletons, so that another folder's distances are never used.
    """
    try:
        with np.load(path) as stored:
            version, made_for = int(stored["format_version"]), str(stored["fingerprint"])
            matrices = {name: stored[name] for name in get_args(Matcher) if name in stored}
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} exists, and holds no distances. Choose another name.") from error
    if version > FORMAT_VERSION:
        raise InputError(f"{path} is from a newer Midrib. Upgrade Midrib.")
    if made_for != fingerprint:
        raise InputError(f"{path} has the distances of other skeletons. Choose another name.")
    return matrices


def write_distances(
    path: Path, fingerprint: str, names: Sequence[str], matrices: Mapping[Matcher, Floats]
) -> None:
    arrays: dict[str, Any] = {"format_version": FORMAT_VERSION, "fingerprint": fingerprint}
    arrays |= {"names": np.array(names), **{str(name): matrix for name, matrix in matrices.items()}}
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        np.savez(file, **arrays)
    partial.replace(path)
