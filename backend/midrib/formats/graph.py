"""An item's ground truth, and `graph/NAME.json`, the file that holds all of it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from pycocotools import mask as coco_mask

from midrib.skeleton.arrays import Floats, Ints, Mask, Point

if TYPE_CHECKING:
    from midrib.skeleton.pixels import Skeleton

FORMAT_VERSION = 1


@dataclass(frozen=True)
class TargetTruth:
    label: str
    shape: Mask
    endpoints: list[Point]
    junctions: list[Point]
    branches: list[tuple[Ints, Floats]]  # points and radii

    @classmethod
    def of(cls, label: str, shape: Mask, skeleton: "Skeleton") -> "TargetTruth":
        branches = [(branch.points, branch.radii) for branch in skeleton.branches]
        return cls(label, shape, skeleton.endpoints, skeleton.junctions, branches)

    @property
    def skeleton(self) -> Mask:
        mask = np.zeros(self.shape.shape, np.bool_)
        for points, _ in self.branches:
            mask[points[:, 1], points[:, 0]] = True
        return mask


def encode_graph(targets: Sequence[TargetTruth]) -> bytes:
    document = {
        "format_version": FORMAT_VERSION,
        "targets": [
            {
                "target": position,
                "label": target.label,
                "shape": _encode_rle(target.shape),
                "endpoints": target.endpoints,
                "junctions": target.junctions,
                "branches": [
                    {"points": points.tolist(), "radii": radii.round(4).tolist()}
                    for points, radii in target.branches
                ],
            }
            for position, target in enumerate(targets)
        ],
    }
    return json.dumps(document, separators=(",", ":")).encode()


def decode_graph(data: bytes) -> list[TargetTruth]:
    return [
        TargetTruth(
            target["label"],
            coco_mask.decode(target["shape"]).astype(np.bool_),
            [(x, y) for x, y in target["endpoints"]],
            [(x, y) for x, y in target["junctions"]],
            [(np.array(b["points"], np.int32), np.array(b["radii"])) for b in target["branches"]],
        )
        for target in json.loads(data)["targets"]
    ]


def _encode_rle(mask: Mask) -> dict[str, Any]:
    rle = coco_mask.encode(np.asfortranarray(mask, np.uint8))
    return {"size": rle["size"], "counts": rle["counts"].decode()}
