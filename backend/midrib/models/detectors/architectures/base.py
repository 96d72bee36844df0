"""What the training loop needs from an architecture, and the layers that several share."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.training_example import TrainingExample


class Trainable(nn.Module):
    """What the training loop trains. `forward` takes a batch of its views' pictures."""

    RATE: ClassVar[float] = 2e-3  # the learning rate
    DECAY: ClassVar[float] = 1e-4  # the weight decay

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        """Returns groups of parameters, each with its share of the learning rate."""
        return [(list(self.parameters()), 1)]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[Any]) -> Tensor:
        raise NotImplementedError


class Architecture(Trainable):
    """`forward` takes N x 3 x H x W values from 0 to 255, where H and W are multiples of 32."""

    VIEW: ClassVar[float] = 0.7  # the side of a training view, as a share of the picture's size

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        in_backbone = set(self.backbone.parameters())
        head = [values for values in self.parameters() if values not in in_backbone]
        return [(head, 1), (list(self.backbone.parameters()), self.backbone.rate_share)]

    def predict(self, picture: Tensor) -> "OutputMaps":
        """Runs on a batch of one picture. By default, the first output is the skeleton's map."""
        return OutputMaps(resized(self(picture)[0], picture).sigmoid()[0, 0])


class OutputMaps(NamedTuple):
    """The predicted maps, which have the picture's size."""

    skeleton: Tensor  # from 0 to 1
    shape: Tensor | None = None  # likewise


def resized(maps: Tensor, like: Tensor) -> Tensor:
    if maps.shape[-2:] == like.shape[-2:]:
        return maps
    return functional.interpolate(maps, like.shape[-2:], mode="bilinear")


def stacked(maps: Sequence[np.typing.ArrayLike], like: Tensor) -> Tensor:
    """Stacks maps of H x W or C x H x W into one N x C x H x W tensor, on the device of `like`."""
    batch = torch.from_numpy(np.array(maps, np.float32)).to(like.device)
    return batch if batch.ndim == 4 else batch[:, None]


def radii_of(views: Sequence[TrainingExample], like: Tensor) -> Tensor:
    """Returns the true radii at the resolution of `like`, with 0 off the skeleton."""
    radii = stacked([view.radii for view in views], like)
    return functional.max_pool2d(radii, radii.shape[-1] // like.shape[-1])


def pixel_weights(views: Sequence[TrainingExample], like: Tensor) -> Tensor:
    """Returns weights whose mean is 1, with 0 on each cell of `like` that has an ignored pixel."""
    if all(view.ignored is None for view in views):
        return like.new_ones(1, 1, 1, 1)
    maps = [np.zeros_like(view.shape) if view.ignored is None else view.ignored for view in views]
    ignored = stacked(maps, like)
    counted = (functional.max_pool2d(ignored, ignored.shape[-1] // like.shape[-1]) == 0).float()
    return counted / counted.mean().clamp(min=1e-4)


def balanced_weights(is_true: Tensor, views: Sequence[TrainingExample]) -> Tensor:
    """Returns weights with which the true pixels weigh as much as all the others that count."""
    truth = is_true.float()
    counted = pixel_weights(views, truth)
    share = (truth * counted).mean().clamp(1e-4, 1 - 1e-4)
    return counted * torch.where(is_true, 0.5 / share, 0.5 / (1 - share))


def balanced_bce(sides: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
    """Returns the mean cross-entropy of the side outputs.

    Skeleton and background weigh the same.
    """
    logits = torch.cat([resized(side, sides[0]) for side in sides], dim=1)
    truth = (radii_of(views, logits) > 0).float()
    weights = balanced_weights(truth > 0, views)
    return functional.binary_cross_entropy_with_logits(logits, truth.expand_as(logits), weights)


def score_layer(channels: int, outputs: int = 1) -> nn.Conv2d:
    """Makes a layer that starts at zero, so that the first steps do not wreck the backbone."""
    layer = nn.Conv2d(channels, outputs, 1)
    for values in layer.parameters():
        nn.init.zeros_(values)
    return layer


def fusion_layer(inputs: int) -> nn.Conv2d:
    """Makes a layer that starts as the mean of its inputs."""
    layer = nn.Conv2d(inputs, 1, 1, bias=False)
    nn.init.constant_(layer.weight, 1 / inputs)
    return layer


def convolution(inputs: int, outputs: int, side: int = 3, dilation: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, side, 1, dilation * (side // 2), dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
