"""Wraps a timm model as a backbone that gives up to five feature maps, from fine to coarse."""

from contextlib import suppress
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from midrib.errors import InputError, ModelError

_STAGES = 5
MAX_STRIDE = 32  # px a cell
_MIN_SIDES = 64, 160


class Backbone(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, name: str, *, pretrained: bool) -> None:
        import timm  # This takes seconds, and `thin` does without it.

        super().__init__()
        self.least_side = check_backbone(name)
        try:
            self.body = timm.create_model(name, pretrained=pretrained, features_only=True)
        except Exception as error:  # The hub and the file system raise many kinds.
            cause = (str(error).strip() or type(error).__name__).splitlines()[0][:300]
            raise ModelError(
                f"The weights of the backbone {name} could not be downloaded. {cause}"
            ) from error
        stages = self.body.feature_info
        self.channels: list[int] = stages.channels()[:_STAGES]
        self.strides: list[int] = stages.reduction()[:_STAGES]
        # Without batch normalisation, as in VGG and ConvNeXt, large steps wreck what it knows.
        is_normalised = any(isinstance(module, nn.BatchNorm2d) for module in self.body.modules())
        self.rate_share = 0.5 if is_normalised else 0.15
        for buffer, key in (("mean", "mean"), ("spread", "std")):
            values = self.body.pretrained_cfg[key]
            self.register_buffer(buffer, 255 * torch.tensor(values).view(1, 3, 1, 1))

    def forward(self, pictures: Tensor) -> list[Tensor]:
        feature_maps = self.body((pictures - self.mean) / self.spread)
        return [
            _centred(feature_map, pictures, stride)
            for feature_map, stride in zip(feature_maps, self.strides, strict=False)
        ]


@cache
def check_backbone(name: str) -> int:
    """Returns the smallest side that the backbone accepts.

    It is tried on PyTorch's meta device, which needs no memory and no download.
    """
    import timm

    advice = "Choose one such as resnet18, resnet50, vgg16 or convnext_tiny."
    if not any(name in (known, known.partition(".")[0]) for known in timm.list_pretrained()):
        raise InputError(f"timm has no pretrained backbone called {name}. {advice}")
    for side in _MIN_SIDES:
        with suppress(Exception), torch.device("meta"):  # Unsuitable models raise many kinds.
            body = timm.create_model(name, features_only=True).eval()
            feature_maps, stages = (
                body(torch.zeros(1, 3, side, side + MAX_STRIDE)),
                body.feature_info,
            )
            strides = stages.reduction()[:_STAGES]
            is_fit = [feature_map.shape[1] for feature_map in feature_maps] == stages.channels()
            if is_fit and len(strides) >= 4 and strides[0] <= 4 and strides[-1] <= MAX_STRIDE:
                return side
    raise InputError(f"{name} does not give feature maps in stages at any size. {advice}")


def _centred(feature_map: Tensor, pictures: Tensor, stride: int) -> Tensor:
    """Inception's layers are not padded, so its maps lack their margins."""
    down, across = (pictures.shape[axis] // stride - feature_map.shape[axis] for axis in (2, 3))
    if not (down or across):
        return feature_map
    margins = across // 2, across - across // 2, down // 2, down - down // 2
    return functional.pad(feature_map, margins, "replicate")
