"""Turns what a model found in a picture into the targets of a GT folder."""

from dataclasses import replace

import numpy as np

from midrib.choices import Holes
from midrib.formats.importing.samples import RawTarget
from midrib.formats.items.item_files import FinalTarget
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.model_card import MODELS, ModelCard, TrainingSubject
from midrib.models.detectors.detector import DetectorOutput


def final_targets(output: DetectorOutput, card: ModelCard, *, measures: bool) -> list[FinalTarget]:
    """Objects are only prepared for lengths and widths with `measures`, since that needs axes."""
    subject, level = card.subject, card.threshold
    if subject.structure != "shape" and output.shapes:
        # From here it is as any mask of a network, with its crossings, roots and widths.
        shapes = [found.shape for found in output.shapes(level)]
        if not shapes:
            return []
        shape = np.any(shapes, axis=0)
        drawn = shape if subject.has_drawn_widths else None
        return [_on_an_axis(RawTarget("", shape, drawn=drawn), subject)]
    # A model that finds only lines in a photograph gives them a width of its own.
    has_widths = bool(output.shapes) or MODELS[card.settings.model].reads == "shape"
    targets = []
    for shape, skeleton in output.targets(level):
        target = FinalTarget("", shape, skeleton)
        if subject.structure != "shape" or measures:
            drawn = None if has_widths else shape
            target = _on_an_axis(RawTarget("", shape, skeleton.mask, drawn=drawn), subject)
            if not target.is_network:
                target = replace(target, skeleton=skeleton, drawn=drawn)
        targets.append(target)
    return targets


def _on_an_axis(raw: RawTarget, subject: TrainingSubject) -> FinalTarget:
    structure = subject.structure
    holes: Holes = "pinholes" if raw.skeleton is None else "keep"
    target = TargetShape.clean(raw, holes, structure, strands_cross=subject.strands_cross)
    axis, choice, _ = target.prepare(structure).suggestion
    shape, is_network = target.cleaned.shape, structure != "shape"
    return FinalTarget.of("", shape, axis, choice, is_network=is_network, drawn=target.drawn_pixels)
