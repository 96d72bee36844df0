"""Whether a choice of tips is a skeleton. That takes no geometry."""

from collections.abc import Sequence
from typing import TypeVar

from midrib.server.items.tables import Target
from midrib.server.problems import InvalidError
from midrib.server.tasks.schemas import Choice, TargetAnswer

AnyChoice = TypeVar("AnyChoice", bound=Choice)


def checked_choices(targets: Sequence[Target], choices: Sequence[AnyChoice]) -> list[AnyChoice]:
    """In the targets' order, and with sorted tips."""
    if sorted(choice.id for choice in choices) != sorted(target.id for target in targets):
        expected = ", ".join(str(target.id) for target in targets)
        raise InvalidError(f"List each of the item's targets once. Their ids are: {expected}.")
    given = {choice.id: choice for choice in choices}
    return [_checked(target, given[target.id]) for target in targets]


def _checked(target: Target, choice: AnyChoice) -> AnyChoice:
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
