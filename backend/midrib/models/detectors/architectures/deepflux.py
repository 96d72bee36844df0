"""DeepFlux (Wang et al., 2019): pixels near the skeleton point at it."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    OutputMaps,
    balanced_weights,
    convolution,
    resized,
    score_layer,
    stacked,
)
from midrib.models.detectors.training_example import TrainingExample
from midrib.skeleton.arrays import Floats

_DILATIONS = 2, 4, 8, 16
_BAND = 7  # px to either side of the skeleton


class DeepFlux(Architecture):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        deep = backbone.channels[-3:]
        self.context = nn.ModuleList(
            convolution(deep[-1], 128, 3, dilation) for dilation in _DILATIONS
        )
        widths = (*deep, 128 * len(_DILATIONS))
        self.projections = nn.ModuleList(convolution(width, 256, 1) for width in widths)
        self.head = nn.Sequential(
            convolution(256 * len(widths), 512, 1), convolution(512, 512, 1), score_layer(512, 2)
        )

    def forward(self, pictures: Tensor) -> list[Tensor]:
        feature_maps = self.backbone(pictures)[-3:]
        feature_maps.append(torch.cat([layer(feature_maps[-1]) for layer in self.context], dim=1))
        joined = [
            resized(projection(feature_map), feature_maps[0])
            for projection, feature_map in zip(self.projections, feature_maps, strict=True)
        ]
        return [resized(self.head(torch.cat(joined, dim=1)).float(), pictures)]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        truth = stacked([_flux(view) for view in views], outputs[0])
        in_band = truth.abs().sum(dim=1, keepdim=True) > 0
        return (balanced_weights(in_band, views) * (outputs[0] - truth) ** 2).mean()

    def predict(self, picture: Tensor) -> OutputMaps:
        """Maps how much flux flows into each pixel's neighbourhood.

        The published rule thresholds the flux, which gives a binary map and no precision-recall
        curve.
        """
        down, across = self(picture)[0][0]
        inflow = -(torch.gradient(down, dim=0)[0] + torch.gradient(across, dim=1)[0])
        for _ in range(2):
            inflow = functional.avg_pool2d(inflow[None], 3, 1, 1)[0]
        return OutputMaps((2 * inflow).clamp(0, 1))


def _flux(view: TrainingExample) -> Floats:
    """Returns 2 x H x W unit vectors towards the nearest skeleton pixel, and 0 outside the band."""
    if not view.radii.any():
        return np.zeros((2, *view.radii.shape))
    distances, nearest = ndimage.distance_transform_edt(view.radii == 0, return_indices=True)
    flux: Floats = (nearest - np.indices(distances.shape)) / np.maximum(distances, 1)
    return flux * (distances <= _BAND)


ARCHITECTURE = DeepFlux
