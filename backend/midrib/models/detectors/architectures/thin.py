"""Our model for thin structures: a small U-Net with no pretraining, at the picture's full size.

Its first layer packs each 2 x 2 pixels into channels, and its last unpacks them. That loses no
detail, and a CPU computes a few wide layers much faster than many narrow ones.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.base import Trainable, convolution, stacked
from midrib.models.detectors.thin.contrast import CHANNELS, UNIT, ZERO
from midrib.models.detectors.thin.patches import Patch

_WIDTHS = 32, 48, 64
STRIDE = 8  # px for a cell of the coarsest level
REACH = 40  # px; nothing further from a pixel changes its output
_PRIOR = -3  # the logit that all pixels start at, as few are on a strand


def _halving(inputs: int, outputs: int, side: int) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, side, 2, side // 2 - 1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Thin(Trainable):
    """Takes what `Contrast` gives, with sides that are multiples of `STRIDE`.

    It gives two maps: the shape, and the pixels that are on or next to its centre line.
    """

    RATE = 1e-2
    DECAY = 0.05

    def __init__(self) -> None:
        super().__init__()
        entries = [_halving(CHANNELS, _WIDTHS[0], 4)]
        entries += [_halving(finer, coarser, 2) for finer, coarser in pairwise(_WIDTHS)]
        self.down = nn.ModuleList(
            nn.Sequential(entry, convolution(width, width))
            for entry, width in zip(entries, _WIDTHS, strict=True)
        )
        self.bottom = convolution(_WIDTHS[-1], _WIDTHS[-1])
        self.narrow = nn.ModuleList(
            nn.Conv2d(coarser, finer, 1) for finer, coarser in pairwise(_WIDTHS)
        )
        self.up = nn.ModuleList(convolution(width, width) for width in _WIDTHS[:-1])
        self.head = nn.Conv2d(_WIDTHS[0], 2 * 4, 3, padding=1)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        features, levels = (pictures - ZERO) / UNIT, []
        for block in self.down:
            levels.append(features := block(features))
        features = features + self.bottom(features)
        for level in reversed(range(len(self.up))):
            coarse = functional.interpolate(self.narrow[level](features), scale_factor=2)
            features = self.up[level](levels[level] + coarse)
        return [functional.pixel_shuffle(self.head(features).float() + _PRIOR, 2)]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[Patch]) -> Tensor:
        """Cross-entropy for both maps, plus Dice for the line. Dice would widen the shape."""
        logits = outputs[0].contiguous()
        layers = stacked([view.truth.transpose(2, 0, 1) for view in views], logits) / 255
        truth, counted = layers[:, :2], (layers[:, 2:] == 1).float()
        errors = functional.binary_cross_entropy_with_logits(
            logits, truth, counted, reduction="sum"
        )
        found, line = logits[:, 1:].sigmoid() * counted, truth[:, 1:] * counted
        dice = (2 * (found * line).sum() + 1) / ((found + line).sum() + 1)
        return 2 * errors / counted.sum().clamp(min=1) + 1 - dice

    def predict(self, picture: Tensor) -> Tensor:
        """Returns both maps of one picture, from 0 to 1, as the mean over its mirror images."""
        flips: list[list[int]] = [[], [2], [3], [2, 3]]
        return torch.stack([self(picture.flip(f))[0].flip(f)[0].sigmoid() for f in flips]).mean(0)
