"""Prepares a target for annotation: computes its axis, its ladders and the suggested skeleton."""

from typing import NamedTuple

from midrib.choices import Method, Structure
from midrib.skeleton.arrays import Mask
from midrib.skeleton.automatic import best_tips
from midrib.skeleton.axis.from_skeleton import axis_of_skeleton
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.medial import FramedShape, frame_shape
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.suggestion import Suggestion, suggest
from midrib.skeleton.pruning.autoske import autoske_ladder
from midrib.skeleton.pruning.ladder import Ladder
from midrib.skeleton.pruning.methods import all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.traced.from_axis import stated_in_tracing
from midrib.skeleton.traced.traced_graph import TracedGraph
from midrib.skeleton.traced.traced_suggestion import traced_suggestion
from midrib.skeleton.voting.axis_mapping import AxisMapping


class PreparedTarget(NamedTuple):
    framed: FramedShape
    ladders: dict[Method, Ladder]
    suggestion: Suggestion


def prepare_target(
    shape: Mask, structure: Structure, given: Mask | None = None, *, strands_cross: bool = True
) -> PreparedTarget:
    """`given` is an imported skeleton."""
    if given is None:
        analysis = analyse(shape, structure)
        # The other methods choose a body's few limbs, which a network does not have.
        ladders: dict[Method, Ladder]
        ladders = all_ladders(analysis) if structure == "shape" else {"autoske": analysis.autoske}
        suggestion = suggest(
            analysis.axis, shape, best_tips(analysis), structure, strands_cross=strands_cross
        )
        return PreparedTarget(analysis.framed, ladders, suggestion)
    # The other methods also need tips on the boundary, which an imported skeleton may lack.
    axis = axis_of_skeleton(shape, given)
    tips = tuple(range(axis.tip_count))
    suggestion = suggest(axis, shape, tips, structure, strands_cross=strands_cross)
    # Its author has already pruned and cut what they wanted. A cut of one step takes no pixel.
    offsets = suggestion.axis.offsets
    cuts = tuple(cut for cut in suggestion.choice.cuts if offsets[cut + 1] - offsets[cut] == 2)
    suggestion = suggestion._replace(choice=suggestion.choice._replace(tips=tips, cuts=cuts))
    return PreparedTarget(frame_shape(shape), {"autoske": autoske_ladder(axis)}, suggestion)


def prepare_traced_target(
    shape: Mask, structure: Structure, tracing: TracedGraph
) -> PreparedTarget:
    suggestion = traced_suggestion(tracing, shape, structure)
    ladder = autoske_ladder(suggestion.axis)
    return PreparedTarget(frame_shape(shape), {"autoske": ladder}, suggestion)


def prepare_relinked_target(
    shape: Mask, structure: Structure, tracing: TracedGraph, axis: Axis, choice: Choice
) -> PreparedTarget:
    """`tracing` was made from a decided network's axis and choice, and has been edited since."""
    prepared = prepare_traced_target(shape, structure, tracing)
    fresh, stated = prepared.suggestion, stated_in_tracing(axis.ends, choice)
    transferred = AxisMapping(axis, fresh.axis).transfer_vote(choice, stated, fresh.choice).choice
    return prepared._replace(suggestion=fresh._replace(choice=transferred))


def prepare_decided_target(
    shape: Mask,
    structure: Structure,
    axis: Axis,
    choice: Choice,
    mended: Mask | None = None,
    *,
    strands_cross: bool = True,
) -> PreparedTarget:
    """Prepares a network that was already decided, with its axis and markup.

    If a brush has changed the axis's pixels, `mended` holds them, and the markup is transferred.
    """
    if structure != "tree":
        choice = choice._replace(roots=())
    if mended is None:
        ladder = autoske_ladder(axis)
        return PreparedTarget(frame_shape(shape), {"autoske": ladder}, Suggestion(axis, choice, []))
    prepared = prepare_target(shape, structure, mended, strands_cross=strands_cross)
    fresh = prepared.suggestion
    transferred = AxisMapping(axis, fresh.axis).transfer_vote(choice, choice, fresh.choice).choice
    return prepared._replace(suggestion=fresh._replace(choice=transferred))
