"""SRN (Ke et al., 2017): each finer stage adds what the deeper ones got wrong."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    balanced_bce,
    fusion_layer,
    resized,
    score_layer,
)
from midrib.models.detectors.training_example import TrainingExample


class Srn(Architecture):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.scorers = nn.ModuleList(map(score_layer, backbone.channels))
        self.units = nn.ModuleList(fusion_layer(2) for _ in backbone.channels[1:])
        for weights in self.units.parameters():
            nn.init.ones_(weights)  # a sum, since a mean would halve the deep scores at each level

    def forward(self, pictures: Tensor) -> list[Tensor]:
        feature_maps = self.backbone(pictures)
        *scores, deepest = (
            scorer(feature_map).float()
            for scorer, feature_map in zip(self.scorers, feature_maps, strict=True)
        )
        levels = [deepest]
        for unit, score in zip(self.units, reversed(scores), strict=True):
            levels.append(unit(torch.cat([resized(levels[-1], score), score], dim=1)).float())
        return levels[::-1]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        return balanced_bce(outputs, views)


ARCHITECTURE = Srn
