"""U-Net for shapes (Panichev and Voloshyna, 2019): residual blocks, and a weighted focal loss."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    OutputMaps,
    convolution,
    pixel_weights,
    radii_of,
    resized,
    score_layer,
)
from midrib.models.detectors.training_example import TrainingExample

_WIDTHS = 16, 32, 64, 128, 128  # from the finest block on
_SKELETON_WEIGHT, _FOCUS = 8, 2
# About the logit that this loss teaches for a pixel that is as likely on the skeleton as off it
_EVEN_ODDS = math.log(_SKELETON_WEIGHT) / (1 + _FOCUS)


class _Block(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.entry = convolution(inputs, width, 1)
        self.residual = nn.Sequential(convolution(width, width), convolution(width, width))

    def forward(self, *maps: Tensor) -> Tensor:
        entered: Tensor = self.entry(torch.cat([resized(level, maps[0]) for level in maps], dim=1))
        return entered.add(self.residual(entered))


class UNet(Architecture):
    VIEW = 0.875

    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        widths = _WIDTHS[-len(backbone.channels) :]
        inputs = map(sum, zip(backbone.channels, (*widths[1:], 0), strict=True))
        self.blocks = nn.ModuleList(map(_Block, inputs, widths))
        self.factor = backbone.strides[0]  # each cell of the finest block scores all its pixels
        self.head = score_layer(widths[0], self.factor**2)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        deeper: list[Tensor] = []
        for block, feature_map in zip(
            self.blocks[::-1], self.backbone(pictures)[::-1], strict=True
        ):
            deeper = [block(feature_map, *deeper)]
        return [functional.pixel_shuffle(self.head(*deeper).float() - 3, self.factor)]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        truth = (radii_of(views, outputs[0]) > 0).float()
        errors = functional.binary_cross_entropy_with_logits(outputs[0], truth, reduction="none")
        focus = (outputs[0].sigmoid() - truth).abs() ** _FOCUS
        weights = pixel_weights(views, truth) * (1 + (_SKELETON_WEIGHT - 1) * truth)
        return 10 * (weights * focus * errors).mean()

    def predict(self, picture: Tensor) -> OutputMaps:
        """Removes the loss's bias. Otherwise a threshold of 0.5 would keep unlikely branches."""
        return OutputMaps((self(picture)[0] - _EVEN_ODDS).sigmoid()[0, 0])


ARCHITECTURE = UNet
