"""Checks that the ids in an answer make a skeleton. This takes no geometry."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import InvalidError
from midrib.server.core.items.targets import TargetRow
from midrib.server.core.schemas import Markup, TargetAnswer, TargetTips
from midrib.server.store.tables import Dataset
from midrib.skeleton.choice import Choice, sorted_pairs

_Tips = TypeVar("_Tips", bound=TargetTips)
_markup_sets_of = attrgetter(*Markup.model_fields)


def checked_tips(
    dataset: Dataset | Membership,
    targets: Sequence[TargetRow],
    choices: Sequence[_Tips],
    *,
    is_final: bool = True,
) -> list[_Tips]:
    """Returns the choices in the order of the targets, with each set of ids sorted."""
    if sorted(choice.id for choice in choices) != sorted(target.id for target in targets):
        expected = ", ".join(str(target.id) for target in targets)
        raise InvalidError(f"List each of the item's targets once. Their ids are: {expected}.")
    given = {choice.id: choice for choice in choices}
    for target in targets:
        if is_final:
            given[target.id] = _with_allowed_labels(dataset, target, given[target.id])
        _check_choice(dataset, target, given[target.id], is_final)
    return [_with_sorted_sets(given[target.id]) for target in targets]


def count_edits(targets: Sequence[TargetRow], choices: Sequence[TargetTips]) -> int | None:
    """The tips and marks in which checked skeletons differ from the suggestions, if any."""
    pairs = [pair for pair in zip(targets, choices, strict=False) if pair[1].has_skeleton]
    if not pairs or any(target.suggestion is None for target, _ in pairs):
        return None
    return sum(_edits_to(target, choice) for target, choice in pairs)


def _edits_to(target: TargetRow, choice: TargetTips) -> int:
    if target.network is None:
        return len(set(choice.tips).symmetric_difference(target.suggestion or ()))
    suggested = target.with_suggested_markup(target.suggestion or ())
    return Choice.read(dict(choice)).edits_from(suggested)


def check_point(point: tuple[int, int] | None, width: int, height: int) -> None:
    if point and not (point[0] < width and point[1] < height):
        raise InvalidError(
            f"The point {list(point)} is outside the picture, which has {width} by {height} pixels."
        )


def _with_allowed_labels(dataset: Dataset | Membership, target: TargetRow, choice: _Tips) -> _Tips:
    """Drops the labels that a manager has removed, since the answer may be older than that."""
    # A tracing's own labels are allowed even if the dataset's list had no room for them.
    allowed = {*dataset.labels, *target.suggested_markup.get("labels", ())}
    if target.network is None or allowed.issuperset(choice.labels):
        return choice
    if unknown := choice.labels.keys() - allowed - set(dataset.removed_labels):
        raise InvalidError(f"{min(unknown)!r} is not one of the dataset's labels.")
    labels = {label: segments for label, segments in choice.labels.items() if label in allowed}
    return choice.model_copy(update={"labels": labels})


def _check_choice(
    dataset: Dataset | Membership, target: TargetRow, choice: TargetTips, is_final: bool
) -> None:
    kept = set(choice.tips)
    history = choice.history if isinstance(choice, TargetAnswer) else []
    named = kept.union(*(step.added + step.removed for step in history))
    if unknown := named.difference(*(group["tips"] for group in target.tip_groups)):
        raise InvalidError(f"Unknown tip {min(unknown)}: target {target.id} has no such tip.")
    if is_final and len(given := choice.in_place_of_skeleton) > 1:
        raise InvalidError(f"Target {target.id} has both `{given[0]}` and `{given[1]}`. Give one.")
    for group in target.tip_groups if kept or choice.has_skeleton else ():
        if (count := len(kept.intersection(group["tips"]))) < group["fewest"]:
            raise InvalidError(
                f"Too few tips for target {target.id}: a part with no loop keeps at least "
                f"{group['fewest']}, and the part with tip {group['tips'][0]} has {count}."
            )
    markups: list[Markup] = [choice, *history]
    for markup in markups:
        if any(_markup_sets_of(markup)):
            _check_markup(dataset, target, markup)
    tip_count = sum(len(group["tips"]) for group in target.tip_groups)
    if stray := {root for root in choice.roots if root < tip_count} - kept:
        raise InvalidError(f"The root {min(stray)} is not among the tips that are kept.")
    is_all_cut = target.network and set(target.network["loops"]) == set(choice.cuts) != set()
    if is_all_cut and choice.has_skeleton and not kept:
        raise InvalidError(f"The cuts leave nothing of target {target.id}.")


def _check_markup(dataset: Dataset | Membership, target: TargetRow, markup: Markup) -> None:
    def refuse_any(segments: Iterable[int], reason: str) -> None:
        for segment in segments:
            raise InvalidError(f"In target {target.id}, {reason.format(segment)}.")

    if target.network is None:
        raise InvalidError(
            "Cuts, crossings, roots, labels, continuations and breaks need a dataset of networks "
            "or trees."
        )
    if markup.roots and dataset.structure != "tree":
        raise InvalidError("Roots need a dataset of trees.")
    labelled = [segment for segments in markup.labels.values() for segment in set(segments)]
    pairs = [*markup.crossings, *markup.continuations]
    named = {*labelled, *(segment for pair in pairs for segment in pair)}
    count, loops = target.network["segment_count"], target.network["loops"]
    refuse_any((segment for segment in named if not 0 <= segment < count), "there is no segment {}")
    refuse_any(set(markup.cuts).difference(loops), "segment {} is on no loop to cut")
    refuse_any((a for a, b in markup.crossings if a == b), "a crossing names segment {} twice")
    doubled = (a for a, b in markup.continuations if a == b)
    refuse_any(doubled, "a continuation names segment {} twice")
    nodes = range(target.network.get("node_count", 2 * count))
    unknown = (node for node in (*markup.roots, *markup.breaks) if node not in nodes)
    refuse_any(unknown, "there is no node {}")
    if len(labelled) > len(set(labelled)):
        raise InvalidError(f"In target {target.id}, a segment has two labels.")


def _with_sorted_sets(choice: _Tips) -> _Tips:
    """Any field that is not named here stays as it was given."""
    labels = sorted(choice.labels.items())
    sets = {
        "tips": sorted(set(choice.tips)),
        "cuts": sorted(set(choice.cuts)),
        "crossings": sorted_pairs(choice.crossings),
        "roots": sorted(set(choice.roots)),
        "labels": {label: sorted(set(segments)) for label, segments in labels if segments},
        "continuations": sorted_pairs(choice.continuations),
        "breaks": sorted(set(choice.breaks)),
    }
    return choice.model_copy(update=sets)
