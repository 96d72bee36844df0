"""A decision follows from the counted votes, the settings and the managers' overrides alone."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    initialize,
    invariant,
    precondition,
    rule,
)

from tests.support.shapes import HOLE, PIERCED, png
from tests.support.sites import run_all_jobs
from tests.support.voting import lifecycle_model
from tests.support.voting.lifecycle_model import (
    ballot,
    contents_of,
    download,
    run_campaigns,
    truth_of,
)
from tests.support.voting.lifecycle_steps import ITEMS, NAMES, CampaignSteps

CHOICES = {
    "votes_needed": [2, 3, 1, 4],
    "extra_votes": [2, 0, 1],
    "extra_votes_below": [0.9, 0.7, 1],
    "rule": ["paper", "majority"],
    "stop_early": [False, True],
    "guidelines": ["Keep the arms.", "Keep the legs."],
}

people, items, ballots = (
    st.sampled_from(NAMES),
    st.sampled_from(ITEMS),
    st.integers(0, 5) | st.just(0),
)
rounds = st.lists(st.tuples(people, ballots), min_size=2, max_size=6)
changes = st.sampled_from([{name: value} for name, values in CHOICES.items() for value in values])
events = st.sampled_from(["review", "gold", "more votes", "decide", "flag", "repair", "vote"])


class Campaign(CampaignSteps):
    """Five participants and a manager on two items. Each event goes to the server and the model."""

    @initialize(
        data=st.data(),
        chosen=st.fixed_dictionaries({name: st.sampled_from(v) for name, v in CHOICES.items()}),
        first_round=st.lists(ballots, min_size=5, max_size=5),
    )
    def begin(self, data, chosen, first_round):
        files = {f"{name}.png": png(PIERCED) for name in ITEMS}
        self.data, self.manager = data, self.admin.with_dataset(files, holes="keep", **chosen)
        self.invite = self.manager.ok("POST", "~/invites", {})["code"]
        self.model = lifecycle_model.model_of(self.manager)
        for name in NAMES:
            self.people[name] = self.manager.participate(self.invite, name)
        self.read_members()
        self.revisions = {(name, False): self.model.items[name] for name in ITEMS}
        self.vote(zip(NAMES, first_round, strict=True))

    @invariant()
    def time_passes(self):
        then = self.data.draw(st.sampled_from(["jobs", "nothing", "export"]), label="then")
        if then == "jobs":
            self.check()
        elif then == "export":
            assert contents_of(download(self.manager)) == truth_of(self.model, self.preparing)

    # What people do

    @rule(votes=rounds)
    def vote(self, votes):
        for name, number in votes:
            if revision := self.take(name):
                self.submit(name, revision, number)

    @rule(name=people)
    def hold(self, name):
        self.take(name)

    @precondition(lambda self: self.answerable_tasks())
    @rule(number=ballots)
    def answer_late_or_correct(self, number):
        self.submit(*self.data.draw(st.sampled_from(self.answerable_tasks())), number)

    @rule(
        name=people, reasons=st.lists(st.sampled_from(["Odd", None, "Cut"]), min_size=1, max_size=2)
    )
    def flag_or_skip(self, name, reasons):
        revision = self.take(name) or next(
            (r for n, r in self.answerable_tasks() if n == name), None
        )
        for reason in reasons if revision else []:
            path = f"/tasks/{self.tasks[name, revision]}/{'flag' if reason else 'skip'}"
            status = self.people[name].call("PUT", path, {"reason": reason}).status_code
            assert status == (409 if reason and name in revision.answers else 204)
            if name not in revision.answers:
                self.leases.discard((name, revision))
                self.skipped_or_flagged.add((name, revision))
                revision.flags |= {name: reason} if reason else {}

    @rule(name=people, votes=st.sampled_from(["keep", "delete"]))
    def erase(self, name, votes):
        if name not in self.people:
            return
        self.run_jobs()  # so that no release is still being built
        self.people.pop(name).ok("POST", "/me/erasure", {"votes": votes})
        run_all_jobs(self.site)
        if votes == "keep" or name in self.model.excluded:
            self.barred.add(name)
        self.tasks = {key: task for key, task in self.tasks.items() if key[0] != name}
        self.leases = {key for key in self.leases if key[0] != name}
        self.skipped_or_flagged = {key for key in self.skipped_or_flagged if key[0] != name}
        for revision in self.revisions.values():
            revision.flags.pop(name, None)
            if votes == "delete":
                revision.answers.pop(name, None)
        if votes == "delete":
            self.history = {}  # decisions go with the votes that they were made from
        self.read_members()
        if name in self.barred:  # the others return by the next rule
            self.join_again(name)

    @precondition(lambda self: len(self.people) < len(NAMES))
    @rule(votes=rounds)
    def rejoin(self, votes):
        self.join_again(self.data.draw(st.sampled_from([n for n in NAMES if n not in self.people])))
        self.vote(votes)

    # What a manager does

    @rule(name=people)
    def exclude_or_count_again(self, name):
        if name not in self.members:
            return
        self.model.excluded ^= {name}
        change = {"is_excluded": name in self.model.excluded}
        self.manage("PATCH", f"~/members/{self.members[name]}", change)
        self.leases = {lease for lease in self.leases if lease[0] != name}

    @rule(change=changes)
    def change_settings(self, change):
        self.manage("PATCH", "~", change)
        self.model.settings |= change

    @rule(item=items, number=ballots, is_gold=st.sampled_from([None, True, False]))
    def review(self, item, number, is_gold):
        self.decide_on(item, ballot(self.model.items[item].target, number), is_gold)

    @rule(item=items)
    def pick_the_earliest_decision(self, item):
        (target,) = self.manager.ok("GET", self.path(item))["targets"]
        if target["decisions"]:
            self.decide_on(item, target["decisions"][-1]["tips"], None)

    @rule(item=items)
    def mark_or_unmark_gold(self, item):
        revision, path = self.model.items[item], self.path(item, "gold")
        if item in self.preparing:
            return
        if revision.gold:
            self.manage("DELETE", path)
            revision.gold = False
        elif self.manage("PUT", path, succeeds=revision.is_reviewed):
            revision.mark_gold()

    @rule(item=items)
    def decide_now(self, item):
        revision = self.model.items[item]
        is_possible = bool(revision.votes or revision.is_reviewed) and item not in self.preparing
        if self.manage("POST", self.path(item, "decide"), succeeds=is_possible):
            revision.decide_now()

    @rule(item=items)
    def wait_for_all_votes(self, item):
        if item not in self.preparing:
            self.manage("DELETE", self.path(item, "decide"))
            self.model.items[item].accepted = self.model.items[item].needed_then = 0

    @rule()
    def decide_the_stuck_items(self):
        self.run_jobs()
        stuck = [self.model.items[name] for name in self.manager.items(only="stuck")]
        decidable = [revision for revision in stuck if revision.votes or revision.is_reviewed]
        assert self.manager.ok("POST", "~/decide") == {"count": len(decidable)}
        for revision in decidable:
            revision.decide_now()
        self.have_jobs_run = False

    @rule(item=items, number=st.none() | ballots, then=st.none() | people | changes)
    def ask_for_votes_and_stop_waiting(self, item, number, then):
        if number is not None:
            self.review(item, number, None)
        self.ask_for_more_votes(item, 2, [])
        self.decide_now(item)
        if then:
            (self.exclude_or_count_again if then in NAMES else self.change_settings)(then)

    @rule(item=items, meanwhile=events, name=people, numbers=st.tuples(ballots, ballots))
    def accept_on_an_old_page(self, item, meanwhile, name, numbers):
        self.review_late(item, meanwhile, name, numbers, in_editor=False)

    @rule(item=items, meanwhile=events, name=people, numbers=st.tuples(ballots, ballots))
    def decide_in_an_old_editor(self, item, meanwhile, name, numbers):
        self.review_late(item, meanwhile, name, numbers, in_editor=True)

    def review_late(self, item, meanwhile, name, numbers, *, in_editor):
        self.run_jobs()
        seen, before = self.model.items[item], self.decisions_on(item)
        version = self.manager.ok("GET", self.path(item))["version"]
        method, path = "POST", self.path(item, f"reviews?version={version}")
        if in_editor:
            task = self.manager.ok("POST", self.path(item, "review-task"))
            method, path = "PUT", f"/tasks/{task['id']}/submission"
        {
            "vote": lambda: self.vote([(name, numbers[0])]),
            "review": lambda: self.review(item, numbers[0], True),
            "gold": lambda: self.mark_or_unmark_gold(item),
            "more votes": lambda: self.ask_for_more_votes(item, 2, []),
            "decide": lambda: self.decide_now(item),
            "flag": lambda: self.flag_or_skip(name, ["Odd"]),
            "repair": lambda: self.repair_or_undo(item),
        }[meanwhile]()
        tips = ballot(seen.target, numbers[1])
        body = {"targets": [{"id": seen.target["id"], "tips": tips}]}
        is_stale = meanwhile in ("review", "repair") or self.decisions_on(item) != before
        response = self.manager.call(method, path, body)
        assert response.status_code == (409 if is_stale else 200 if in_editor else 204)
        if not is_stale:
            seen.set_review(tips)
            self.have_jobs_run = False
        elif in_editor:
            self.manager.ok("DELETE", self.path(item, "held-edit"))

    @rule(item=items, count=st.integers(1, 2), votes=st.just([]) | rounds)
    def ask_for_more_votes(self, item, count, votes):
        path = self.path(item, "more-votes")
        if self.manage("POST", path, {"count": count}, succeeds=item not in self.preparing):
            self.model.items[item].ask_for(count)
        self.vote(votes)

    @rule(item=items)
    def dismiss_flags(self, item):
        if item not in self.preparing:
            self.manage("DELETE", self.path(item, "flags"))
            self.model.items[item].flags = {}

    @rule(item=items)
    def repair_or_undo(self, item):
        method = "DELETE" if self.is_filled[item] else "POST"
        self.manage(method, self.path(item, "repairs"), HOLE)
        self.is_filled[item] ^= True
        self.preparing.add(item)

    @rule()
    def release(self):
        truth = truth_of(self.model, self.preparing)
        body = {"name": str(len(self.manager.ok("GET", "~/releases"))), "include": ["history"]}
        if truth["items"]:
            self.releases[self.manager.ok("POST", "~/releases", body)["id"]] = truth
        elif self.have_jobs_run:
            assert self.manager.call("POST", "~/releases", body).status_code == 409

    @rule(
        event=st.sampled_from(["exclusion", "settings", "repair"]),
        name=people,
        change=changes,
        item=items,
        waits=st.booleans(),
    )
    def do_and_undo(self, event, name, change, item, waits):
        before, earlier = self.everything_shown(), {key: self.model.settings[key] for key in change}
        for values in (change, earlier):
            if event == "exclusion":
                self.exclude_or_count_again(name)
            elif event == "settings":
                self.change_settings(values)
            else:
                self.repair_or_undo(item)
            if waits:
                self.run_jobs()
        assert self.everything_shown() == before


@pytest.mark.parametrize("seeds", [pytest.param("fixed", marks=pytest.mark.sql), "fresh"])
def test_any_sequence_of_events_ends_as_the_model_says(site, admin, seeds, request):
    run_campaigns(lambda: Campaign(site, admin), site, seeds, request, usual=3)
