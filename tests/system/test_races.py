"""Volunteers submit over real sockets while a manager changes what their votes mean."""

import math
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import combinations, count

import pytest

from tests.support.databases import new_database, postgres_server_url
from tests.support.fixing import KNIFE, send_fix, with_wrong_shapes
from tests.support.people import answer, answers_to
from tests.support.servers import serving, wait_until
from tests.support.shapes import png, star, zipped
from tests.support.voting import lifecycle_model

NAMES = [f"client{number}" for number in range(20)]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def accounts(request, tmp_path_factory):
    """The admin and twenty others, on one server for all races."""
    with ExitStack() as stack:
        settings = {}
        if request.param == "postgresql":
            settings["database_url"] = stack.enter_context(new_database(postgres_server_url()))
        server = stack.enter_context(serving(tmp_path_factory.mktemp("races"), **settings))
        admin = server.admin().with_dataset()
        yield {"admin": admin} | {name: admin.invite(name) for name in NAMES}


def campaign(accounts, items, people, **settings):
    files = {f"star{number}.png": png(star(6, 81)) for number in range(items)}
    return staffed(
        accounts, accounts["admin"].with_dataset({"all.zip": zipped(files)}, **settings), people
    )


def staffed(accounts, manager, people):
    for name in NAMES[:people]:
        manager.ok("POST", "~/members", {"username": name})
    return manager, {n: replace(accounts[n], dataset=manager.dataset) for n in NAMES[:people]}


@dataclass(frozen=True)
class Answer:
    person: str
    item: str
    tips: tuple
    sent: float
    acknowledged: float


class Crowd:
    """Each person submits with no pause, and every answer that is acknowledged is noted.

    Every other person works in batches.
    """

    def __init__(self, manager, people, *, corrects=False, excludable=()):
        self.manager, self.people = manager, people
        self.corrects, self.excludable = corrects, excludable
        self.model, self.answers = lifecycle_model.model_of(manager), []
        self.members = {
            member["username"]: member["id"] for member in manager.ok("GET", "~/members")
        }
        self._turns, self._over = count(), threading.Event()

    @contextmanager
    def racing(self):
        self._over.clear()
        self._idle = set()
        with ThreadPoolExecutor(len(self.people)) as pool:
            self._work = [pool.submit(self._keep_answering, name) for name in self.people]
            try:
                yield
            finally:
                self._over.set()
                for future in self._work:
                    future.result()

    def wait_for_answers(self, more):
        """So that what comes next meets requests that are under way, on any machine."""
        goal = len(self.answers) + more
        while len(self.answers) < goal and len(self._idle) < len(self.people):
            assert not any(future.done() for future in self._work)
            time.sleep(0.002)

    def check(self):
        """Only the order of the votes is taken from the server, since the race decides it."""
        self.manager.progress()
        latest = {(given.person, given.item): given.tips for given in self.answers}
        for name, revision in self.model.items.items():
            (target,) = self.manager.ok("GET", f"/items/{revision.item_id}")["targets"]
            order = [*(vote["voter"]["username"] for vote in target["votes"]), *self.people]
            revision.answers = {p: latest[p, name] for p in order if (p, name) in latest}
        lifecycle_model.check_everything(self.manager, self.model)

    def finish(self):
        """No slot may have been lost in the race."""
        with self.racing():
            wait_until(lambda: not self.manager.progress()["votes_missing"], 120)
        self.check()
        assert all(revision.verdict for revision in self.model.items.values())

    def _keep_answering(self, name):
        person, in_batches = self.people[name], NAMES.index(name) % 2
        while not self._over.is_set():
            tasks = person.batch(2) if in_batches else [*filter(None, [person.next_task()])]
            if not tasks:
                self._idle.add(name)
                time.sleep(0.05)
                continue
            self._idle.discard(name)
            turn = next(self._turns)
            self._submit(name, tasks, turn % 5, in_batches)
            if self.corrects and turn % 2:
                self._submit(name, tasks, 5, in_batches)

    def _submit(self, name, tasks, number, in_batches):
        person, sent = self.people[name], time.monotonic()
        ballots = [lifecycle_model.ballot(task["targets"][0], number) for task in tasks]
        if in_batches:
            answers = [answers_to([t], tips)[0] for t, tips in zip(tasks, ballots, strict=True)]
            statuses = [result["status"] for result in person.submit_all(answers)]
        else:
            statuses = [person.submit(tasks[0], ballots[0]).status_code]
        for task, tips, status in zip(tasks, ballots, statuses, strict=True):
            if status == 200:
                self.answers.append(
                    Answer(name, task["item"]["name"], tips, sent, time.monotonic())
                )
            else:  # only an exclusion takes a live lease away
                assert (status, name in self.excludable) == (409, True)


@pytest.mark.full
def test_submissions_race_an_exclusion(accounts):
    settings = {"extra_votes": 1, "extra_votes_below": 0.75}
    crowd = Crowd(*campaign(accounts, 28, 8, **settings), excludable=NAMES[:3])

    def turn_over(name):
        crowd.model.excluded ^= {name}
        change = {"is_excluded": name in crowd.model.excluded}
        crowd.manager.ok("PATCH", f"~/members/{crowd.members[name]}", change)

    # Each burst is checked, or a later change could mend what an earlier one left wrong.
    for burst in ([0, 1, 0], [2, 1, 0], [2, 0, 1]):
        with crowd.racing():
            for number in burst:
                crowd.wait_for_answers(1)
                turn_over(NAMES[number])
        crowd.check()
    crowd.finish()


@pytest.mark.full
def test_submissions_race_a_change_of_settings(accounts):
    crowd = Crowd(*campaign(accounts, 28, 8))
    for burst in (
        [{"votes_needed": 2}, {"rule": "majority"}],
        [{"votes_needed": 4}, {"votes_needed": 2, "extra_votes": 2, "extra_votes_below": 0.75}],
        [{"extra_votes": 1, "rule": "paper"}, {"votes_needed": 3}],
    ):
        with crowd.racing():
            for change in burst:
                crowd.wait_for_answers(2)
                crowd.manager.ok("PATCH", "~", change)
                crowd.model.settings |= change
        crowd.check()
    crowd.finish()


@pytest.mark.full
def test_submissions_race_a_release(accounts):
    crowd, clicks = Crowd(*campaign(accounts, 28, 8, votes_needed=2), corrects=True), {}
    manager = crowd.manager
    with crowd.racing():
        crowd.wait_for_answers(25)
        for name in "abc":
            clicked, body = time.monotonic(), {"name": name, "include": ["history"]}
            release = manager.ok("POST", "~/releases", body)["id"]
            clicks[release] = clicked, time.monotonic()
            crowd.wait_for_answers(5)
    crowd.finish()

    given = defaultdict(list)
    for given_answer in crowd.answers:
        given[given_answer.item, given_answer.person].append(given_answer)
    pseudonyms = {f"annotator-{number}": name for number, name in enumerate(crowd.members, 1)}
    wait_until(lambda: all(view["state"] != "building" for view in manager.ok("GET", "~/releases")))
    for release, (clicked, replied) in clicks.items():
        export = lifecycle_model.released(manager, release)
        for item, revision in crowd.model.items.items():
            answers = {name: given[item, name] for name in crowd.people}
            if item not in export.rows:
                firsts = [
                    history[0].acknowledged if history else math.inf for history in answers.values()
                ]
                assert sum(first < clicked for first in firsts) < 2, item
                revision.answers = {}
                continue
            exported = defaultdict(list)
            for given_answer in export.json(f"history/{item}.json")["submissions"]:
                exported[pseudonyms[given_answer["annotator"]]].append(
                    tuple(given_answer["targets"][0]["tips"])
                )
            revision.answers = {name: tips[-1] for name, tips in exported.items()}
            for name, given_answer in answers.items():
                before, after = (
                    given_answer[: len(exported[name])],
                    given_answer[len(exported[name]) :],
                )
                assert exported[name] == [one.tips for one in before]
                assert all(one.sent < replied for one in before)
                assert all(one.acknowledged > clicked for one in after)
        assert lifecycle_model.contents_of(export) == lifecycle_model.truth_of(crowd.model)


def test_twenty_clients_that_advance_never_exceed_a_quota(accounts):
    manager, people = campaign(accounts, 60, 20)

    def work(person):
        names, task, ahead = [], person.next_task(), None
        while task:
            if ahead is None:
                ahead = person.ok("POST", "~/tasks/next", params={"after": task["id"]})
            body = answer(task) | {"taken_up": ahead and ahead["id"]}
            reply = person.ok("POST", f"/tasks/{task['id']}/advance", body)
            names.append(task["item"]["name"])
            assert reply["workload"]["done"] == len(names)
            if ahead and not reply["lost"]:
                task, ahead = ahead, reply["next"]
            else:
                task, ahead = reply["next"], None
        return names

    with ThreadPoolExecutor(20) as pool:
        answered = list(pool.map(work, people.values()))
    assert all(len(names) == len(set(names)) for names in answered)
    counts = Counter(name for names in answered for name in names)
    assert counts == {f"star{number}": 3 for number in range(60)}
    progress = manager.progress()
    assert (progress["final"], progress["submissions"], progress["votes_missing"]) == (60, 180, 0)


def ids(tasks):
    return [task["id"] for task in tasks]


def work_in_a_grid(person, answer_to, turn):
    """Submits a screen while it loads the next, and sends each twice at once, as two tabs could.

    Every other time it hands a task of the next screen back. Returns the tasks that were accepted.
    """
    accepted, shown = [], person.batch(4)
    with ThreadPoolExecutor(2) as tabs:
        while shown:
            answers = [{"task_id": task["id"], **answer_to(task)} for task in shown]
            sent = [tabs.submit(person.submit_all, given) for given in (answers, answers[::-1])]
            ahead = person.batch(4, without=ids(shown))
            if next(turn) % 2:
                person.ok("POST", "~/leases/end", {"task_ids": ids(ahead[:1])})
            statuses = [[result["status"] for result in tab.result()] for tab in sent]
            assert statuses == [[200] * len(shown)] * 2
            accepted += shown
            renewals = person.ok("PUT", "~/leases", {"task_ids": ids(ahead)})["results"]
            shown = [t for t, r in zip(ahead, renewals, strict=True) if r["status"] == 204]
    return accepted


def work_in_the_editor(person, answer_to, turn):
    accepted = []
    while task := person.next_task():
        person.ok("PUT", f"/tasks/{task['id']}/draft", answer_to(task))
        person.ok("PUT", f"/tasks/{task['id']}/submission", answer_to(task))
        accepted.append(task)
    return accepted


@pytest.mark.parametrize("stop_early", [pytest.param(False, marks=pytest.mark.full), True])
def test_batches_beside_single_votes_give_each_item_the_votes_that_it_needs(accounts, stop_early):
    manager, people = campaign(accounts, 40, 10, stop_early=stop_early, learns=False)
    tastes, turn = list(combinations(range(6), 3)), count()

    def is_disputed(name):
        return int(name.removeprefix("star")) % 2

    def work(name):
        def answer_to(task):
            return answer(task, tastes[NAMES.index(name) * is_disputed(task["item"]["name"])])

        way, accepted = (work_in_a_grid if NAMES.index(name) % 3 else work_in_the_editor), []
        while manager.ok("GET", "~/progress")["votes_missing"] and time.monotonic() < deadline:
            accepted += way(people[name], answer_to, turn)
            time.sleep(0.05)
        return [task["item"]["name"] for task in accepted]

    deadline = time.monotonic() + 120
    with ThreadPoolExecutor(len(people)) as pool:
        answered = list(pool.map(work, people))
    assert all(len(names) == len(set(names)) for names in answered)
    needed = {name: 2 if stop_early and not is_disputed(name) else 3 for name in manager.items()}
    assert Counter(name for names in answered for name in names) == needed
    progress = manager.progress()
    assert (progress["final"], progress["submissions"]) == (40, sum(needed.values()))


@pytest.mark.full
@pytest.mark.parametrize("accepts", [False, True])
def test_a_fix_costs_nobody_a_vote_unless_a_manager_accepts_it(accounts, accepts):
    names = [f"item{number}" for number in range(12)]
    dataset = with_wrong_shapes(accounts["admin"], names, learns=False)
    (manager, people), deadline = staffed(accounts, dataset, 6), time.monotonic() + 120
    allowed, turn = {200, 409} if accepts else {200}, count()

    def is_going_on():
        return manager.ok("GET", "~/progress")["votes_missing"] and time.monotonic() < deadline

    def fixed(person, task):
        """Someone else's fix may have left the knife nothing to cut."""
        response = send_fix(person, task, 0, [KNIFE])
        assert response.status_code in {*allowed, 422}, response.text
        return response.json() if response.is_success else task

    def work(name):
        person, number, accepted = people[name], NAMES.index(name), set()
        while is_going_on():
            tasks = person.batch(2) if number % 3 else [*filter(None, [person.next_task()])]
            tasks = [fixed(person, task) if next(turn) % 2 else task for task in tasks]
            for task, result in zip(tasks, person.submit_all(answers_to(tasks)), strict=True):
                assert result["status"] in allowed, result
                if result["status"] == 200:
                    accepted.add((task["item"]["name"], name))
            time.sleep(0.02)
        return accepted

    def accept_proposals():
        while accepts and is_going_on():
            for item in manager.items(only="flagged").values():
                for proposal in manager.ok("GET", f"/items/{item['id']}/fixes")["proposals"]:
                    response = manager.call("POST", f"/fix-proposals/{proposal['id']}/accept")
                    assert response.status_code in (204, 404, 409, 422), response.text

    with ThreadPoolExecutor(len(people) + 1) as pool:
        accepting = pool.submit(accept_proposals)
        acknowledged = set().union(*pool.map(work, people))
        accepting.result()
        # The last acceptance may have come after everyone had left.
        acknowledged = acknowledged.union(*pool.map(work, people))
    manager.progress()
    fixes = []
    for name, listed in manager.items().items():
        item = manager.ok("GET", f"/items/{listed['id']}")
        for target in item["targets"]:
            voters = {(name, vote["voter"]["username"]) for vote in target["votes"]}
            theirs = {pair for pair in acknowledged if pair[0] == name}
            assert (item["state"], len(voters)) == ("final", 3)
            assert voters <= theirs if accepts else voters == theirs
        fixes += manager.ok("GET", f"/items/{item['id']}/fixes")["applied"]
    assert fixes
