"""Midrib's own architecture: a feature pyramid that predicts skeleton, shape and radii.

The result is the axis of the predicted shape, with the tips that the skeleton's map supports.
"""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.backbone import MAX_STRIDE, Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    OutputMaps,
    convolution,
    pixel_weights,
    resized,
    score_layer,
    stacked,
)
from midrib.models.detectors.training_example import TrainingExample
from midrib.skeleton.arrays import Singles

_WIDTHS = 16, 32, 64, 128, 128  # from the finest level on
_RIDGE = 2.5  # px: the deviation of the bell that stands for the skeleton
_EDGE, _EDGE_WEIGHT = 4, 4  # the boundary places the axis, so pixels near it weigh more
_LARGER = 1.3


class Midrib(Architecture):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        channels, self.stems = backbone.channels, nn.ModuleList()
        if backbone.strides[0] == 4:  # too coarse for the gap between two legs
            layer = nn.Conv2d(3, _WIDTHS[0], 4, 2, 1, bias=False)
            self.stems.append(nn.Sequential(layer, nn.BatchNorm2d(_WIDTHS[0]), nn.ReLU(True)))
            channels = [_WIDTHS[0], *channels]
        widths = _WIDTHS[-len(channels) :]
        self.entries = nn.ModuleList(
            convolution(*sizes, 1) for sizes in zip(channels, widths, strict=True)
        )
        self.levels = nn.ModuleList(map(convolution, widths, (widths[0], *widths)))
        self.head = score_layer(widths[0], 3)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Returns the logits of the skeleton and of the shape, and the logarithm of the radius."""
        deeper = None
        feature_maps = [*(stem(pictures / 64 - 2) for stem in self.stems), *self.backbone(pictures)]
        layers = zip(feature_maps, self.entries, self.levels, strict=True)
        for feature_map, entry, level in reversed(list(layers)):
            deeper = level(
                entry(feature_map)
                if deeper is None
                else entry(feature_map) + resized(deeper, feature_map)
            )
        skeleton, shape, radius = self.head(deeper).float().split(1, dim=1)
        return [skeleton - 2.5, shape, radius + 2]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        skeleton, shape, radius = outputs
        truths = stacked([_truths(view) for view in views], shape)
        truths = functional.avg_pool2d(truths, truths.shape[-1] // shape.shape[-1])
        ridge, inside, weights, log_radius = truths.split(1, dim=1)
        bce = functional.binary_cross_entropy_with_logits
        counted = pixel_weights(views, shape)
        near = counted * ridge
        radius_error = (near * (radius - log_radius).abs()).sum() / (near.sum() + 1)
        shape_error = bce(shape, inside, counted * weights)
        return shape_error + 2 * bce(skeleton, ridge, counted) + 0.2 * radius_error

    def predict(self, picture: Tensor) -> OutputMaps:
        """Averages the predictions for the picture and its mirror image, each at two sizes."""
        larger = [round(_LARGER * side / MAX_STRIDE) * MAX_STRIDE for side in picture.shape[2:]]
        predictions = []
        for view in (picture, functional.interpolate(picture, larger, mode="bicubic")):
            maps = resized(torch.cat(self(torch.cat([view, view.flip(3)])), dim=1), picture)
            predictions += [maps[0], maps[1].flip(2)]
        skeleton, shape, _ = torch.stack(predictions).mean(0)
        return OutputMaps(skeleton.sigmoid(), shape.sigmoid())


def _truths(view: TrainingExample) -> Singles:
    off_skeleton, inside = (view.radii == 0).astype(np.uint8), view.shape.astype(np.float32) / 255
    distances, nearest = cv2.distanceTransformWithLabels(
        off_skeleton, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    ridge = np.exp(-((np.minimum(distances, 8 * _RIDGE) / _RIDGE) ** 2) / 2)
    log_radii = np.log(np.append(1, view.radii[view.radii > 0]))[nearest]
    blurred = cv2.blur(inside, (2 * _EDGE + 1,) * 2)
    weights = 1 + _EDGE_WEIGHT * np.maximum(4 * blurred * (1 - blurred), ridge)
    return np.array([ridge, inside, weights, log_radii], np.float32)


ARCHITECTURE = Midrib
