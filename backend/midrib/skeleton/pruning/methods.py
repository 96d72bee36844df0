"""The table of pruning methods. See docs/contributors/add-a-pruning-method.md."""

from collections.abc import Callable
from typing import NamedTuple

from midrib.choices import Method
from midrib.skeleton.pruning.bpr import bpr_ladder
from midrib.skeleton.pruning.dce import dce_ladder
from midrib.skeleton.pruning.grafting import grafting_ladder
from midrib.skeleton.pruning.ladder import Ladder
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis


class PruningMethod(NamedTuple):
    title: str
    ladder: Callable[[ShapeAnalysis], Ladder]


METHODS: dict[Method, PruningMethod] = {
    "autoske": PruningMethod("AutoSke", lambda analysis: analysis.autoske),
    "dce": PruningMethod("DCE", dce_ladder),
    "bpr": PruningMethod("BPR", bpr_ladder),
    "grafting": PruningMethod("Grafting", grafting_ladder),
}


def all_ladders(analysis: ShapeAnalysis) -> dict[Method, Ladder]:
    return {name: method.ladder(analysis) for name, method in METHODS.items()}
