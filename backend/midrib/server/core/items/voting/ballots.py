"""A ballot is a short mark for what one answer says of one target.

Votes are counted from the ballots alone, which takes neither geometry nor reading the answers.
"""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol

from midrib.choices import Structure
from midrib.server.store.tables import NetworkSummary, TipGroup
from midrib.skeleton.choice import Choice

UNUSABLE = "u"
# These three are no votes.
FLAGGED = "f"
ABSTAINED = "a"  # the person is asked again if the target comes to want their vote
DECLINED = "d"  # they are not asked again
NO_VOTES = frozenset({FLAGGED, ABSTAINED, DECLINED})

# A skeleton's ballot is one of these letters and a hash, so equal skeletons have equal ballots.
SHAPE = "s"
NETWORK = "n"
INCOMPLETE = "i"  # a tree that lacks a root, which any other single vote can give it

Fields = Mapping[str, Any]  # one target of a stored answer


class _Target(Protocol):
    @property
    def tip_groups(self) -> list[TipGroup]: ...
    @property
    def network(self) -> NetworkSummary | None: ...


def is_vote(fields: Fields) -> bool:
    return not (fields.get("flag") or fields.get("abstains"))


def columns_for(
    structure: Structure,
    targets: Sequence[_Target],
    answered: Sequence[Fields],
    declined: Collection[int] = (),
) -> dict[str, Any]:
    """The columns of a task that follow from its answer. `declined` has targets' positions."""
    ballots = [
        _ballot_of(structure, target, fields, position in declined)
        for position, (target, fields) in enumerate(zip(targets, answered, strict=False))
    ]
    flags = [{"target_id": each["id"], **each["flag"]} for each in answered if each.get("flag")]
    unasked = [position for position, fields in enumerate(answered) if fields.get("abstains")]
    return {"ballots": join(ballots), "target_flags": flags or None, "unasked": unasked or None}


def declined(stored: str | None) -> str | None:
    """The stored ballots of someone who does not wish to be asked again."""
    return join([DECLINED if ballot == ABSTAINED else ballot for ballot in split(stored)])


def numbered(votes: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], ...]:
    """The same ballots with numbers in place of the hashes. They still say which are equal."""
    numbers: dict[str, int] = {}

    def renamed(ballot: str) -> str:
        return f"{ballot[0]}{numbers.setdefault(ballot, len(numbers))}" if ballot[1:] else ballot

    return tuple(tuple(map(renamed, ballots)) for ballots in votes)


def join(ballots: Sequence[str]) -> str | None:
    return ",".join(ballots) or None


def split(stored: str | None) -> tuple[str, ...]:
    return tuple(stored.split(",")) if stored else ()


def _ballot_of(structure: Structure, target: _Target, fields: Fields, has_declined: bool) -> str:
    if fields.get("flag"):
        return FLAGGED
    if fields.get("abstains"):
        return DECLINED if has_declined else ABSTAINED
    if fields.get("unusable"):
        return UNUSABLE
    choice = Choice.read(fields)
    letter = NETWORK if target.network else SHAPE
    if structure == "tree" and _lacks_a_root(target, choice):
        letter = INCOMPLETE
    # Stored ballots, such as those of migration 0017, hash a choice of five sets.
    sets = choice if choice.continuations or choice.breaks else choice[:5]
    return letter + hashlib.sha256(json.dumps(sets).encode()).hexdigest()[:16]


def _lacks_a_root(target: _Target, choice: Choice) -> bool:
    """Only tips are known by their parts here, so each other root is taken to serve one part."""
    kept, roots = set(choice.tips), set(choice.roots)
    parts = (kept.intersection(group["tips"]) for group in target.tip_groups)
    return sum(bool(tips) and tips.isdisjoint(roots) for tips in parts) > len(roots - kept)
