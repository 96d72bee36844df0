"""Computes one target with a fix. This is the slow part, and it holds no lock."""

from collections.abc import Sequence
from typing import NamedTuple

from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.core.items.geometry.build_targets import make_target
from midrib.server.core.items.geometry.drawn_widths import with_drawn
from midrib.server.core.items.geometry.earlier_targets import earlier_target
from midrib.server.core.items.geometry.strand_labels import register_strand_labels
from midrib.server.core.items.targets import copy_target
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Target
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.voting.axis_mapping import AxisMapping


class FixedTarget(NamedTuple):
    target: Target  # a new row, in no revision yet
    axis: Axis
    mapping: AxisMapping  # from the axis that it replaces
    earlier: Target | None  # the latest row with that shape and skeleton, if there is one


def fixed_target(site: Site, dataset: Dataset, old: Target, shape: TargetShape) -> FixedTarget:
    """A shape that returns gets its stored axis, so that its earlier answers fit it."""
    if earlier := earlier_target(site, old, shape):
        target = with_drawn(site.storage, copy_target(earlier), shape)
    else:
        (shape,) = register_strand_labels(site, dataset.id, [shape], is_import=False)
        target = make_target(site.storage, dataset.structure, shape)
    target.own_label = old.own_label
    old_axis, axis = (decode_axis(site.storage.read(t.axis)) for t in (old, target))
    return FixedTarget(target, axis, AxisMapping(old_axis, axis), earlier)


def shape_inputs(item: Item) -> Sequence[object]:
    """If these are the same under the lock, what was computed before it still holds."""
    return item.stage, item.revision, item.repairs
