"""The pruning methods, by name."""

from midrib.choices import Method
from midrib.skeleton.autoske import autoske_ladder
from midrib.skeleton.axis import Axis
from midrib.skeleton.ladder import Ladder
from midrib.skeleton.medial import Survey


def all_ladders(survey: Survey, axis: Axis) -> dict[Method, Ladder]:
    return {"autoske": autoske_ladder(axis)}
