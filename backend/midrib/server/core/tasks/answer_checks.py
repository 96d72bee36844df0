"""Whether a choice of ids is a skeleton. That takes no geometry."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import InvalidError
from midrib.server.core.items.targets import TargetRow
from midrib.server.core.schemas import Markup, TargetAnswer, TargetTips
from midrib.server.store.tables import Dataset

_Tips = TypeVar("_Tips", bound=TargetTips)


def checked_tips(
    dataset: Dataset | Membership,
    targets: Sequence[TargetRow],
    choices: Sequence[_Tips],
    *,
    is_final: bool = True,
) -> list[_Tips]:
    """In the targets' order, and with each set sorted."""
    if sorted(choice.id for choice in choices) != sorted(target.id for target in targets):
        expected = ", ".join(str(target.id) for target in targets)
        raise InvalidError(f"List each of the item's targets once. Their ids are: {expected}.")
    given = {choice.id: choice for choice in choices}
    return [_checked(dataset, target, given[target.id], is_final) for target in targets]


def _checked(
    dataset: Dataset | Membership, target: TargetRow, choice: _Tips, is_final: bool
) -> _Tips:
    kept = set(choice.tips)
    history = choice.history if isinstance(choice, TargetAnswer) else []
    named = kept.union(*(step.added + step.removed + step.roots for step in history))
    if unknown := named.difference(*(group["tips"] for group in target.tip_groups)):
        raise InvalidError(f"Unknown tip {min(unknown)}: target {target.id} has no such tip.")
    for group in target.tip_groups:
        if (count := len(kept.intersection(group["tips"]))) < group["fewest"]:
            raise InvalidError(
                f"Too few tips for target {target.id}: a part with no loop keeps at least "
                f"{group['fewest']}, and the part with tip {group['tips'][0]} has {count}."
            )
    markups: list[Markup] = [choice, *history]
    for markup in markups:
        if markup.cuts or markup.crossings or markup.roots or markup.labels:
            _check_markup(dataset, target, markup)
    # A draft or a history may be older than the list of labels.
    if is_final and (unlisted := choice.labels.keys() - dataset.labels):
        raise InvalidError(f"{min(unlisted)!r} is not one of the dataset's labels.")
    if stray := set(choice.roots) - kept:
        raise InvalidError(f"The root {min(stray)} is not among the tips that are kept.")
    if not kept and target.network and set(target.network["loops"]) == set(choice.cuts) != set():
        raise InvalidError(f"The cuts leave nothing of target {target.id}.")
    sets = {
        "tips": sorted(kept),
        "cuts": sorted(set(choice.cuts)),
        "crossings": sorted({(min(pair), max(pair)) for pair in choice.crossings}),
        "roots": sorted(set(choice.roots)),
        "labels": {label: sorted(set(own)) for label, own in sorted(choice.labels.items()) if own},
    }
    return choice.model_copy(update=sets)


def _check_markup(dataset: Dataset | Membership, target: TargetRow, markup: Markup) -> None:
    def refuse(wrong: Iterable[object], why: str) -> None:
        for own in wrong:
            raise InvalidError(f"In target {target.id}, {why.format(own)}.")

    if target.network is None:
        raise InvalidError("Cuts, crossings, roots and labels need a dataset of networks or trees.")
    if markup.roots and dataset.structure != "tree":
        raise InvalidError("Roots need a dataset of trees.")
    labelled = [segment for own in markup.labels.values() for segment in set(own)]
    segments = {*labelled, *(segment for pair in markup.crossings for segment in pair)}
    count = target.network["segment_count"]
    refuse((own for own in segments if not 0 <= own < count), "there is no segment {}")
    refuse(set(markup.cuts).difference(target.network["loops"]), "segment {} is on no loop to cut")
    refuse((a for a, b in markup.crossings if a == b), "a crossing names segment {} twice")
    if len(labelled) > len(set(labelled)):
        raise InvalidError(f"In target {target.id}, a segment has two labels.")
