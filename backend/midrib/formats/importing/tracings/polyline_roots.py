"""Finds the roots of loose lines from their direction, as people draw from the base outwards."""

from scipy.cluster.hierarchy import DisjointSet


def drawn_roots(paths: list[list[int]]) -> list[int]:
    """Returns for each part the point from which most of its lines lead away, if there is one.

    Each path holds the points of a line, in the order in which they were drawn.
    """
    passing = {point: line for line, path in enumerate(paths) for point in path[1:-1]}
    arriving = {path[-1]: line for line, path in enumerate(paths)} | passing
    # A family is the lines that start at one point, and all that start on those in turn.
    parts, families = DisjointSet(range(len(paths))), DisjointSet(range(len(paths)))
    sources, first_lines = dict[int, int](), dict[int, int]()
    for line, path in enumerate(paths):
        parent = arriving[path[0]] if path[0] in arriving else sources.setdefault(path[0], line)
        families.merge(line, parent)
        for point in path:
            parts.merge(line, first_lines.setdefault(point, line))
    # A line that ends on the middle of another is a side branch that was drawn inwards.
    inward = {
        families[line]
        for line, path in enumerate(paths)
        if not families.connected(line, passing.get(path[-1], line))
    }
    return [
        point
        for point, line in sources.items()
        if families[line] not in inward and 2 * families.subset_size(line) > parts.subset_size(line)
    ]
