"""A plain model of the votes on an item that has several targets, and the checks of a server.

`lifecycle_model` has more of what managers do, on items that have one target.
"""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import fmean

from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.voting.axis_mapping import AxisMapping
from tests.support.geometry import votes as integration
from tests.support.geometry.networks import axis_of
from tests.support.voting.lifecycle_model import check_fields, download
from tests.support.voting.settling import UNUSABLE, votes_to_settle

# What a person can say of a target in place of a vote, which is a tuple of tips or `UNUSABLE`.
FLAG, ABSTAINS, DECLINES = "flag", "abstains", "declines"


def is_vote(said):
    return said not in (FLAG, ABSTAINS, DECLINES)


@dataclass(eq=False)
class Shape:
    view: dict  # of the target

    @cached_property
    def tree(self):
        return AxisTree(axis_of(self.view))

    def agreement(self, votes):
        pairs = [
            float(a == b) if UNUSABLE in (a, b) else integration.agreement(self.tree, a, b)
            for a, b in combinations(votes, 2)
        ]
        return round(fmean(pairs), 6) if pairs else None

    def integrate(self, rule, votes):
        skeletons = [vote for vote in votes if vote != UNUSABLE]
        if 2 * len(skeletons) < len(votes):
            return UNUSABLE
        preferred = tuple(self.view["axis"]["ladders"]["autoske"]["pool"])
        return integration.integrate(rule, self.tree, skeletons, preferred).tips

    def carried_to(self, fixed, said):
        if isinstance(said, str):
            return ABSTAINS
        suggestions = (Choice(tuple(sorted(each.view["opening"]))) for each in (self, fixed))
        vote = AxisMapping(self.tree.axis, fixed.tree.axis).transfer_vote(
            Choice(said), *suggestions
        )
        return vote.choice.tips if vote.is_whole else ABSTAINS


@dataclass(eq=False)
class Item:
    settings: dict  # like `excluded`, it is shared by the dataset's items
    excluded: set
    id: int
    shapes: list
    answers: dict = field(default_factory=dict)  # by person, what they said of each target
    voters: list = field(default_factory=list)  # in the order of their first votes
    dismissed: set = field(default_factory=set)
    from_grid: set = field(default_factory=set)  # the people whose latest answer was made there
    skipped: set = field(default_factory=set)
    holders: dict = field(default_factory=dict)  # by person, the task as they were given it
    proposals: set = field(default_factory=set)  # each an author and a position
    fixed: set = field(default_factory=set)
    review: list | None = None
    accepted: int = 0  # the fewest votes of any target at Decide now
    needed_then: int = 0
    asked: int = 0

    def _repr_pretty_(self, printer, _cycle):
        printer.text(f"<item {self.id}>")

    def votes_on(self, position):
        counted = (name for name in self.voters if name not in self.excluded)
        said = {name: self.answers[name][position] for name in counted}
        return {name: each for name, each in said.items() if is_vote(each)}

    @property
    def positions(self):
        return range(len(self.shapes))

    @property
    def vote_count(self):
        return len({name for position in self.positions for name in self.votes_on(position)})

    @property
    def flags(self):
        return sorted(
            (name, position)
            for name, answer in self.answers.items()
            for position, said in enumerate(answer)
            if said == FLAG and name not in self.excluded | self.dismissed
        )

    def lacks(self, position):
        """The votes without which the target is not decided."""
        votes, settings = list(self.votes_on(position).values()), self.settings
        most = needed = wanted = settings["votes_needed"]
        if needed > 1 and not self.asked:
            most += settings["extra_votes"]
        is_early = needed <= self.needed_then
        if is_early:
            wanted = min(self.accepted, needed)
        if needed <= len(votes) < most and not (is_early and len(votes) >= self.accepted):
            is_disputed = self.shapes[position].agreement(votes[:needed]) < 0.9
            wanted = most if is_disputed else wanted
        lacking = max(wanted - len(votes), 0)
        if settings["stop_early"]:
            return min(lacking, votes_to_settle(votes, most, settings["rule"]))
        return lacking

    @property
    def missing(self):
        flags, asked = Counter(position for _, position in self.flags), self.asked - self.vote_count
        return [
            0 if self.review or flags[at] >= 3 else max(self.lacks(at), asked)
            for at in self.positions
        ]

    @property
    def decisions(self):
        if self.review or any(map(self.lacks, self.positions)):
            return self.review
        rule = self.settings["rule"]
        return [
            shape.integrate(rule, list(self.votes_on(at).values()))
            for at, shape in enumerate(self.shapes)
        ]

    def open_to(self, name):
        answer = self.answers.get(name, [ABSTAINS] * len(self.shapes))
        return {position for position, said in enumerate(answer) if said == ABSTAINS}

    def share_out(self):
        """The targets that each holder is asked for, and those that still have a free slot."""
        missing, shares = self.missing, {}
        free = list(missing)
        for name in sorted(self.holders, key=lambda name: self.holders[name]["id"]):
            wanted = {at for at in self.open_to(name) if missing[at]}
            shares[name] = {at for at in wanted if free[at] > 0} or wanted
            free = [count - (at in shares[name]) for at, count in enumerate(free)]
        return shares, {at for at, count in enumerate(free) if count > 0}

    def shown_as_asked(self, name):
        earlier = enumerate(self.answers.get(name, []))
        own = {position for position, said in earlier if said not in (ABSTAINS, DECLINES)}
        return own | self.share_out()[0][name]

    def has_work_for(self, name):
        shares, free = self.share_out()
        if name in self.holders:
            return bool(shares[name]) if name in self.answers else any(self.missing)
        return name not in self.excluded | self.skipped and bool(free & self.open_to(name))

    def answer(self, name, said, in_grid=False):
        earlier = self.answers.get(name)
        if earlier and name in self.holders:
            again = self.shown_as_asked(name)
            said = [DECLINES if s == ABSTAINS and at in again else s for at, s in enumerate(said)]
        self.holders.pop(name, None)
        if all(each == ABSTAINS for each in said):
            self.skipped.add(name)
            return
        if any(
            each == FLAG and not (earlier and earlier[at] == FLAG) for at, each in enumerate(said)
        ):
            self.dismissed.discard(name)
        if any(map(is_vote, said)) and name not in self.voters:
            self.voters.append(name)
        self.answers[name] = said
        self.from_grid = self.from_grid - {name} | ({name} if in_grid else set())

    def withdraw_grid_vote(self, name):
        if name in self.from_grid and any(map(is_vote, self.answers.get(name, []))):
            del self.answers[name]
            self.voters.remove(name)
            self.holders.pop(name, None)

    def skip(self, name):
        del self.holders[name]
        if name in self.answers:
            self.answers[name] = [DECLINES if s == ABSTAINS else s for s in self.answers[name]]
        else:
            self.skipped.add(name)

    def fix(self, position, views):
        """The item goes on in a new revision, with what could be transferred."""
        old, self.shapes = self.shapes[position], [Shape(view) for view in views]
        for name, answer in list(self.answers.items()):
            answer[:] = [ABSTAINS if said == DECLINES else said for said in answer]
            answer[position] = old.carried_to(self.shapes[position], answer[position])
            if all(said == ABSTAINS for said in answer):
                del self.answers[name]
        self.voters = [name for name in self.voters if name in self.answers]
        self.proposals = {each for each in self.proposals if each[1] != position}
        self.holders, self.skipped, self.review = {}, set(), None
        self.fixed.add(position)


def _said_in(fields):
    return UNUSABLE if fields["unusable"] else tuple(fields["tips"])


def check_item(view, item):
    targets, decisions = view["targets"], item.decisions
    position_of = {target["id"]: at for at, target in enumerate(targets)}
    has_proposal = any(author not in item.excluded for author, _ in item.proposals)
    details = {
        "answers": [{v["voter"]["username"]: _said_in(v) for v in t["votes"]} for t in targets],
        "decisions": [t["decision"] and _said_in(t["decision"]) for t in targets],
        "flags": sorted((f["username"], position_of[f["target_id"]]) for f in view["flags"]),
        "missing": max(view["votes_wanted"] - view["votes"], 0),
    }
    expected = {
        "answers": [item.votes_on(position) for position in item.positions],
        "decisions": decisions or [None] * len(targets),
        "flags": item.flags,
        "missing": max(item.missing),
        "state": "final" if decisions else "open",
        "votes": item.vote_count,
        "is_flagged": bool(item.flags) or has_proposal,
    }
    check_fields(view | details, expected)


def check_export(manager, items):
    """At once, whatever jobs are waiting."""
    export = download(manager, "~/export")
    shown = {Path(path).stem: [] for path in export.namelist() if path.startswith("graph/")}
    for row in csv.DictReader(io.StringIO(export.text("measures.csv"))):
        endpoints = export.endpoints(row["name"], len(shown[row["name"]]))
        shown[row["name"]].append((int(row["votes"]), endpoints))
    expected = {
        name: [
            (
                len(item.votes_on(at)),
                sorted(list(item.shapes[at].tree.axis.tip_point(t)) for t in tips),
            )
            for at, tips in enumerate(item.decisions)
            if tips != UNUSABLE
        ]
        for name, item in items.items()
        if item.decisions
    }
    check_fields({"items": shown}, {"items": expected})
