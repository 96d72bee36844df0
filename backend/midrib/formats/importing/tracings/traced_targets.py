"""Turns an item's tracings into targets, each with a shape that is drawn at its widths."""

from midrib.errors import InputError
from midrib.formats.importing.samples import RawTarget
from midrib.formats.importing.tracings.tracing import TracedTarget
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Size
from midrib.skeleton.traced.drawing import draw_discs, is_inside, line_discs
from midrib.skeleton.traced.segments import segments_of


def traced_targets(traced: list[TracedTarget], size: Size, notes: list[str]) -> list[RawTarget]:
    discs, length, area = [], 0, 0.0
    for target in traced:
        ends, lines, _ = segments_of(target.graph)
        centres, radii = line_discs(ends, lines)
        if (radius := radii.max()) > max(size):
            raise InputError(
                f"It is {2 * radius:,.0f} pixels wide in one place, which is more than its "
                "picture. Its widths are probably in another unit than its points."
            )
        length, area = length + len(centres), area + 2 * radii.sum()
        check_tracing(length=length, area=area)
        discs.append((centres, radii))
    targets = []
    for (label, graph), (centres, radii) in zip(traced, discs, strict=True):
        if not (inside := is_inside(centres, size)).any():
            notes.append("A tracing that lies wholly outside the picture gives no target.")
            continue
        if not inside.all():
            notes.append(
                "Part of its tracing lies outside the picture. It is measured, but not drawn."
            )
        targets.append(RawTarget(label, *draw_discs(centres, radii, size), graph))
    return targets
