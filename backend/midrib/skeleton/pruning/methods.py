"""The pruning methods, by name."""

from collections.abc import Callable

from midrib.choices import Method
from midrib.skeleton.pruning.bpr import bpr_ladder
from midrib.skeleton.pruning.dce import dce_ladder
from midrib.skeleton.pruning.grafting import grafting_ladder
from midrib.skeleton.pruning.ladder import Ladder
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis

METHODS: dict[Method, Callable[[ShapeAnalysis], Ladder]] = {
    "autoske": lambda analysis: analysis.autoske,
    "dce": dce_ladder,
    "bpr": bpr_ladder,
    "grafting": grafting_ladder,
}


def all_ladders(analysis: ShapeAnalysis) -> dict[Method, Ladder]:
    return {method: ladder(analysis) for method, ladder in METHODS.items()}
