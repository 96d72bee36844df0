"""Ada-LSN (Liu et al., 2021): a chain of cells from deep to shallow, each a small graph of layers.

The published cells came from a genetic search. These are ours, chosen by hand from the same layers.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    balanced_bce,
    convolution,
    fusion_layer,
    resized,
    score_layer,
)
from midrib.models.detectors.training_example import TrainingExample

_WIDTH = 32
# The cells, deepest first. Each inner node lists the node that it reads (0 is the cell's input),
# its kernel size and its dilation. Fine cells have few layers, since they have many pixels.
_CELLS = (
    ((0, 3, 1), (1, 3, 2), (0, 1, 1)),
    ((0, 3, 1), (1, 3, 2), (0, 5, 1)),
    ((0, 3, 1), (1, 3, 2), (2, 3, 4)),
    ((0, 3, 1), (1, 3, 2)),
    ((0, 3, 1),),
)
_SUPERVISED = 3  # of the finest cells


class _DecoderCell(nn.Module):
    def __init__(self, channels: int, nodes: Sequence[tuple[int, int, int]]) -> None:
        super().__init__()
        self.entry = convolution(channels, _WIDTH, 1)
        self.sources = [source for source, _, _ in nodes]
        self.layers = nn.ModuleList(convolution(_WIDTH, _WIDTH, *node[1:]) for node in nodes)

    def forward(self, feature_map: Tensor, deeper: Tensor | None) -> Tensor:
        entered = self.entry(feature_map)
        nodes = [entered if deeper is None else entered + resized(deeper, feature_map)]
        for source, layer in zip(self.sources, self.layers, strict=True):
            nodes.append(layer(nodes[source]))
        return sum(nodes[1:], nodes[0])


class AdaLsn(Architecture):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.cells = nn.ModuleList(map(_DecoderCell, backbone.channels[::-1], _CELLS))
        self.scorers = nn.ModuleList(score_layer(_WIDTH) for _ in range(_SUPERVISED))
        self.fusion = fusion_layer(_SUPERVISED)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        decoded: list[Tensor] = []
        for cell, feature_map in zip(self.cells, reversed(self.backbone(pictures)), strict=True):
            decoded.append(cell(feature_map, decoded[-1] if decoded else None))
        scores = (
            scorer(cell_output).float()
            for scorer, cell_output in zip(self.scorers, decoded[::-1], strict=False)
        )
        sides = [resized(score, decoded[-1]) for score in scores]
        return [self.fusion(torch.cat(sides, dim=1)), *sides]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        return balanced_bce(outputs, views)


ARCHITECTURE = AdaLsn
