"""Compares the GT that began as a learned suggestion with that of the control group.

The control group is the one item in ten that kept the default suggestion. If its GT differs, people
are following the suggestion. The web process runs this for Overview, so it is plain Python.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

FEWEST_ITEMS = 10  # in each group; with fewer, the interval cannot be trusted

Group = Literal["learned", "control"]
Verdict = Literal["too_few", "chance", "differs"]


class DecidedTarget(NamedTuple):
    group: Group
    item: int
    suggested: Collection[int]
    decided: Collection[int]


class GroupFigures(BaseModel):
    items: int
    targets: int
    endpoints: float = Field(description="The mean number that a target's GT has.")
    edits: float = Field(description="The mean tips in which a GT differs from its suggestion.")
    unchanged_share: float = Field(description="The share of GTs that are the suggestion.")


class ControlComparison(BaseModel):
    learned: GroupFigures | None = Field(description="Null if the group has no GT.")
    control: GroupFigures | None
    interval: tuple[float, float] | None = Field(
        description="The 95% interval of the mean endpoints of `learned` less those of `control`."
    )
    verdict: Verdict
    summary: str = Field(description="The verdict in plain words.")


def compare_groups(targets: Iterable[DecidedTarget]) -> ControlComparison | None:
    """Returns None if there are no targets, as when no learned standard was ever in use."""
    groups = defaultdict[Group, list[DecidedTarget]](list)
    for target in targets:
        groups[target.group].append(target)
    if not groups:
        return None
    learned, control = groups["learned"], groups["control"]
    interval = _interval(_sizes_by_item(learned), _sizes_by_item(control))
    verdict, summary = _judge(interval)
    return ControlComparison(
        learned=_figures(learned),
        control=_figures(control),
        interval=interval and (round(interval[0], 4), round(interval[1], 4)),
        verdict=verdict,
        summary=summary,
    )


def _figures(targets: Sequence[DecidedTarget]) -> GroupFigures | None:
    if not targets:
        return None
    edits = [len({*target.suggested} ^ {*target.decided}) for target in targets]
    return GroupFigures(
        items=len({target.item for target in targets}),
        targets=len(targets),
        endpoints=round(fmean(len(target.decided) for target in targets), 4),
        edits=round(fmean(edits), 4),
        unchanged_share=round(edits.count(0) / len(edits), 4),
    )


def _sizes_by_item(targets: Iterable[DecidedTarget]) -> list[list[int]]:
    sizes = defaultdict(list)
    for target in targets:
        sizes[target.item].append(len(target.decided))
    return list(sizes.values())


def _interval(*groups: Sequence[Sequence[int]]) -> tuple[float, float] | None:
    """Student's interval for the first group's mean less the second's, with a pooled variance.

    Whole items were put into the groups, and the targets of one photograph tend to be alike. So the
    variance is that between items.
    """
    if min(map(len, groups)) < FEWEST_ITEMS:
        return None
    means, squares, factor = [], 0.0, 0.0
    for items in groups:
        targets = sum(map(len, items))
        means.append(mean := sum(map(sum, items)) / targets)
        squares += math.fsum((sum(sizes) - mean * len(sizes)) ** 2 for sizes in items)
        factor += len(items) / targets**2
    freedom = sum(map(len, groups)) - 2
    quantile = 1.96 + 2.37 / freedom + 2.82 / freedom**2  # the start of its series in 1 / freedom
    difference, margin = means[0] - means[1], quantile * math.sqrt(squares / freedom * factor)
    return difference - margin, difference + margin


def _judge(interval: tuple[float, float] | None) -> tuple[Verdict, str]:
    if interval is None:
        return "too_few", (
            f"Each group needs {FEWEST_ITEMS} decided items before a difference between them can "
            "be told from chance."
        )
    low, high = interval
    if low <= 0 <= high:
        return "chance", (
            "The groups differ no more than chance would make them. If the learned suggestion "
            "sways people, it is likely by less than "
            f"{math.floor(10 * max(-low, high) + 1) / 10} endpoints per target."
        )
    return "differs", (
        f"The skeletons that began as a learned suggestion have {abs(low + high) / 2:.2f} "
        f"{'more' if low > 0 else 'fewer'} endpoints on average. That is more than chance would "
        "explain, so people are swayed by the suggestion that they see."
    )
