"""Merges touching junction pixels into one junction."""

from collections import defaultdict

import numpy as np

from midrib.skeleton.arrays import Ints


def join_at_junctions(paths: list[Ints], forks: Ints) -> tuple[list[Ints], Ints]:
    """Extends each path to its junction's deepest pixel. Returns the branches and junctions.

    `forks` holds the junction pixels, deepest first, and `paths` are cut at every one of them.
    """
    is_fork = set(forks.tolist())
    inner_steps: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, path in enumerate(paths):
        first, last = int(path[0]), int(path[-1])
        if len(path) == 2 and first in is_fork and last in is_fork:
            inner_steps[first].append((last, index))
            inner_steps[last].append((first, index))

    junctions, absorbed = [], set()
    path_to_junction: dict[int, list[int]] = {}
    for deepest in forks.tolist():
        if deepest in path_to_junction:
            continue
        junctions.append(deepest)
        path_to_junction[deepest] = []
        reached = [deepest]
        for pixel in reached:
            for other, index in inner_steps[pixel]:
                if other not in path_to_junction:
                    path_to_junction[other] = [pixel, *path_to_junction[pixel]]
                    absorbed.add(index)
                    reached.append(other)

    branches = [
        [*path_to_junction.get(path[0], [])[::-1], *path, *path_to_junction.get(path[-1], [])]
        for path in (path.tolist() for index, path in enumerate(paths) if index not in absorbed)
    ]
    # A tracing's tip may lie right beside a line. It then counts as a fork that no path leaves.
    missed = is_fork.difference(*branches)
    for pixel in reversed(path_to_junction):
        if pixel in missed:
            branches.append([*path_to_junction[pixel][::-1], pixel])
            missed.difference_update(branches[-1])
    return [np.array(branch, np.int32) for branch in branches], np.array(junctions, np.int32)
