"""Reads and writes `graph/NAME.json`, the file that holds all of an item's GT."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from midrib.errors import InputError
from midrib.formats.files.documents import NormalLabel, parse_json, validated
from midrib.formats.files.rle import Rle
from midrib.formats.gt.network_record import NetworkRecord
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Floats, Ints, Mask, Point

if TYPE_CHECKING:
    from midrib.skeleton.pruned_skeleton import Skeleton


@dataclass(frozen=True)
class TargetTruth:
    """The GT of one target."""

    label: str
    shape: Mask
    endpoints: list[Point]
    junctions: list[Point]
    branches: list[tuple[Ints, Floats]]  # points, and their distances to the background
    network: NetworkRecord | None = None  # of a network or a tree
    drawn: Mask | None = None  # the pixels whose width a person drew
    # Where a radius is no measurement. The file has null there, and no export may give one.
    unmeasured: Mask | None = None

    @classmethod
    def of(
        cls,
        label: str,
        shape: Mask,
        skeleton: "Skeleton",
        network: NetworkRecord | None = None,
        drawn: Mask | None = None,
        unmeasured: Mask | None = None,
    ) -> "TargetTruth":
        branches = [(branch.points, branch.radii.round(4)) for branch in skeleton.branches]
        ends, junctions = skeleton.endpoints, skeleton.junctions
        return cls(label, shape, ends, junctions, branches, network, drawn, unmeasured)

    @property
    def drawn_as_mask(self) -> Mask | None:
        """`drawn`, for when only the shape is kept. A tracing's unstated widths are drawn in it."""
        if self.network and not self.network.tracing:
            return self.drawn
        marks = [each for each in (self.drawn, self.unmeasured) if each is not None]
        return np.logical_or.reduce(marks) if marks else None

    @property
    def skeleton(self) -> Mask:
        mask = np.zeros(self.shape.shape, np.bool_)
        for points, _ in self.branches:
            mask[points[:, 1], points[:, 0]] = True
        return mask


class _GraphBranch(BaseModel):
    points: list[tuple[NonNegativeInt, NonNegativeInt]]
    radii: list[float | None]


class _GraphTarget(BaseModel):
    label: NormalLabel
    shape: Rle
    endpoints: list[Point]
    junctions: list[Point]
    branches: list[_GraphBranch]
    network: NetworkRecord | None = None
    drawn: Rle | None = None


class _GraphFile(BaseModel):
    format_version: Literal[1]
    targets: list[_GraphTarget]


def encode_graph(targets: Sequence[TargetTruth]) -> bytes:
    document = {
        "format_version": 1,
        "targets": [
            {
                "target": position,
                "label": target.label,
                "shape": Rle.of(target.shape).model_dump(),
                "endpoints": target.endpoints,
                "junctions": target.junctions,
                "branches": [
                    {"points": points.tolist(), "radii": _measured_radii(target, points, radii)}
                    for points, radii in target.branches
                ],
                **({"network": target.network.model_dump()} if target.network else {}),
                **({} if target.drawn is None else {"drawn": Rle.of(target.drawn).model_dump()}),
            }
            for position, target in enumerate(targets)
        ],
    }
    return json.dumps(document, separators=(",", ":")).encode()


def _measured_radii(target: TargetTruth, points: Ints, radii: Floats) -> list[float | None]:
    if target.unmeasured is None:
        return list(radii.tolist())
    pairs = zip(radii.tolist(), target.unmeasured[points[:, 1], points[:, 0]].tolist(), strict=True)
    return [None if is_unmeasured else radius for radius, is_unmeasured in pairs]


def decode_graph(data: bytes) -> list[TargetTruth]:
    targets = validated(_GraphFile, parse_json(data), "as a graph of a GT folder").targets
    for target in targets:
        height, width = target.shape.size
        check_target_count(len(targets), width * height)
        if any(x >= width or y >= height for b in target.branches for x, y in b.points):
            raise InputError("A branch of it leaves the picture.")
        if target.drawn and target.drawn.size != target.shape.size:
            raise InputError("Its `drawn` is of another size than its shape.")
    return [_truth_of(target) for target in targets]


def _truth_of(target: _GraphTarget) -> TargetTruth:
    shape, unmeasured = target.shape.decode(), None
    branches = [
        (np.array(branch.points, np.int32).reshape(-1, 2), np.array(branch.radii, np.float64))
        for branch in target.branches
    ]
    with_gaps = [
        (p, radii) for p, radii in branches if np.isnan(radii).any() and len(p) == len(radii)
    ]
    if with_gaps:
        from midrib.skeleton.shapes.cleaning import depths_of  # which loads OpenCV

        depths, unmeasured = depths_of(shape), np.zeros_like(shape)
        for points, radii in with_gaps:
            x, y = points[is_null := np.isnan(radii)].T
            radii[is_null], unmeasured[y, x] = depths[y, x], True
    drawn = target.drawn.decode() if target.drawn else None
    ends, junctions = target.endpoints, target.junctions
    return TargetTruth(
        target.label, shape, ends, junctions, branches, target.network, drawn, unmeasured
    )
