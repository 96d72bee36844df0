"""What a release holds, what it leaves out, and how that differs from the one before."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from midrib.formats.files.spreadsheets import escape_spreadsheet_cell

Reason = Literal["aside", "failed", "preparing", "outlining", "votes", "deleted"]
Aspect = Literal[
    "picture",
    "shape",
    "skeleton",
    "crossings",
    "roots",
    "strand labels",
    "label",
    "split",
    "scale",
    "votes",  # only where an earlier network's markup can no longer be told
]

REASONS: dict[Reason, str] = {
    "aside": "set aside",
    "failed": "failed",
    "preparing": "being prepared",
    "outlining": "not outlined",
    "votes": "too few votes",
    "deleted": "deleted",
}
_MOST_NAMED = 500

_Key = TypeVar("_Key")
_Target = Mapping[str, Any]  # as a graph has it


class Named(BaseModel):
    count: int = 0
    names: list[str] = Field(default=[], description=f"The first {_MOST_NAMED}.")
    every_name: list[str] = Field(default=[], exclude=True)

    @classmethod
    def of(cls, names: Sequence[str]) -> "Named":
        ordered = sorted(names)
        return cls(count=len(ordered), names=ordered[:_MOST_NAMED], every_name=ordered)


def name_lists(names: Mapping[_Key, Sequence[str]]) -> dict[_Key, Named]:
    return {key: Named.of(own) for key, own in names.items() if own}


class Changes(BaseModel):
    since: str
    added: Named
    changed: dict[Aspect, Named]
    removed: dict[Reason, Named]


class Inventory(BaseModel):
    items: int = 0
    targets: int = 0
    votes: int = 0
    voters: int | None = None
    splits: dict[str, int] = {}
    labels: dict[str, dict[str, int]] = Field(
        default={}, description="Targets, by label and then by split. Either may be empty."
    )
    left_out: dict[Reason, Named] = {}
    changes: Changes | None = Field(default=None, description="Null for a first release.")

    def differences(self) -> Iterator[tuple[str, str, Named]]:
        """What has befallen some items, and why or in what."""
        if changes := self.changes:
            if changes.added.count:
                yield "added", "", changes.added
            yield from (("changed", aspect, own) for aspect, own in changes.changed.items())
            yield from (("removed", REASONS[why], own) for why, own in changes.removed.items())
        yield from (("left out", REASONS[why], own) for why, own in self.left_out.items())

    def differences_as_csv(self) -> bytes:
        rows = csv.writer(table := io.StringIO(), lineterminator="\n")
        rows.writerow(["name", "change", "detail"])
        for change, detail, named in self.differences():
            rows.writerows(
                [escape_spreadsheet_cell(own), change, detail] for own in named.every_name
            )
        return table.getvalue().encode()


def aspects_between(old: Sequence[_Target], new: Sequence[_Target]) -> list[Aspect]:
    """Of the targets of two graphs. Another shape has another skeleton and markup, unsaid."""

    def differ(*keys: str) -> bool:
        return _values(old, keys) != _values(new, keys)

    has_same_axes = not differ("shape", "segments")
    is_redrawn = differ("branches", "endpoints", "segments", "tips", "cuts")
    found: dict[Aspect, bool] = {
        "shape": differ("shape"),
        "skeleton": is_redrawn and not differ("shape"),
        "crossings": has_same_axes and differ("crossings"),
        "roots": has_same_axes and differ("roots"),
        "strand labels": has_same_axes and differ("labels"),
        "label": len(old) == len(new) and differ("label"),
    }
    return [aspect for aspect in found if found[aspect]]


def _values(targets: Sequence[_Target], keys: Sequence[str]) -> list[list[Any]]:
    fields = ({**target, **(target.get("network") or {})} for target in targets)
    return [[each.get(key) for key in keys] for each in fields]
