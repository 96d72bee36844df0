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

FORMAT_VERSION = 1


@dataclass(frozen=True)
class TargetTruth:
    """The GT of one target."""

    label: str
    shape: Mask
    endpoints: list[Point]
    junctions: list[Point]
    branches: list[tuple[Ints, Floats]]  # points and radii
    network: NetworkRecord | None = None  # of a network or a tree

    @classmethod
    def of(
        cls, label: str, shape: Mask, skeleton: "Skeleton", network: NetworkRecord | None = None
    ) -> "TargetTruth":
        branches = [(branch.points, branch.radii.round(4)) for branch in skeleton.branches]
        return cls(label, shape, skeleton.endpoints, skeleton.junctions, branches, network)

    @property
    def skeleton(self) -> Mask:
        mask = np.zeros(self.shape.shape, np.bool_)
        for points, _ in self.branches:
            mask[points[:, 1], points[:, 0]] = True
        return mask


class _GraphBranch(BaseModel):
    points: list[tuple[NonNegativeInt, NonNegativeInt]]
    radii: list[float]


class _GraphTarget(BaseModel):
    label: NormalLabel
    shape: Rle
    endpoints: list[Point]
    junctions: list[Point]
    branches: list[_GraphBranch]
    network: NetworkRecord | None = None


class _GraphFile(BaseModel):
    format_version: Literal[1]
    targets: list[_GraphTarget]


def encode_graph(targets: Sequence[TargetTruth]) -> bytes:
    document = {
        "format_version": FORMAT_VERSION,
        "targets": [
            {
                "target": position,
                "label": target.label,
                "shape": Rle.of(target.shape).model_dump(),
                "endpoints": target.endpoints,
                "junctions": target.junctions,
                "branches": [
                    {"points": points.tolist(), "radii": radii.tolist()}
                    for points, radii in target.branches
                ],
                **({"network": target.network.model_dump()} if target.network else {}),
            }
            for position, target in enumerate(targets)
        ],
    }
    return json.dumps(document, separators=(",", ":")).encode()


def decode_graph(data: bytes) -> list[TargetTruth]:
    targets = validated(_GraphFile, parse_json(data), "as a graph of a GT folder").targets
    for target in targets:
        height, width = target.shape.size
        check_target_count(len(targets), width * height)
        if any(x >= width or y >= height for b in target.branches for x, y in b.points):
            raise InputError("A branch of it leaves the picture.")
    return [
        TargetTruth(
            target.label,
            target.shape.decode(),
            target.endpoints,
            target.junctions,
            [
                (np.array(b.points, np.int32).reshape(-1, 2), np.array(b.radii))
                for b in target.branches
            ],
            target.network,
        )
        for target in targets
    ]
