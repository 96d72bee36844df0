"""The interface of the models that propose targets in a photograph."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from PIL import Image

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposal
from midrib.skeleton.arrays import Mask
from midrib.skeleton.shapes.cleaning import without_noise

MIN_SCORE = 0.5
MAX_PROPOSALS = 50


class Proposer(Protocol):
    def propose(self, photographs: Sequence[Image.Image]) -> list[list[Proposal]]:
        """For each RGB photograph, its proposals, the most confident first."""


def as_proposals(found: Iterable[tuple[str, float, Mask]]) -> list[Proposal]:
    """Makes proposals from labels, scores and shapes. Only one full mask is in memory at a time."""
    return [
        Proposal(label=label, score=round(score, 4), shape=Rle.of(without_noise(shape)))
        for label, score, shape in found
        if shape.any()
    ]
