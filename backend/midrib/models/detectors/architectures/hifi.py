"""Hi-Fi (Zhao et al., 2018): neighbouring stages are merged, and each output tells radii apart.

This is its form with one level of merging, on the last layer of each stage.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    OutputMaps,
    pixel_weights,
    radii_of,
    resized,
    score_layer,
)
from midrib.models.detectors.training_example import TrainingExample

_WIDTH = 11
# The widest radius of each bin but the last: about what VGG's stages 2 to 4 see, in px.
_BINS = 6, 16, 38


class HiFi(Architecture):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.projections = nn.ModuleList(
            nn.Conv2d(channels, _WIDTH, 1) for channels in backbone.channels
        )
        # The classes of each output: the background, and the bins that its deeper stage can see.
        classes = range(len(_BINS) + 2, 0, -1)[: len(backbone.channels) - 1][::-1]
        self.scorers = nn.ModuleList(score_layer(_WIDTH, count) for count in classes)
        has_class = (torch.arange(classes[-1]) < torch.tensor(classes)[:, None]).float()
        self.fusion = nn.Parameter((has_class / has_class.sum(dim=0))[..., None, None])

    def forward(self, pictures: Tensor) -> list[Tensor]:
        feature_maps = self.backbone(pictures)
        features = [
            projection(feature_map).float()
            for projection, feature_map in zip(self.projections, feature_maps, strict=True)
        ]
        merged = (fine + resized(coarse, fine) for fine, coarse in pairwise(features))
        scores = (scorer(pair).float() for scorer, pair in zip(self.scorers, merged, strict=True))
        sides = [resized(score, feature_maps[0]) for score in scores]
        classes = self.fusion.shape[1]
        fused = sum(
            functional.pad(side, (0, 0, 0, 0, 0, classes - side.shape[1])) * weights
            for side, weights in zip(sides, self.fusion, strict=True)
        )
        return [torch.as_tensor(fused), *sides]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        radii = radii_of(views, outputs[0])[:, 0]
        bins = torch.bucketize(radii, radii.new_tensor([0, *_BINS]))
        counted = pixel_weights(views, outputs[0])[:, 0]
        return torch.stack([_balanced_softmax(output, bins, counted) for output in outputs]).mean()

    def predict(self, picture: Tensor) -> OutputMaps:
        return OutputMaps(1 - resized(self(picture)[0], picture).softmax(dim=1)[0, 0])


def _balanced_softmax(logits: Tensor, bins: Tensor, counted: Tensor) -> Tensor:
    """A skeleton that is too wide for an output's receptive field counts as background there."""
    classes = bins * (bins < logits.shape[1])
    share = (counted * (classes > 0)).mean().clamp(min=1e-4)
    weights = counted * torch.where(classes > 0, 1 - share, share)
    errors = functional.cross_entropy(logits, classes, reduction="none")
    return (weights * errors).sum() / weights.sum().clamp(min=1e-6)


ARCHITECTURE = HiFi
