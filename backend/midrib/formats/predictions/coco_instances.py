"""Writes a model's proposals as a COCO instances file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pycocotools import mask as coco_mask

from midrib.errors import InputError
from midrib.formats.files.documents import parse_json
from midrib.formats.importing.annotations.coco import SEGMENT_DESCRIPTION, is_info_of_segment
from midrib.formats.stored.outlines import Proposal


class SegmentedPhotograph(NamedTuple):
    path: str
    size: tuple[int, int]  # width and height, upright
    proposals: list[Proposal]


def coco_instances(photographs: Iterable[SegmentedPhotograph], model: str) -> dict[str, Any]:
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    categories: dict[str, int] = {}
    for number, (path, (width, height), proposals) in enumerate(photographs, 1):
        images.append({"id": number, "file_name": path, "width": width, "height": height})
        for proposal in proposals:
            shape = proposal.shape.model_dump()
            annotation = {
                "id": len(annotations) + 1,
                "image_id": number,
                "category_id": categories.setdefault(proposal.label, len(categories) + 1),
                "segmentation": shape,
                "area": int(coco_mask.area(shape)),
                "bbox": coco_mask.toBbox(shape).tolist(),
                "iscrowd": 0,
                "score": proposal.score,
            }
            annotations.append(annotation | ({"has_drawn_widths": True} if proposal.drawn else {}))
    return {
        "info": {"description": SEGMENT_DESCRIPTION, "model": model},
        "images": images,
        "annotations": annotations,
        "categories": [{"id": number, "name": name} for name, number in categories.items()],
    }


def check_replaceable(path: Path) -> None:
    """Refuse to replace a file, unless an earlier `midrib segment` wrote it."""
    if not path.exists() or not path.stat().st_size:
        return
    with suppress(InputError, LookupError, TypeError):
        if is_info_of_segment(parse_json(path.read_bytes())["info"]):
            return
    raise InputError(f"{path} holds other work. Choose another file.")
