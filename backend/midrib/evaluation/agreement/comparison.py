"""Compares each automatic method with a GT, as in Tables 3 and 4 of the SkeView paper."""

from typing import NamedTuple

from midrib.evaluation.detection.pixel_matching import mean_distance
from midrib.formats.gt.graph import TargetTruth
from midrib.skeleton.axis.from_skeleton import axis_of_skeleton
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.methods import all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse


class MethodMeasures(NamedTuple):
    reconstruction_error: float
    simplicity: float
    endpoints: float
    aep: float
    aep_reverse: float


def compare_methods(target: TargetTruth) -> dict[str, MethodMeasures]:
    """Returns the measures by method. Those of the GT itself are under the key `gt`."""
    truth, analysis = target.skeleton, analyse(target.shape)
    skeletons: dict[str, Skeleton] = {
        method: Skeleton(analysis.axis, ladder.tips(ladder.best))
        for method, ladder in all_ladders(analysis).items()
    }
    given = axis_of_skeleton(target.shape, truth)
    skeletons["gt"] = Skeleton(given, range(given.tip_count))
    return {
        name: MethodMeasures(
            skeleton.reconstruction_error,
            skeleton.simplicity,
            len(skeleton.endpoints),
            mean_distance(skeleton.mask, truth),
            mean_distance(truth, skeleton.mask),
        )
        for name, skeleton in skeletons.items()
    }
