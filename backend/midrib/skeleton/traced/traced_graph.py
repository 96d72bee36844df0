"""One target of a tracing, as its file states it."""

from dataclasses import dataclass

import numpy as np

from midrib.skeleton.arrays import Floats, Ints, Mask

# A lateral at its parent's very first point would be its sibling, so it leaves this far along.
FIRST_FORK = 0.01  # pixels


@dataclass(frozen=True)
class TracedGraph:
    """Points, and straight links between them. It may have several parts, and loops.

    x and y are the picture's columns and rows. z and the radii are in widths of a pixel.
    """

    points: Floats  # N x 3 of (x, y, z); z is 0 in a flat tracing
    radii: Floats  # for each point, or NaN where the file states none
    links: Ints  # M x 2 of points, from a strand's base towards its tip
    # For each link:
    strands: Ints  # the strand that it is part of; a strand's links follow each other
    labels: tuple[str, ...]  # "" for none
    is_attachment: Mask  # it only ties a strand to its parent, and has no length of its own
    # Points:
    roots: Ints  # at most one in each part; loose polylines may state none
    somas: Ints  # their radius is a cell body's, and not that of the strands that leave them


def is_start_borrowed(tracing: TracedGraph, links: Ints, strands: Ints) -> Mask:
    """Tells for each link whether the radius at its first point is not its own strand's.

    A point's radius is that of a soma, of the strand that arrives, or else of the first to leave.
    """
    owners = np.zeros(len(tracing.points), np.int32)
    owners[tracing.links[::-1, 0]] = tracing.strands[::-1]
    owners[tracing.links[:, 1]] = tracing.strands
    return np.asarray((owners[links[:, 0]] != strands) | np.isin(links[:, 0], tracing.somas))
