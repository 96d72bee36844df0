"""Each target's decision follows from its own votes, through batches, flags, fixes and stopping."""

import itertools

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from PIL import Image

from midrib.server.jobs.presence import announce_worker
from midrib_workers.runner import run_waiting_jobs
from tests.support.shapes import PIERCED, saved
from tests.support.voting import target_model
from tests.support.voting.lifecycle_model import ballot, run_campaigns
from tests.support.voting.target_model import ABSTAINS, FLAG, UNUSABLE, Item, Shape, is_vote

NAMES = ["ada", "bo", "cy", "di", "ed"]
ITEMS = ["first", "second"]
TARGETS = 3
CHOICES = {
    "stop_early": [True, False],
    "votes_needed": [3, 2, 4],
    "extra_votes": [0, 2, 1],
    "rule": ["paper", "majority"],
}
FIELDS = {
    UNUSABLE: {"unusable": True},
    FLAG: {"flag": {"reason": "Odd"}},
    ABSTAINS: {"abstains": True},
}

people, items = st.sampled_from(NAMES), st.sampled_from(ITEMS)
positions = st.integers(0, TARGETS - 1)
# People often agree, or no voting would ever stop early.
opinions = st.sampled_from([0, 0, 0, 0, 0, 3, 3, 4, 5, UNUSABLE, UNUSABLE, FLAG, FLAG, ABSTAINS])
answers = st.lists(opinions, min_size=TARGETS, max_size=TARGETS)
rounds = st.lists(st.tuples(people, answers, st.booleans()), min_size=1, max_size=4)
changes = st.sampled_from([{name: value} for name, values in CHOICES.items() for value in values])


class Campaign(RuleBasedStateMachine):
    """Five people and a manager on two pictures of three targets, each with a hole to fill."""

    def __init__(self, site, admin):
        super().__init__()
        self.site, self.admin, self.excluded = site, admin, set()
        self.times = itertools.count()  # so that no answer is taken for a repeated request

    @initialize(
        data=st.data(),
        chosen=st.fixed_dictionaries({name: st.sampled_from(v) for name, v in CHOICES.items()}),
        first_round=rounds,
    )
    def begin(self, data, chosen, first_round):
        labels = np.hstack([PIERCED * np.uint8(1 + position) for position in range(TARGETS)])
        files = {f"{name}.png": saved(Image.fromarray(labels)) for name in ITEMS}
        fixed = {"masks": "labels", "holes": "keep", "check_share": 0, "workspace": "choice"}
        self.data, self.settings = data, dict(chosen)
        self.manager = self.admin.with_dataset(files, **fixed, **chosen)
        self.people = {name: self.manager.invite(name) for name in map(self.username, NAMES)}
        self.items = {}
        for name, found in self.manager.items().items():
            shapes = map(Shape, self.manager.ok("GET", f"/items/{found['id']}")["targets"])
            self.items[name] = Item(self.settings, self.excluded, found["id"], list(shapes))
        self.vote(first_round)

    @invariant()
    def the_server_agrees(self):
        if self.data.draw(st.integers(0, 3), label="export") == 0:
            target_model.check_export(self.manager, self.items)
        progress = self.manager.progress()
        for item in self.items.values():
            target_model.check_item(self.view_of(item), item)
        assert progress["votes_missing"] == sum(max(item.missing) for item in self.items.values())

    # What people do

    @rule(votes=rounds)
    def vote(self, votes):
        for name, opinion, in_grid in votes:
            self.take(name := self.username(name), in_grid)
            self.submit_held(name, opinion, in_grid)

    @rule(name=people, in_grid=st.booleans())
    def hold(self, name, in_grid):
        self.take(self.username(name), in_grid)

    @rule(name=people, opinion=answers, in_grid=st.booleans())
    def answer_what_was_asked_earlier(self, name, opinion, in_grid):
        self.submit_held(self.username(name), opinion, in_grid)

    @rule(name=people, hands_back=st.booleans())
    def skip_or_hand_back(self, name, hands_back):
        self.take(name := self.username(name), in_grid=False)
        for item in self.held_by(name):
            task_id = item.holders[name]["id"]
            if hands_back:
                self.people[name].ok("POST", "~/leases/end", {"task_ids": [task_id]})
                del item.holders[name]
            else:
                self.people[name].ok("PUT", f"/tasks/{task_id}/skip")
                item.skip(name)

    @rule(name=people, opinion=answers)
    def correct(self, name, opinion):
        person = self.people[name := self.username(name)]
        for listed in [] if name in self.excluded else person.ok("GET", "~/tasks")[:1]:
            task, item = (
                person.ok("GET", f"/tasks/{listed['id']}"),
                self.items[listed["item"]["name"]],
            )
            said, body = self.answer_to(task, item, opinion)
            status = person.call("PUT", f"/tasks/{task['id']}/submission", body).status_code
            assert status == (422 if set(said) == {ABSTAINS} else 200)
            if status == 200:
                item.answer(name, said)

    @rule(name=people, position=positions, accepts=st.sampled_from([True, False, None]))
    def fix(self, name, position, accepts):
        self.take(name := self.username(name), in_grid=False)
        for item in self.held_by(name)[:1]:
            task = item.holders[name]
            if position in item.fixed or not item.has_work_for(name):
                return
            strokes = [{"tool": "fill", "points": [[40 + 81 * position, 40]], "radius": 1}]
            body = {"target_id": task["targets"][position]["id"], "strokes": strokes}
            following = self.people[name].ok("POST", f"/tasks/{task['id']}/fixes", body)
            others = (item.votes_on(position).keys() | item.holders.keys()) - {name}
            if (name, position) in item.proposals or others or item.review:
                assert following["id"] == task["id"]
                item.proposals.add((name, position))
            else:
                assert following["id"] != task["id"]
                item.fix(position, self.view_of(item)["targets"])
                item.holders[name] = following
            if accepts is not None:
                self.settle_a_proposal(item, accepts)

    # What a manager does

    @rule(item=items, accepts=st.booleans())
    def accept_or_decline(self, item, accepts):
        self.settle_a_proposal(self.items[item], accepts)

    @rule(name=people)
    def exclude_or_count_again(self, name):
        self.excluded ^= {name := self.username(name)}
        self.manager.change_member(name, is_excluded=name in self.excluded)
        for item in self.held_by(name):
            del item.holders[name]

    @rule(name=people)
    def ask_grid_votes_again(self, name):
        member = self.manager.member(name := self.username(name))
        self.manager.ok("DELETE", f"~/members/{member['id']}/grid-votes")
        self.manager.change_member(name, is_moved=False)
        for item in self.items.values():
            item.withdraw_grid_vote(name)

    @rule(change=changes)
    def change_settings(self, change):
        self.manager.ok("PATCH", "~", change)
        self.settings |= change

    @rule(item=items)
    def dismiss_flags(self, item):
        item = self.items[item]
        self.manager.ok("DELETE", f"/items/{item.id}/flags")
        item.dismissed |= item.answers.keys()

    @rule(item=items, opinion=answers, is_meant=st.sampled_from([False, False, True]))
    def review(self, item, opinion, is_meant):
        """It is rare, since a review ends the voting."""
        if is_meant:
            item = self.items[item]
            said, body = self.body_of(item, [s if is_vote(s) else UNUSABLE for s in opinion])
            self.manager.ok("POST", f"/items/{item.id}/reviews", body)
            item.review, item.asked, item.dismissed = said, 0, set(item.answers)

    @rule(item=items, count=st.integers(1, 2))
    def ask_for_more_votes(self, item, count):
        if not (item := self.items[item]).review:
            self.manager.ok("POST", f"/items/{item.id}/more-votes", {"count": count})
            item.asked, item.dismissed = item.vote_count + count, set(item.answers)

    @rule(item=items)
    def decide_now(self, item):
        item, settings = self.items[item], self.settings
        fewest = min(len(item.votes_on(position)) for position in item.positions)
        status = self.manager.call("POST", f"/items/{item.id}/decide").status_code
        assert status == (204 if fewest or item.review else 409)
        if fewest and not item.review:
            item.asked = 0
            if fewest < settings["votes_needed"] + settings["extra_votes"]:
                item.accepted, item.needed_then = fewest, settings["votes_needed"]

    @rule(opinion=answers)
    def work_until_nobody_gets_a_task(self, opinion):
        """An item that is still undecided then must be where a manager sees it."""
        for _ in range(4 * len(NAMES)):
            for name in self.people:
                self.submit_held(name, opinion, in_grid=True)
            if not any(self.take(name, in_grid=False) for name in self.people):
                break
        else:
            pytest.fail("The tasks never end.")
        self.manager.progress()
        seen = self.manager.items(only="stuck") | self.manager.items(only="flagged")
        assert {name for name, item in self.items.items() if not item.decisions} <= seen.keys()

    # The steps that those are made of

    def username(self, name):
        return f"{name}{self.manager.dataset}"

    def view_of(self, item):
        return self.manager.ok("GET", f"/items/{item.id}")

    def held_by(self, name):
        return [item for item in self.items.values() if name in item.holders]

    def take(self, name, in_grid):
        run_waiting_jobs(self.site)
        person = self.people[name]
        wanting = [item for item in self.items.values() if item.has_work_for(name)]
        tasks = person.batch() if in_grid else list(filter(None, [person.next_task()]))
        assert bool(tasks) == bool(wanting)
        for task in tasks:
            item = self.items[task["item"]["name"]]
            assert item in wanting
            item.holders[name] = task
            asked = {at for at, target in enumerate(task["targets"]) if target["is_asked"]}
            assert (task["state"], asked) == ("open", item.shown_as_asked(name))
        return tasks

    def body_of(self, item, opinion):
        said = [
            each if each in FIELDS else ballot(shape.view, each)
            for shape, each in zip(item.shapes, opinion, strict=True)
        ]
        targets = [
            {"id": shape.view["id"], **FIELDS.get(each, {"tips": each})}
            for shape, each in zip(item.shapes, said, strict=True)
        ]
        return said, {"targets": targets, "active_ms": next(self.times)}

    def answer_to(self, task, item, opinion):
        """It abstains where the task did not ask, as the editor does."""
        pairs = zip(task["targets"], opinion, strict=True)
        return self.body_of(item, [each if t["is_asked"] else ABSTAINS for t, each in pairs])

    def submit_held(self, name, opinion, in_grid):
        run_waiting_jobs(self.site)
        person, sent = self.people[name], {}
        for item in self.held_by(name):
            said, body = self.answer_to(task := item.holders[name], item, opinion)
            if name in item.answers and set(said) == {ABSTAINS}:
                person.ok("PUT", f"/tasks/{task['id']}/skip")
                item.skip(name)
            else:
                sent[task["id"]] = body
                item.answer(name, said, in_grid)
        if in_grid:
            results = person.submit_all([{"task_id": key, **body} for key, body in sent.items()])
            assert [result["status"] for result in results] == [200] * len(sent), results
        else:
            for task_id, body in sent.items():
                person.ok("PUT", f"/tasks/{task_id}/submission", body)

    def settle_a_proposal(self, item, accepts):
        proposals = self.manager.ok("GET", f"/items/{item.id}/fixes")["proposals"]
        position_of = {shape.view["id"]: at for at, shape in enumerate(item.shapes)}
        shown = [(each["username"], position_of[each["target_id"]]) for each in proposals]
        assert set(shown) == {each for each in item.proposals if each[0] not in self.excluded}
        if proposals:
            verb = "accept" if accepts else "decline"
            self.manager.ok("POST", f"/fix-proposals/{proposals[0]['id']}/{verb}")
            item.proposals.remove(shown[0])
            if accepts:
                item.fix(shown[0][1], self.view_of(item)["targets"])


@pytest.mark.parametrize("seeds", [pytest.param("fixed", marks=pytest.mark.sql), "fresh"])
def test_any_sequence_of_events_ends_as_the_model_says(site, admin, seeds, request):
    with announce_worker(site.database, ["previews"]):
        run_campaigns(lambda: Campaign(site, admin), site, seeds, request, usual=2)
