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
        taps = self.backbone(pictures)
        scores = (own(tap).float() for own, tap in zip(self.scorers, taps, strict=True))
        sides = [resized(own, taps[0]) for own in scores]
        return [self.fusion(torch.cat(sides, dim=1)), *sides]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        return balanced_bce(outputs, views)


NETWORK = Hed
