"""Describes what a release holds, what it leaves out, and how it differs from the one before."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from midrib.formats.files.spreadsheets import escape_spreadsheet_cell

Reason = Literal["aside", "failed", "preparing", "outlining", "votes", "reviewing", "deleted"]
Aspect = Literal[
    "picture",
    "shape",
    "skeleton",
    "drawn widths",
    "crossings",
    "roots",
    "strands",
    "strand labels",
    "label",
    "ignore region",
    "split",
    "scale",
    "checking",  # a person has checked it, or it is no longer one that a person checked
    "votes",  # used only if an earlier network's markup cannot be recovered
]

REASONS: dict[Reason, str] = {
    "aside": "set aside",
    "failed": "failed",
    "preparing": "being prepared",
    "outlining": "not outlined",
    "votes": "too few votes",
    "reviewing": "votes that make no tree",
    "deleted": "deleted",
}
_MAX_NAMED = 500

_Category = TypeVar("_Category")
_TargetJson = Mapping[str, Any]  # a target of `graph/NAME.json`


class Named(BaseModel):
    count: int = 0
    names: list[str] = Field(default=[], description=f"The first {_MAX_NAMED}.")
    every_name: list[str] = Field(default=[], exclude=True)

    @classmethod
    def of(cls, names: Sequence[str]) -> "Named":
        ordered = sorted(names)
        return cls(count=len(ordered), names=ordered[:_MAX_NAMED], every_name=ordered)


def name_lists(names: Mapping[_Category, Sequence[str]]) -> dict[_Category, Named]:
    return {key: Named.of(group) for key, group in names.items() if group}


class Changes(BaseModel):
    since: str
    added: Named
    changed: dict[Aspect, Named]
    removed: dict[Reason, Named]


class Inventory(BaseModel):
    items: int = 0
    targets: int = 0
    votes: int = 0
    grid_votes: int | None = Field(default=None, description="The votes that came from a grid.")
    voters: int | None = None
    unchecked: int = Field(default=0, description="A model's items that no person checked.")
    splits: dict[str, int] = {}
    labels: dict[str, dict[str, int]] = Field(
        default={}, description="Targets, by label and then by split. Either may be empty."
    )
    left_out: dict[Reason, Named] = {}
    changes: Changes | None = Field(default=None, description="Null for a first release.")

    def differences(self) -> Iterator[tuple[str, str, Named]]:
        """Yield each kind of change, its reason or aspect, and the items that it applies to."""
        if changes := self.changes:
            if changes.added.count:
                yield "added", "", changes.added
            yield from (("changed", aspect, named) for aspect, named in changes.changed.items())
            yield from (("removed", REASONS[why], named) for why, named in changes.removed.items())
        yield from (("left out", REASONS[why], named) for why, named in self.left_out.items())

    def differences_as_csv(self) -> bytes:
        rows = csv.writer(table := io.StringIO(), lineterminator="\n")
        rows.writerow(["name", "change", "detail"])
        for change, detail, named in self.differences():
            rows.writerows(
                [escape_spreadsheet_cell(name), change, detail] for name in named.every_name
            )
        return table.getvalue().encode()


def aspects_between(old: Sequence[_TargetJson], new: Sequence[_TargetJson]) -> list[Aspect]:
    """Compare the targets of two graphs.

    If the shape differs, the skeleton and the markup are not reported, since they differ anyway.
    """

    def differ(*keys: str) -> bool:
        return _values(old, keys) != _values(new, keys)

    has_same_axes = not differ("shape", "segments")
    is_redrawn = differ("endpoints", "segments", "tips", "cuts") or _paths(old) != _paths(new)
    has_changed: dict[Aspect, bool] = {
        "shape": differ("shape"),
        "skeleton": is_redrawn and not differ("shape"),
        "drawn widths": has_same_axes and not is_redrawn and differ("branches", "drawn"),
        "crossings": has_same_axes and differ("crossings"),
        "roots": has_same_axes and differ("roots"),
        "strands": has_same_axes and differ("continuations", "breaks"),
        "strand labels": has_same_axes and differ("labels"),
        "label": len(old) == len(new) and differ("label"),
    }
    return [aspect for aspect in has_changed if has_changed[aspect]]


def _paths(targets: Sequence[_TargetJson]) -> list[list[Any]]:
    return [[branch["points"] for branch in target["branches"]] for target in targets]


def _values(targets: Sequence[_TargetJson], keys: Sequence[str]) -> list[list[Any]]:
    fields = ({**target, **(target.get("network") or {})} for target in targets)
    return [[each.get(key) for key in keys] for each in fields]
