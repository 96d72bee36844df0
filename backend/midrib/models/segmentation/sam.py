"""Runs SAM 2.1, which turns points or a box into a mask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from PIL import Image
from transformers import Sam2ImageProcessor, Sam2Model
from transformers.utils import logging as transformers_logging

from midrib.formats.stored.outlines import Prompt
from midrib.models.segmentation.runtime import DEVICE, explaining_load_errors, inference_mode
from midrib.skeleton.arrays import Mask

transformers_logging.set_verbosity_error()
transformers_logging.disable_progress_bar()

_BOXES_AT_A_TIME = 8


@dataclass(frozen=True)
class SamEmbedding:
    features: list[torch.Tensor]
    width: int
    height: int


class Sam:
    def __init__(self, name: str) -> None:
        with explaining_load_errors(name):
            self._processor = Sam2ImageProcessor.from_pretrained(name)
            self._model = Sam2Model.from_pretrained(name).to(DEVICE).eval()
        self._side: int = self._model.config.prompt_encoder_config.image_size

    def embed(self, photographs: Sequence[Image.Image]) -> list[SamEmbedding]:
        """Encodes the photographs. This is the slow step, and prompts on its result are quick."""
        pixels = self._processor(list(photographs), return_tensors="pt")["pixel_values"]
        with inference_mode():
            levels = self._model.get_image_embeddings(pixels.to(DEVICE))
        return [
            SamEmbedding([level[index : index + 1] for level in levels], *photograph.size)
            for index, photograph in enumerate(photographs)
        ]

    def shapes_in_boxes(self, embedding: SamEmbedding, boxes: torch.Tensor) -> Iterator[Mask]:
        """A box is its left, top, right and bottom."""
        for start in range(0, len(boxes), _BOXES_AT_A_TIME):
            some = self._scaled(embedding, boxes[start : start + _BOXES_AT_A_TIME])
            with inference_mode():
                output = self._model(
                    image_embeddings=embedding.features,
                    input_boxes=some[None],
                    multimask_output=False,
                )
            yield from (_full_size(logits[0], embedding) for logits in output.pred_masks[0])

    def shape_at(self, embedding: SamEmbedding, prompt: Prompt) -> Mask:
        inputs = {}
        if prompt.box:
            inputs["input_boxes"] = self._scaled(embedding, torch.tensor([[prompt.box]]))
        if points := [*prompt.inside, *prompt.outside]:
            labels = [1] * len(prompt.inside) + [0] * len(prompt.outside)
            inputs["input_points"] = self._scaled(embedding, torch.tensor([[points]]))
            inputs["input_labels"] = torch.tensor([[labels]], device=DEVICE)
        # One point can mean a part or the whole, so the model offers three masks and rates them.
        is_ambiguous = len(points) == 1 and not prompt.box
        with inference_mode():
            output = self._model(
                image_embeddings=embedding.features, multimask_output=is_ambiguous, **inputs
            )
        return _full_size(output.pred_masks[0, 0, output.iou_scores.argmax()], embedding)

    def _scaled(self, embedding: SamEmbedding, coordinates: torch.Tensor) -> torch.Tensor:
        """The model sees each photograph stretched to a square."""
        sizes = torch.tensor([embedding.width, embedding.height] * (coordinates.shape[-1] // 2))
        return (coordinates.cpu().float() * self._side / sizes).to(DEVICE)


def _full_size(logits: torch.Tensor, embedding: SamEmbedding) -> Mask:
    size = (embedding.height, embedding.width)
    with inference_mode():
        large = torch.nn.functional.interpolate(logits[None, None].float(), size, mode="bilinear")
        return np.asarray((large[0, 0] > 0).cpu())
