"""Computes the targets that a corrected mask gives an item. This is slow, and holds no lock."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import inspect

from midrib.errors import InputError
from midrib.formats.files.pictures import decode_mask
from midrib.formats.importing.samples import RawTarget, encode_outlines
from midrib.formats.predictions.matching_targets import PresentTarget, match_targets
from midrib.formats.predictions.predicted import Predicted, Reading
from midrib.formats.stored.axis import read_axis
from midrib.server.core.items.geometry.build_targets import cleaner_of, make_target, read_shapes
from midrib.server.core.items.geometry.drawn_widths import read_drawn
from midrib.server.core.items.geometry.earlier_targets import EarlierTargets
from midrib.server.core.items.geometry.item_extras import store_extras
from midrib.server.core.items.geometry.mended_votes import RevisionMapping
from midrib.server.core.items.labels import kept_positions
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Target
from midrib.skeleton.arrays import Mask
from midrib.skeleton.choice import Choice
from midrib.skeleton.voting.axis_mapping import TransferredVote

# Below this, it is another shape than the voters saw, even if they left its suggestion unedited.
_LEAST_IOU = 0.8
_LOADED_COLUMNS = [each.key for each in inspect(Item).column_attrs if not each.deferred]


@dataclass(frozen=True)
class NewShapes:
    columns: dict[str, Any]  # the item's new values
    extras: str | None
    targets: list[Target]  # new rows, in no revision yet
    mapping: RevisionMapping  # from the targets that it had last
    before: list[Mask]
    after: list[Mask]
    keeps_positions: bool  # of all that it had, so that the labels of targets stay as they are


class _Source(NamedTuple):
    """A target that the item has, or has dropped."""

    present: PresentTarget
    raw: RawTarget  # what it is made from
    drawn: Mask | None
    position: int | None  # in its revision


def new_shapes(
    site: Site, dataset: Dataset, item: Item, found: Predicted, reading: Reading
) -> NewShapes | None:
    """Returns None if the item has those shapes already. It adds to the notes of `found`.

    The item's new outlines hold each unchanged target as it was given, so that its repairs still
    apply to it, and it comes out with the same shape and axis.
    """
    if item.stage == "preparing" and item.revision and not item.failure:
        raise InputError("Its item is being prepared again. Upload it once that is done.")
    with site.read() as db:
        earlier = EarlierTargets(site, db, item)
    revision = item.revision_sent_back if item.stage == "outlining" else item.revision
    old = earlier.revisions.get(revision, [])
    sources = _sources(site, dataset, item, old)
    successors, further = match_targets([source.present for source in sources], found, reading)
    raws = {
        at: _successor(dataset, item, sources[at], successors[at], found)
        for at in sorted(successors)
    }
    unchanged = {at for at, raw in raws.items() if raw is sources[at].raw}
    if item.stage == "shaped" and len(unchanged) == len(sources) and not further:
        return None
    _check_replaceable(site, item, old)
    positions = [sources[at].position for at in raws if not sources[at].present.is_dropped]
    if not (positions or further) and (old or not dataset.shows_photographs):
        raise InputError("It shows no shape. To take a target away, drop it on its item's page.")
    added = [RawTarget(each.label, each.shape.decode(), drawn=found.drawn) for each in further]
    outlines = site.storage.put(encode_outlines([*raws.values(), *added], marks_drawn=True))
    columns = _renumbered(item, list(raws), unchanged) | {"outlines": outlines}
    columns["is_outlined_by_model"] = found.is_by_model

    changed = Item(**{name: getattr(item, name) for name in _LOADED_COLUMNS} | columns)
    _, decoded, shapes = read_shapes(site, dataset, changed)
    targets = [
        earlier.copy_for(shape, position) or make_target(site.storage, dataset.structure, shape)
        for position, shape in enumerate(shapes)
    ]
    columns["is_cleaned"] = any(s.cleaned.holes_filled or s.cleaned.specks_dropped for s in shapes)
    positions += [None] * len(added)
    before = [source.present.shape for source in sources if not source.present.is_dropped]
    after = [shape.cleaned.shape for shape in shapes]
    mapping = RevisionMapping.between(site.storage, old, targets, positions)
    axes = [
        axis if axis is None or at is None or _is_similar(before[at], shape) else _NoVoteMoves()
        for axis, at, shape in zip(mapping.axes, positions, after, strict=True)
    ]
    return NewShapes(
        columns,
        store_extras(site.storage, dataset, changed, decoded),
        targets,
        mapping._replace(axes=axes),
        before,
        after,
        keeps_positions=item.stage == "shaped" and len(raws) == len(sources),
    )


def _is_similar(before: Mask, after: Mask) -> bool:
    return bool(np.count_nonzero(before & after) >= _LEAST_IOU * np.count_nonzero(before | after))


class _NoVoteMoves:
    def transfer_vote(
        self, vote: Choice, old_suggestion: Choice, suggestion: Choice
    ) -> TransferredVote:
        return TransferredVote(suggestion, is_whole=False)


def _sources(site: Site, dataset: Dataset, item: Item, old: list[Target]) -> list[_Source]:
    """If the item's files no longer give its targets, those are taken as they are stored."""
    if item.stage != "shaped" or item.drawn_revision:
        stored = [(target, decode_mask(site.storage.read(target.shape))) for target in old]
        return [
            _Source(
                PresentTarget(shape, None, False), RawTarget(t.label, shape, drawn=drawn), drawn, at
            )
            for at, (t, shape) in enumerate(stored)
            for drawn in [read_drawn(site.storage, t.drawn)]
        ]
    _, decoded, shapes = read_shapes(site, dataset, item, with_dropped=True)
    positions = dict(zip(kept_positions(item.dropped_targets), range(len(old)), strict=False))
    return [
        _Source(
            PresentTarget(shape.cleaned.shape, raw.shape, at not in positions),
            raw,
            shape.drawn_pixels,
            positions.get(at),
        )
        for at, (raw, shape) in enumerate(zip(decoded.targets, shapes, strict=True))
    ]


def _successor(
    dataset: Dataset, item: Item, source: _Source, mask: Mask, found: Predicted
) -> RawTarget:
    """Returns the source's own `raw` if the mask changes nothing."""
    present, raw = source.present, source.raw
    if np.array_equal(mask, present.shape):
        return raw
    clean = cleaner_of(dataset, item)
    # A folder that is sent again for a few corrections must not undo the repairs of all the rest.
    unrepaired = clean(raw).cleaned.shape if item.repairs else present.shape
    if np.array_equal(mask, raw.shape) or np.array_equal(mask, unrepaired):
        if not np.array_equal(unrepaired, present.shape):
            found.notes.append("It has a shape as that was before its repairs, and those stay.")
        return raw
    drawn = [pixels & mask for pixels in (source.drawn, found.drawn) if pixels is not None]
    new = RawTarget(raw.label, mask, drawn=np.logical_or.reduce(drawn) if drawn else None)
    shape = clean(new)
    if not np.array_equal(shape.cleaned.shape, mask):
        found.notes.append(
            "Its small holes or specks are cleaned away, as its item's setting says."
        )
    if np.array_equal(shape.cleaned.shape, present.shape):
        return raw
    if raw.skeleton is not None and not raw.network and mask[raw.skeleton].all():
        return replace(new, skeleton=raw.skeleton)
    if raw.skeleton is not None or raw.network:
        found.notes.append("Its axis is computed anew, and the skeleton that was imported goes.")
    return new


def _check_replaceable(site: Site, item: Item, old: list[Target]) -> None:
    if item.drawn_revision or any(read_axis(site.storage.read(t.axis)).tracing for t in old):
        raise InputError(
            "Its item is a tracing, and a mask would lose its roots, links and labels. "
            "Mend the tracing instead."
        )


def _renumbered(item: Item, kept: list[int], unchanged: set[int]) -> dict[str, Any]:
    """The columns that name targets by position. A changed target's repairs are in its new mask."""
    moved = {old: new for new, old in enumerate(kept)} if item.stage == "shaped" else {}

    def by_new_position(values: dict[str, Any] | None) -> dict[str, Any] | None:
        pairs = ((int(at), value) for at, value in (values or {}).items())
        return {str(moved[at]): value for at, value in pairs if at in moved} or None

    repairs = [
        {**repair, "target": moved[repair["target"]]}
        for repair in item.repairs or []
        if repair["target"] in unchanged & moved.keys()
    ]
    return {
        "repairs": repairs or None,
        "target_labels": by_new_position(item.target_labels),
        "dropped_targets": by_new_position(item.dropped_targets),
    }
