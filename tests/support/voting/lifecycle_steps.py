"""The steps of which the events in `test_lifecycle_model.py` are made."""

from hypothesis.stateful import RuleBasedStateMachine

from midrib_workers.runner import run_waiting_jobs
from tests.support.voting import lifecycle_model
from tests.support.voting.lifecycle_model import ballot, contents_of, download, released

NAMES = ["ada", "bo", "cy", "di", "ed"]
ITEMS = ["first", "second"]


class CampaignSteps(RuleBasedStateMachine):
    """Keeps what the people hold and what the manager has asked for, beside the model."""

    def __init__(self, site, admin):
        super().__init__()
        self.site, self.admin = site, admin
        self.people = {}  # those who have an account
        self.members = {}  # ids, of those who are listed
        self.barred = set()  # the erased who may not join again
        self.tasks = {}  # ids, by person and revision
        self.leases = set()  # the live ones, by person and revision
        self.skipped_or_flagged = set()
        self.is_filled = dict.fromkeys(ITEMS, False)  # as last asked for
        self.preparing = set()
        self.releases = {}  # what each that is still building must hold
        self.history = {}  # the ids of the decisions that each revision has been seen with
        self.have_jobs_run = True

    def path(self, item, route=""):
        return f"/items/{self.model.items[item].item_id}/{route}".rstrip("/")

    def manage(self, method, path, body=None, *, succeeds=True):
        response = self.manager.call(method, path, body)
        assert response.status_code == (204 if succeeds else 409), response.text
        self.have_jobs_run &= not succeeds
        return succeeds

    def read_members(self):
        members = self.manager.ok("GET", "~/members")
        self.members |= {row["participant"]: row["id"] for row in members if row["participant"]}
        usernames = {row["id"]: row["username"] for row in members}
        # An erased person is listed only while some of their work is kept.
        self.members = {name: id_ for name, id_ in self.members.items() if id_ in usernames}
        self.model.names = {usernames[member]: name for name, member in self.members.items()}

    def join_again(self, name):
        if name in self.barred:
            path = f"/invites/{self.invite}/participate"
            assert self.manager.call("POST", path, {"participant": name}).status_code == 409
        else:
            self.people[name] = self.manager.participate(self.invite, name)
            self.read_members()

    def decisions_on(self, item):
        """All that a manager must have seen, but for the review's own tips."""
        shape = self.model.items[item]
        early, flags = (shape.accepted, shape.needed_then), set(shape.counted(shape.flags))
        return shape.is_reviewed, shape.gold, shape.yields, shape.asked, early, flags

    def decide_on(self, item, tips, is_gold):
        revision = self.model.items[item]
        body = {"targets": [{"id": revision.target["id"], "tips": tips}], "is_gold": is_gold}
        if self.manage(
            "POST", self.path(item, "reviews"), body, succeeds=item not in self.preparing
        ):
            revision.set_review(tips)
            revision.gold = revision.gold if is_gold is None else is_gold

    def answerable_tasks(self):
        ready = [
            revision for name, revision in self.model.items.items() if name not in self.preparing
        ]
        return [(name, revision) for name, revision in self.tasks if revision in ready]

    def has_room(self, revision, *, is_late=False):
        """A late answer is taken up to the votes needed, even if the item was decided sooner."""
        lacking = self.model.settings["votes_needed"] - len(revision.votes) if is_late else 0
        return sum(leased is revision for _, leased in self.leases) < max(revision.missing, lacking)

    def take(self, name):
        """While jobs wait, the server may not know yet how many votes an item wants."""
        if name not in self.people:
            return None
        free = [
            revision
            for revision in self.model.items.values()
            if self.has_room(revision)
            and name not in revision.answers
            and (name, revision) not in self.skipped_or_flagged
        ]
        if (task := self.people[name].next_task()) is None:
            assert name in self.model.excluded or not (self.have_jobs_run and free)
            return None
        revision = self.model.items[task["item"]["name"]]
        assert task["targets"][0]["id"] == revision.target["id"]
        assert name not in self.model.excluded | revision.answers.keys()
        assert revision in free or (name, revision) in self.leases or not self.have_jobs_run
        self.tasks[name, revision] = task["id"]
        self.leases.add((name, revision))
        return revision

    def send(self, name, revision, tips):
        body = {"targets": [{"id": revision.target["id"], "tips": tips}]}
        path = f"/tasks/{self.tasks[name, revision]}/submission"
        return self.people[name].call("PUT", path, body).status_code

    def submit(self, name, revision, number):
        tips = ballot(revision.target, number)
        status = self.send(name, revision, tips)
        if name in self.model.excluded:
            assert status == 409 or (status, revision.answers.get(name)) == (200, tips)
        elif name in revision.answers or (name, revision) in self.leases:
            assert status == 200
        elif self.have_jobs_run:
            assert status == (200 if self.has_room(revision, is_late=True) else 409)
        assert status in (200, 409)
        if status == 200:
            revision.answers[name] = tips
            revision.flags.pop(name, None)
            self.leases.discard((name, revision))
            self.have_jobs_run = False

    def run_jobs(self):
        run_waiting_jobs(self.site)
        for item in sorted(self.preparing):
            left, key = self.model.items[item], (item, self.is_filled[item])
            if key not in self.revisions:
                (target,) = self.manager.ok("GET", self.path(item))["targets"]
                assert target["id"] != left.target["id"]
                self.revisions[key] = lifecycle_model.Revision(self.model, left.item_id, target)
            self.model.items[item] = self.revisions[key]
            if self.revisions[key] is not left:
                self.answer_too_late(left)
        self.preparing, self.have_jobs_run = set(), True
        while self.releases:
            release, truth = self.releases.popitem()
            assert contents_of(released(self.manager, release)) == truth

    def answer_too_late(self, revision):
        """Such an answer must not count even if the shape returns."""
        for name in NAMES:
            if (name, revision) in self.leases:
                assert self.send(name, revision, ballot(revision.target, 0)) == 409
                self.people[name].ok("PUT", f"/tasks/{self.tasks[name, revision]}/skip")
                self.leases.remove((name, revision))
                self.skipped_or_flagged.add((name, revision))

    def check(self):
        self.run_jobs()
        views = {name: self.manager.ok("GET", self.path(name)) for name in ITEMS}
        for name, revision in self.model.items.items():
            lifecycle_model.check_item(views[name], revision)
            history = {decision["id"] for decision in views[name]["targets"][0]["decisions"]}
            assert history >= self.history.get(revision, set())
            self.history[revision] = history
        lifecycle_model.check_counts(self.manager, self.model)
        return views

    def everything_shown(self):
        """Less the history of decisions, which only grows."""
        views = self.check()
        for view in views.values():
            (target,) = view["targets"]
            target["decision"] = target["decision"] and target["decision"]["tips"]
            del target["decisions"]
        return views, download(self.manager, "~/export").json("manifest.json")
