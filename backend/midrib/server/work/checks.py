"""Whether a choice of tips is a skeleton. That takes no geometry."""

from collections.abc import Sequence
from typing import TypeVar

from midrib.server.work.refusals import InvalidError
from midrib.server.work.schemas import TargetAnswer, TargetTips
from midrib.server.work.targets import PlainTarget

_Tips = TypeVar("_Tips", bound=TargetTips)


def checked_tips(targets: Sequence[PlainTarget], choices: Sequence[_Tips]) -> list[_Tips]:
    """In the targets' order, and with sorted tips."""
    if sorted(choice.id for choice in choices) != sorted(target.id for target in targets):
        expected = ", ".join(str(target.id) for target in targets)
        raise InvalidError(f"List each of the item's targets once. Their ids are: {expected}.")
    given = {choice.id: choice for choice in choices}
    return [_checked(target, given[target.id]) for target in targets]


def _checked(target: PlainTarget, choice: _Tips) -> _Tips:
    kept = set(choice.tips)
    history = choice.history if isinstance(choice, TargetAnswer) else []
    named = kept.union(*(step.added + step.removed for step in history))
    if unknown := named.difference(*(group["tips"] for group in target.tip_groups)):
        raise InvalidError(f"Unknown tip {min(unknown)}: target {target.id} has no such tip.")
    for group in target.tip_groups:
        if (count := len(kept.intersection(group["tips"]))) < group["fewest"]:
            raise InvalidError(
                f"Too few tips for target {target.id}: a part with no loop keeps at least "
                f"{group['fewest']}, and the part with tip {group['tips'][0]} has {count}."
            )
    return choice.model_copy(update={"tips": sorted(kept)})
