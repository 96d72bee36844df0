"""The first steps for a target: its shape is cleaned, and then its axis is computed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from midrib.choices import READING_VERSION, Holes, Structure
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.importing.samples import RawTarget
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.shapes.cleaning import CleanedShape, clean_shape
from midrib.skeleton.shapes.nuclei import fill_nuclei
from midrib.skeleton.target_axis import (
    PreparedTarget,
    prepare_decided_target,
    prepare_relinked_target,
    prepare_target,
    prepare_traced_target,
)
from midrib.skeleton.traced.traced_graph import TracedGraph


@dataclass(frozen=True)
class TargetShape:
    """A target's cleaned shape, with any skeleton that was imported with it."""

    label: str
    cleaned: CleanedShape
    given_skeleton: Mask | None
    tracing: TracedGraph | None
    # A network from a GT folder. Until a brush changes it, `given_skeleton` is its whole axis.
    # If it is traced, an edit gives it a `tracing` too.
    network: NetworkRecord | None = None
    is_skeleton_edited: bool = False  # by a mend or a fix
    strands_cross: bool = True
    drawn: Mask | None = None  # where a person drew the width; it may reach beyond the shape

    @property
    def drawn_pixels(self) -> Mask | None:
        """The pixels of the shape whose width was drawn, if there are any."""
        if self.drawn is None or not (drawn := self.drawn & self.cleaned.shape).any():
            return None
        return drawn

    @classmethod
    def clean(
        cls,
        raw: RawTarget,
        holes: Holes,
        structure: Structure,
        *,
        by_width: bool = True,
        version: int = READING_VERSION,
        strands_cross: bool = True,
    ) -> Self:
        network = None if structure == "shape" else raw.network
        skeleton = network.mask(raw.shape) if network else raw.skeleton
        if raw.tracing or (network and network.tracing):
            holes = "keep"  # its shape is drawn from lines, so no hole or part of it is noise
        keeps_strokes = structure != "shape" and version > 1
        cleaned = clean_shape(raw.shape, holes, by_width=by_width, keeps_strokes=keeps_strokes)
        if structure == "tree" and version > 1 and holes != "keep" and skeleton is None:
            cleaned = fill_nuclei(cleaned)
        drawn = None if structure == "shape" else raw.drawn
        return cls(
            raw.label,
            cleaned,
            skeleton,
            raw.tracing,
            network,
            strands_cross=strands_cross,
            drawn=drawn,
        )

    def prepare(self, structure: Structure) -> PreparedTarget:
        """Compute its axis, its ladders and the suggested choice on that axis."""
        shape, skeleton = self.cleaned.shape, self.given_skeleton
        if self.tracing and self.network:
            axis, choice = self.network.axis(depths_in(shape)), self.network.choice
            return prepare_relinked_target(shape, structure, self.tracing, axis, choice)
        if self.tracing:
            return prepare_traced_target(shape, structure, self.tracing)
        if self.network is None or skeleton is None:
            return prepare_target(shape, structure, skeleton, strands_cross=self.strands_cross)
        mended = None if np.array_equal(skeleton, self.network.mask(shape)) else skeleton
        axis = self.network.axis(depths_in(shape))
        return prepare_decided_target(
            shape, structure, axis, self.network.choice, mended, strands_cross=self.strands_cross
        )
