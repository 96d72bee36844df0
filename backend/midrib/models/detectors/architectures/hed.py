"""HED (Xie and Tu, 2015): a score from each stage, and their weighted sum."""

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


class Hed(Architecture):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.scorers = nn.ModuleList(map(score_layer, backbone.channels))
        self.fusion = fusion_layer(len(backbone.channels))

    def forward(self, pictures: Tensor) -> list[Tensor]:
        feature_maps = self.backbone(pictures)
        scores = (
            scorer(feature_map).float()
            for scorer, feature_map in zip(self.scorers, feature_maps, strict=True)
        )
        sides = [resized(score, feature_maps[0]) for score in scores]
        return [self.fusion(torch.cat(sides, dim=1)), *sides]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        return balanced_bce(outputs, views)


ARCHITECTURE = Hed
