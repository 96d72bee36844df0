"""Reads a drawn item's stored tracing as an import would today, and relates it to the drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from midrib.choices import TracingUnit
from midrib.errors import InputError
from midrib.formats.importing.item_scale import item_scale
from midrib.formats.importing.pixels.calibration import SampleCalibration
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.samples import SampleFiles
from midrib.formats.importing.targets import DecodedSample, read_targets
from midrib.formats.importing.tracings.placement import with_placement
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis_conversion import decode_axis
from midrib.formats.stored.calibration import CALIBRATION, Calibration
from midrib.server.core.items.geometry.drawn_targets import drawn_targets
from midrib.server.core.items.geometry.mended_votes import VoteMapping
from midrib.server.core.items.labels import kept_positions
from midrib.server.core.items.scales import given_scale
from midrib.server.core.items.targets import targets_of
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.voting.axis_mapping import AxisMapping, TransferredVote
from midrib.skeleton.voting.traced_matching import lie_in_same_place


@dataclass(frozen=True)
class NewReading:
    files: SampleFiles
    decoded: DecodedSample
    shapes: list[TargetShape]  # also those that a manager has dropped
    stated: Calibration | None
    notes: list[str]

    @classmethod
    def of(cls, site: Site, dataset: Dataset, item: Item, unit: TracingUnit) -> Self:
        """Raises `InputError` if an import would refuse the files."""
        if item.stage != "shaped":
            raise InputError("It is being prepared or outlined, or its preparation has failed.")
        files = {role: site.storage.read(digest) for role, digest in item.files.items()}
        notes: list[str] = []
        if CALIBRATION not in files and (
            pictured := SampleCalibration(files, []).stated(files, [])
        ):
            files[CALIBRATION] = pictured.encode()
        files = with_placement(files, unit, given_scale(item) or given_scale(dataset), notes)
        decoded = read_targets(files, dataset.source, MaskRules(min_area=item.min_area))
        if not decoded.targets:
            raise InputError("Its tracing gives no target.")
        shapes = [TargetShape.clean(raw, item.holes, dataset.structure) for raw in decoded.targets]
        stated = item_scale(files, decoded.scale, None).stated
        return cls(files, decoded, shapes, stated, notes + decoded.notes)


class _NoMapping:
    def transfer_vote(
        self, vote: Choice, old_suggestion: Choice, suggestion: Choice
    ) -> TransferredVote:
        return TransferredVote(suggestion, is_whole=False)


@dataclass(frozen=True)
class Correspondence:
    """How an item's present targets relate to those of a new reading."""

    has_same_targets: bool  # if so, a position means the same in both, and so labels and drops stay
    is_moved: bool
    sources: list[int]  # for each present target, its position among all that the files gave
    mappings: list[VoteMapping]  # for each present target

    @classmethod
    def of(cls, site: Site, item: Item, axes: Sequence[Axis]) -> Self:
        def axis_of(digest: str) -> Axis:
            return decode_axis(site.storage.read(digest))

        with site.read() as db:
            present = [axis_of(target.axis) for target in targets_of(db, item.id, item.revision)]
        sources = [at for at, _ in zip(kept_positions(item.dropped_targets), present, strict=False)]
        drawn = [axis_of(target.axis) for target in drawn_targets(site, item)]
        is_same, is_moved = len(drawn) == len(axes), not lie_in_same_place(drawn, axes)
        repaired = {repair["target"] for repair in item.repairs or []}
        # A vote on another size, or on a repaired drawing, says nothing of the tracing itself.
        mappings: list[VoteMapping] = [
            AxisMapping(old, axes[source])
            if is_same and source not in repaired and lie_in_same_place([old], [axes[source]])
            else _NoMapping()
            for source, old in zip(sources, present, strict=True)
        ]
        return cls(is_same, is_moved, sources, mappings)
