"""Proposals from torchvision's Mask R-CNN (He et al., 2017), trained on COCO, as in SkeView."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from PIL import Image
from torchvision.models import get_model
from torchvision.models.detection import MaskRCNN_ResNet50_FPN_Weights
from torchvision.transforms.functional import to_tensor

from midrib.formats.stored.outlines import Proposal
from midrib.models.segmentation.proposer import MAX_PROPOSALS, MIN_SCORE, as_proposals
from midrib.models.segmentation.runtime import DEVICE, explaining_load_errors, inference_mode
from midrib.skeleton.arrays import Mask

_FIRST, _SECOND = "maskrcnn_resnet50_fpn", "maskrcnn_resnet50_fpn_v2"
_COCO = MaskRCNN_ResNet50_FPN_Weights.COCO_V1.meta["categories"]
_LIMITS = {"box_score_thresh": MIN_SCORE, "box_detections_per_img": MAX_PROPOSALS}
# The model sees no more than this, and would paste every mask, as floats, into the full size.
_LONGEST_SIDE = 1333


def is_mask_rcnn(name: str) -> bool:
    return name in (_FIRST, _SECOND) or name.casefold().endswith((".pt", ".pth"))


class MaskRcnn:
    def __init__(self, name: str) -> None:
        """`name` is torchvision's, or a file with the weights of either version."""
        with explaining_load_errors(name):
            if name in (_FIRST, _SECOND):
                model = get_model(name, weights="COCO_V1", progress=False, **_LIMITS)
            else:
                model = _from_file(Path(name))
            self._model = model.to(DEVICE).eval()

    def propose(self, photographs: Sequence[Image.Image]) -> list[list[Proposal]]:
        with inference_mode():
            outputs = self._model([to_tensor(_reduced(p)).to(DEVICE) for p in photographs])
        return [self._decode(*pair) for pair in zip(outputs, photographs, strict=True)]

    def _decode(self, found: dict[str, torch.Tensor], photograph: Image.Image) -> list[Proposal]:
        is_coco = self._model.roi_heads.box_predictor.cls_score.out_features == len(_COCO)
        labels = [_COCO[label] if is_coco else str(label) for label in found["labels"].tolist()]
        shapes = (_full_size(mask, photograph) for mask in found["masks"])
        return as_proposals(zip(labels, found["scores"].tolist(), shapes, strict=True))


def _from_file(path: Path) -> torch.nn.Module:
    saved = _read(path)
    weights = saved.get("model", saved)  # as torchvision's train.py saves them
    version = _FIRST if "roi_heads.box_head.fc6.weight" in weights else _SECOND
    classes = len(weights["roi_heads.box_predictor.cls_score.bias"])
    model: torch.nn.Module = get_model(
        version, weights=None, weights_backbone=None, num_classes=classes, **_LIMITS
    )
    # The first version's published weights were trained with frozen norms that have no epsilon.
    # train.py freezes the norms too, but keeps the epsilon unless it starts from those weights.
    is_frozen = "backbone.body.bn1.num_batches_tracked" not in weights
    if is_frozen and classes == len(_COCO) and getattr(saved.get("args"), "weights", True):
        for module in model.modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                module.eps = torch.finfo(torch.float32).tiny
    model.load_state_dict(weights)
    return model


def _read(path: Path) -> dict[str, Any]:
    """Unpickling can run any code, so only tensors and the arguments of train.py are allowed."""
    try:
        with torch.serialization.safe_globals([Namespace]):
            saved: dict[str, Any] = torch.load(path, "cpu", weights_only=True)
    except UnpicklingError as error:  # whose own message advises to turn the check off
        raise ValueError("It is neither a state_dict nor a checkpoint of train.py.") from error
    return saved


def _reduced(photograph: Image.Image) -> Image.Image:
    small = photograph.copy()
    small.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return small


def _full_size(mask: torch.Tensor, photograph: Image.Image) -> Mask:
    size = photograph.size[::-1]
    with inference_mode():
        large = torch.nn.functional.interpolate(mask[None].float(), size, mode="bilinear")
        return np.asarray((large[0, 0] > 0.5).cpu())
