"""Proposals from a detector's boxes, each turned into a mask by SAM."""

from collections.abc import Sequence

import torch
from PIL import Image
from transformers import AutoImageProcessor, AutoModelForObjectDetection

from midrib.formats.stored.outlines import Proposal
from midrib.models.segmentation.proposer import MAX_PROPOSALS, MIN_SCORE, as_proposals
from midrib.models.segmentation.runtime import DEVICE, explaining_load_errors, inference_mode
from midrib.models.segmentation.sam import Sam, SamEmbedding

_Detections = dict[str, torch.Tensor]  # a photograph's boxes, scores and labels


class RefinedBoxes:
    def __init__(self, detector: str, sam: str) -> None:
        with explaining_load_errors(detector):
            self._processor = AutoImageProcessor.from_pretrained(detector)
            self._model = AutoModelForObjectDetection.from_pretrained(detector).to(DEVICE).eval()
        self._sam = Sam(sam)

    def propose(self, photographs: Sequence[Image.Image]) -> list[list[Proposal]]:
        # Photographs of different sizes would be padded, and a detector such as YOLOS mistakes
        # padding for content.
        found: dict[int, _Detections] = {}
        for size in {photograph.size for photograph in photographs}:
            alike = {
                index: photograph
                for index, photograph in enumerate(photographs)
                if photograph.size == size
            }
            found.update(zip(alike, self._detect(list(alike.values())), strict=True))
        embeddings = self._sam.embed(photographs)
        return [self._refine(found[index], embedding) for index, embedding in enumerate(embeddings)]

    def _detect(self, photographs: list[Image.Image]) -> list[_Detections]:
        with inference_mode():
            output = self._model(**self._processor(photographs, return_tensors="pt").to(DEVICE))
        # Half precision cannot count the pixels of a large photograph.
        output.logits, output.pred_boxes = output.logits.float(), output.pred_boxes.float()
        sizes = [photograph.size[::-1] for photograph in photographs]
        return list(self._processor.post_process_object_detection(output, MIN_SCORE, sizes))

    def _refine(self, found: _Detections, embedding: SamEmbedding) -> list[Proposal]:
        best = found["scores"].argsort(descending=True)[:MAX_PROPOSALS]
        labels = [self._model.config.id2label[label] for label in found["labels"][best].tolist()]
        shapes = self._sam.shapes_in_boxes(embedding, found["boxes"][best])
        return as_proposals(zip(labels, found["scores"][best].tolist(), shapes, strict=True))
