"""Whether crossings are suggested where strands cross, and only there, on drawn networks.

The constants in `skeleton/network/crossing_fit.py` were chosen on the seeds 0 to 3, and by looking
at five retinas of DRIVE. The figures are for other seeds.
"""

import numpy as np
import typer

from benchmarks.support import drawn_networks as drawn
from midrib.skeleton.arrays import Mask
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.suggestion import Suggestion
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.target_axis import prepare_target

WIDTHS, ANGLES = (3, 5, 7, 9, 13, 17), (30, 40, 50, 60, 75, 90)
_NEAR = 20  # px from the true place


def _suggested(given: Mask, *, strands_cross: bool = True) -> tuple[Mask, Suggestion]:
    shape = clean_shape(given, "small").shape
    return shape, prepare_target(shape, "network", strands_cross=strands_cross).suggestion


def count_error(mesh: drawn.Drawing, *, strands_cross: bool = True) -> float:
    """The error in the number of branches, as a share."""
    shape, (axis, choice, _) = _suggested(mesh.shape, strands_cross=strands_cross)
    return len(measure_network(axis, shape, choice, "network").branches) / mesh.branches - 1


def found_crossings(drawing: drawn.Drawing) -> list[bool]:
    """Tells for each drawn crossing whether two strands are suggested to pass through it."""
    axis, choice, _ = _suggested(drawing.shape)[1]
    routes = filter(None, map(CrossingRouter(axis).route, choice.crossings))
    nodes = [[axis.ends[step] for step in (route.first, route.last)] for route in routes]
    places = axis.nodes[np.array(nodes, int).reshape(-1, 2), :2].mean(axis=1)
    return [bool((np.hypot(*(places - true).T) < _NEAR).sum() >= 2) for true in drawing.crossings]


def _summary(errors: list[float]) -> str:
    within = sum(abs(error) <= 0.1 for error in errors)
    return f"mean {np.mean(errors):+.1%}, worst {max(errors, key=abs):+.0%}, {within} within 10%"


def main(first_seed: int = 100, seeds: int = 10) -> None:
    numbers = range(first_seed, first_seed + seeds)
    for kind in drawn.MESHES:
        meshes = [drawn.mesh(kind, width, seed) for width in WIDTHS for seed in numbers]
        crossing = _summary([count_error(mesh) for mesh in meshes])
        never = _summary([count_error(mesh, strands_cross=False) for mesh in meshes])
        print(f"{len(meshes)} {kind}: {crossing}. If strands never cross: {never}")
    drawings = {
        kind: [drawn.crossings(kind, angle, seed) for angle in ANGLES for seed in numbers]
        for kind in drawn.CROSSINGS
    }
    drawings["over a mesh"] = [drawn.crossed_mesh(w, seed) for w in WIDTHS for seed in numbers]
    for kind, pictures in drawings.items():
        found = [is_found for picture in pictures for is_found in found_crossings(picture)]
        print(f"Crossings, {kind}: {sum(found)} of {len(found)}, {np.mean(found):.1%}")


if __name__ == "__main__":
    typer.run(main)
