"""`stop_early` asks for fewer votes, and gives the GT that all the votes would."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from midrib.server.core.items.geometry.decide_targets import TargetVotes
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.voting import ballots
from midrib.server.core.items.voting.decision_rules import (
    DecisionInputs,
    quorum_of,
    votes_to_compare,
)
from midrib.server.features.datasets import dashboard
from midrib.skeleton.choice import choice_in
from tests.support.geometry.networks import as_opened, axis_of, lattice, plant, segment_at
from tests.support.people import rung
from tests.support.photographs import with_three_targets
from tests.support.shapes import burr, png, star, stars
from tests.support.voting.target_votes import ABSTAINS, UNUSABLE, asked, decisions_of, say

# The votes that are needed, and the extra ones.
SIZES = [(1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0), (2, 1), (3, 1), (3, 2), (4, 2)]


def answers_on_a_shape(target):
    """The rules differ on the first three."""
    pool = target["axis"]["ladders"]["autoske"]["pool"]
    ranks = [(0, 1, 2), (0, 1, 3), (0, 2, 3), (0, 1)]
    return [{"tips": sorted(pool[rank] for rank in each)} for each in ranks]


def answers_on_a_network(target):
    axis = axis_of(target)
    label, cut = {"vein": [segment_at(axis, 160, 200)]}, [segment_at(axis, 100, 130)]
    return [
        as_opened(target),
        as_opened(target, labels=label),
        as_opened(target, labels=label, cuts=cut),
        as_opened(target, labels=label, crossings=[]),
    ]


def answers_on_a_tree(target):
    """A tree that most people leave without a root takes the root that anyone gave it."""
    roots = ([tip] for tip in target["suggested"][:2])
    return [as_opened(target, roots=each) for each in ([], *roots)] + [as_opened(target)]


def run_campaign(inputs, voted, marks, sequence):
    """Gives votes from `sequence` for as long as any are wanted. Returns those that were given."""
    while True:
        agreements = (
            [voted(sequence[: inputs.votes_needed])[1]] if votes_to_compare(inputs) else None
        )
        (missing,), key = quorum_of(inputs, agreements)
        if missing <= 0:
            assert key
            return sequence[: len(inputs.votes)]
        given = sequence[: len(inputs.votes) + missing]  # all the free slots are taken at once
        inputs = replace(
            inputs, votes=tuple(range(len(given))), ballots=tuple((marks[each],) for each in given)
        )


@pytest.mark.parametrize(
    ("structure", "shape", "answers_on"),
    [
        ("shape", burr(3), answers_on_a_shape),
        ("network", np.hstack([lattice(), plant()]), answers_on_a_network),
        ("tree", star(), answers_on_a_tree),
    ],
    ids=["shape", "network", "tree"],
)
def test_any_sequence_of_votes_gives_the_decision_of_the_full_votes(
    request, site, admin, structure, shape, answers_on
):
    labels = [] if structure == "shape" else ["vein"]
    manager = admin.with_dataset({"a.png": png(shape)}, structure=structure, labels=labels)
    answers = [*answers_on(manager.next_task()["targets"][0]), {"tips": [], **UNUSABLE}]
    with site.read() as db:
        (row,) = targets_of(db, manager.item()["id"], 1)
    target = TargetVotes(site.storage, row, dict(enumerate(map(choice_in, answers))))
    marks = [ballots.columns_for(structure, [row], [each])["ballots"] for each in answers]
    chance, saved = random.Random(0), 0
    most = 3125 if request.config.getoption("--full") else 125
    for rule in ("paper", "majority"):

        @cache
        def decide(votes, rule=rule):
            decision = target.decide(votes, rule)
            return decision.choice, decision.agreement

        def voted(votes, decide=decide):
            return decide(tuple(sorted(votes)))

        for needed, extra in SIZES:
            full = DecisionInputs(1, 1, (), rule, needed, extra, 0.99, None, False, False, 0)
            early = replace(full, stop_early=True)
            sequences = list(product(range(len(answers)), repeat=needed + extra))
            for sequence in chance.sample(sequences, min(len(sequences), most)):
                all_votes, few = (run_campaign(i, voted, marks, sequence) for i in (full, early))
                assert voted(few)[0] == voted(all_votes)[0], (rule, needed, extra, sequence)
                assert len(few) <= len(all_votes)
                saved += len(all_votes) - len(few)
                if (needed, extra, structure) == (3, 0, "shape"):
                    assert len(few) == (2 if sequence[0] == sequence[1] else 3)
    assert saved > 100


@pytest.mark.sql
def test_the_third_vote_is_only_for_targets_on_which_the_first_two_differ(admin):
    manager = with_three_targets(admin, stop_early=True)
    first, second, third = (manager.invite(name) for name in ("first", "second", "third"))
    tasks = [first.next_task(), second.next_task()]
    assert (third.next_task(), manager.progress()["votes_missing"]) == (None, 2)
    say(first, 3, 3, UNUSABLE), say(second, 3, 4, UNUSABLE)
    assert asked(say(third, ABSTAINS, 4, ABSTAINS)) == [False, True, False]
    assert decisions_of(manager.item()) == [(3, 2), (4, 3), ("unusable", 2)]

    say(first, 2, 3, UNUSABLE, task=tasks[0])  # a correction, after which the two differ
    assert manager.item()["state"] == "open"
    assert asked(say(third, 2, 4, ABSTAINS)) == [True, True, False]
    assert decisions_of(manager.item()) == [(2, 3), (4, 3), ("unusable", 2)]

    manager.ok("PATCH", "~", {"stop_early": False})
    assert (manager.item()["state"], manager.progress()["votes_missing"]) == ("open", 1)
    manager.ok("PATCH", "~", {"stop_early": True})
    assert (manager.item()["state"], third.next_task()) == ("final", None)
    manager.ok("POST", f"/items/{manager.item()['id']}/more-votes", {"count": 1})
    assert asked(manager.next_task()) == [True] * 3


def test_a_campaign_that_stops_early_has_the_same_gt_and_fair_figures(admin):
    # By the item, the rung of each person. The first two agree on four items of six.
    rungs = [(3, 3, 2), (3, 3, 2), (2, 2, 3), (2, 2, 3), (3, 2, 2), (2, 3, 3)]
    releases = {}
    for name, settings in {
        "full": {},
        "early": {"stop_early": True},
        "two": {"votes_needed": 2},
    }.items():
        manager = admin.with_dataset(stars(len(rungs)), **settings)
        sizes = dict(zip(manager.items(), rungs, strict=True))
        for turn in range(3):
            person = manager.invite(f"{name}{turn}")
            while task := person.next_task():
                person.submit(task, rung(task["targets"][0], sizes[task["item"]["name"]][turn]))
        manager.progress()
        releases[name] = manager.release("1")
    (full, full_zip), (early, early_zip), (two, _) = releases.values()
    for name in sizes:
        assert early_zip.read(f"skeleton/{name}.png") == full_zip.read(f"skeleton/{name}.png")
    assert (full["card"]["votes"], early["card"]["votes"]) == (18, 14)
    # A third vote is only there where people differ, so it is no fair sample.
    for figure in ("agreement", "alpha", "human_f1"):
        assert early["card"][figure] == two["card"][figure] != full["card"][figure], figure


def test_the_time_left_includes_the_third_votes_that_are_likely(admin, monkeypatch):
    manager = admin.with_dataset(stars(8), stop_early=True)
    for size, name in ((2, "first"), (3, "second")):
        person = manager.invite(name)
        for _ in range(4):
            say(person, size)
    manager.invite("third")
    monkeypatch.setattr(dashboard, "_seconds_to_cast", lambda votes, _: 10 * votes)
    board = manager.ok("GET", "~/dashboard")
    # Four items lack a third vote. Four lack their first two, and will want a third as well.
    assert (board["votes_missing"], board["seconds_remaining"]) == (12, 160)
