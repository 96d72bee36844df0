"""Finds the limbs whose skeleton bends aside at the very end, and draws each a straight end.

Where a limb ends round or blunt, the axis fans out to small bumps or to the corners. Pruning keeps
one ray of that fan, which looks like a hook.
"""

import math

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel
from midrib.skeleton.kernels.contours import arc_between
from midrib.skeleton.kernels.distances import DistanceField
from midrib.skeleton.kernels.neighbours import SIMPLE, neighbours, step
from midrib.skeleton.kernels.pruning import other_end, strip_tips
from midrib.skeleton.kernels.ridge import SET, TIP

# These three are in radii. A square corner is 1.41 radii from the fork of its branch.
FAN_REACH = 1.6
_MAX_SWERVE = 0.3
_SAME_TIP_ARC = 0.25
_MIN_SWERVE_PIXELS = 2.0
_MIN_STEM_PIXELS = 4
_MAX_LOSS = 0.008  # a bend that leads to more of the shape than this share is no hook


@inline
def _distance(first: int, second: int, width: int) -> float:
    dx, dy = first % width - second % width, first // width - second // width
    return math.sqrt(dx * dx + dy * dy)


@inline
def _in_fan(field: DistanceField, pixel: int, tip: int) -> bool:
    return _distance(pixel, tip, field.width) <= FAN_REACH * math.sqrt(field.depth[pixel]) + 1


@inline
def _distance_from_line(pixel: int, start: int, back: int, width: int) -> float:
    """Returns the distance of a pixel from the line through two others."""
    x, y = start % width, start // width
    cross = (pixel % width - x) * (y - back // width) - (pixel // width - y) * (x - back % width)
    return abs(cross) / _distance(start, back, width)


@inline
def _cusp_area(field: DistanceField, pixel: int, tip: int) -> float:
    """Returns the area between a pixel's disc and the disc's two tangents from a tip."""
    radius, reach = math.sqrt(field.depth[pixel]), _distance(pixel, tip, field.width) + 1
    tangent = math.sqrt(max(reach * reach - radius * radius, 0))
    return radius * (tangent - radius * math.atan2(tangent, radius))


@kernel
def _straight_ray(
    field: DistanceField, branch: Ints, ends_in_tip: bool, area: int, ray: Ints
) -> int:
    """If a branch has a hook, writes its straight continuation to `ray`.

    The branch's pixels start at its tip. Returns the number of pixels in the ray, which starts on
    the branch, or 0 if there is no hook.
    """
    width, elbow = field.width, 0
    while elbow + 1 < len(branch) and _in_fan(field, branch[elbow + 1], branch[0]):
        elbow += 1
    start, radius = branch[elbow], math.sqrt(field.depth[branch[elbow]])
    stem = min(max(int(radius), 2 * _MIN_STEM_PIXELS), len(branch) - 1 - elbow)
    back = branch[elbow + stem]
    if stem < max(radius / 2, _MIN_STEM_PIXELS) or (
        ends_in_tip and _in_fan(field, back, branch[-1])
    ):
        return 0
    if _distance_from_line(branch[0], start, back, width) <= max(
        _MAX_SWERVE * radius, _MIN_SWERVE_PIXELS
    ):
        return 0
    bend = elbow
    while _distance_from_line(branch[bend - 1], start, back, width) <= _MIN_SWERVE_PIXELS / 2:
        bend -= 1
    if _cusp_area(field, branch[bend], branch[0]) > _MAX_LOSS * area:
        return 0
    x, y = start % width, start // width
    dx, dy = x - back % width, y - back // width
    count, longer = 0, max(abs(dx), abs(dy))
    while True:
        column, row = x + count * dx / longer + 0.5, y + count * dy / longer + 0.5
        ray[count] = int(row) * width + int(column)
        if not field.grid[ray[count]]:
            # A ray that runs far on has found another limb, not the end of this one.
            return count if _distance(start, ray[count - 1], width) <= 2 * radius + 2 else 0
        count += 1


@kernel
def _draw(ridge: Bytes, width: int, ray: Ints) -> int:
    """Draws the ray from where it last leaves the ridge. Returns that index in the ray, or -1."""
    last_touch = len(ray) - 1
    while not neighbours(ridge, width, ray[last_touch]):
        last_touch -= 1
    if last_touch == len(ray) - 1 or ridge[ray[last_touch]]:
        return -1
    first = last_touch
    while not ridge[ray[first - 1]] and neighbours(ridge, width, ray[first - 1]):
        first -= 1
    for index in range(first, len(ray)):
        touches_a_tip = False
        for direction in range(8):
            touches_a_tip |= ridge[ray[index] + step(direction, width)] & TIP > 0
        if touches_a_tip or not SIMPLE[neighbours(ridge, width, ray[index])]:
            for pixel in ray[first:index]:
                ridge[pixel] = 0
            return -1
        ridge[ray[index]] = SET
    ridge[ray[-1]] |= TIP
    return first


@kernel
def straighten_hooks(
    field: DistanceField, ridge: Bytes, path: Ints, offsets: Ints, ends: Ints, pool: Ints, best: int
) -> tuple[Ints, Ints]:
    """Checks each tip of `pool` for a hook, on the rung that adds it or the one with `best` tips.

    `path` holds the axis's pixels. Returns the pixels that were drawn, and a row of three pixels
    for each hook: its tip, the straight tip (which the axis may have had already), and its elbow.
    """
    node_count, area = ends.max() + 1, 0
    for run in range(len(field.runs)):
        area += field.runs[run, 1] - field.runs[run, 0]
    is_kept = np.zeros(len(pool), np.bool_)
    is_kept[pool[:best]] = True
    towards = strip_tips(ends, node_count, is_kept)
    # As in `pruning`, the XOR of a node's kept segments leads from one of two to the other.
    degree, links = np.zeros(node_count, np.int32), np.zeros(node_count, np.int32)
    inward, node_pixels = np.full(node_count, -1, np.int32), np.empty(node_count, np.int32)
    for segment in range(len(ends)):
        for which in range(2):
            node = ends[segment, which]
            node_pixels[node] = path[offsets[segment + which] - which]
            if towards[segment] < 0:
                degree[node] += 1
                links[node] ^= segment
            elif towards[segment] != node:
                inward[node] = segment

    tip_pixels = node_pixels[: len(pool)]
    tips_in_turn = tip_pixels[np.argsort(field.nearest[tip_pixels], kind="mergesort")]
    tip_cracks = field.nearest[tips_in_turn]
    branch, ray = np.empty_like(path), np.empty(field.width + len(ridge) // field.width, np.int32)
    drawn, hooks, found = [np.int32(0)][:0], np.empty((len(pool), 3), np.int32), 0
    for rank in range(len(pool)):
        tip = pool[rank]
        node, length = int(tip), 1
        segment = int(links[tip] if rank < best else inward[tip])
        branch[0] = node_pixels[tip]
        while segment >= 0:
            pixels = path[offsets[segment] : offsets[segment + 1]]
            for index in range(1, len(pixels)):
                branch[length] = pixels[index if ends[segment, 0] == node else -1 - index]
                length += 1
            inward[node] = -1
            node = other_end(ends, segment, node)
            if rank >= best:
                segment = inward[node]
            else:
                segment = segment ^ links[node] if degree[node] == 2 else -1
        count = _straight_ray(field, branch[:length], node < len(pool), area, ray)
        if count == 0:
            continue

        straight, nearest = -1, _SAME_TIP_ARC * math.sqrt(field.depth[ray[0]]) + 1
        goal = field.nearest[ray[count - 1]]
        position = np.searchsorted(tip_cracks, goal)
        for pixel in tips_in_turn[max(position - 1, 0) : position + 1]:
            arc = arc_between(field.contours, field.nearest[pixel], goal)
            if arc < nearest:
                straight, nearest = pixel, arc
        first = _draw(ridge, field.width, ray[:count]) if straight < 0 else -1
        if first >= 0:
            straight = ray[count - 1]
            for pixel in ray[first:count]:
                drawn.append(pixel)
        if straight >= 0:
            hooks[found, 0], hooks[found, 1], hooks[found, 2] = node_pixels[tip], straight, ray[0]
            found += 1
    return np.array(drawn, np.int32), hooks[:found]
