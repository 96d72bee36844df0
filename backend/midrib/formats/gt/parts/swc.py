"""The part `swc`: a tree as points with radii and parents, in the item's unit."""

import numpy as np

from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.gt.parts.polyline import sample_indices
from midrib.skeleton.arrays import Floats

_SOMA, _DENDRITE = 1, 3  # readers expect one soma, and have no type for a root or a vessel


def write_swc(item: PartInput) -> dict[str, bytes]:
    networks, scale = item.networks, item.scale
    rows: list[str] = []

    def add(kind: int, point: Floats, width: float, parent: int) -> int:
        x, y, radius = map(scale.of, (*point, width / 2))
        rows.append(f"{len(rows) + 1} {kind} {x} {y} 0 {radius} {parent}\n")
        return len(rows)

    for network in networks:
        # For each strand, the point on it at which each of its children starts.
        forks: dict[int, dict[int, int]] = {index: {} for index in range(len(network.strands))}
        for index, strand in enumerate(network.strands):
            if strand.parent is not None:
                offsets = network.strands[strand.parent].line - strand.line[0]
                forks[strand.parent][index] = int(np.hypot(*offsets.T).argmin())
        starts: dict[int, int] = {}
        for index, (line, widths, *_) in enumerate(network.strands):
            last = starts.get(index, -1 if rows else 0) or add(_SOMA, line[0], widths[0], -1)
            ids = {0: last} if index in starts else {}
            for point in sorted(
                {*sample_indices(line).tolist(), *forks[index].values()} - ids.keys()
            ):
                last = ids[point] = add(_DENDRITE, line[point], widths[point], last)
            starts |= {child: ids[point] for child, point in forks[index].items()}
    header = f"# pixel_size {scale.pixel_size} {scale.unit}\n# id type x y z radius parent\n"
    return {"swc/{}.swc": (header + "".join(rows)).encode()}
