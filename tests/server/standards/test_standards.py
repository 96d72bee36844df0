from itertools import pairwise
from statistics import fmean

import pytest

from midrib_workers.runner import run_waiting_jobs
from tests.support.people import keeping, rung
from tests.support.shapes import burr, png, star, stars

SIMPLE = {"format_version": 1, "weight": 0.2}


def in_use(site, manager):
    run_waiting_jobs(site)
    return manager.ok("GET", "~/learning")["in_use"]


def suggestion(person):
    return person.next_task()["targets"][0]["suggested"]


def test_the_suggestion_learns_from_thirty_decisions(site, admin):
    manager = admin.with_dataset({f"{n:02}.png": png(burr(n)) for n in range(35)}, votes_needed=1)
    tasks = [manager.vote(keeping(2)) for _ in range(29)]
    assert in_use(site, manager) == "default"
    assert manager.call("GET", "~/standard").status_code == 409
    tasks.append(manager.vote(keeping(2)))
    early = manager.invite("early")
    before = suggestion(early)
    assert in_use(site, manager) == "learned"
    assert (len(suggestion(manager.invite("late"))), suggestion(early)) == (2, before)
    assert len(before) > 2
    fit = manager.ok("GET", "~/learning")["fit"]
    offered = fmean(len(task["targets"][0]["suggested"]) for task in tasks)
    assert (fit["endpoints"], fit["default_endpoints"]) == pytest.approx((2, offered))

    manager.vote()
    moments = pairwise(manager.ok("GET", "~/dashboard")["timeline"])
    edits = sum((late["edits"] or 0) * (late["votes"] - early["votes"]) for early, late in moments)
    assert edits == pytest.approx(sum(len(task["targets"][0]["suggested"]) - 2 for task in tasks))
    history = manager.export(include="history").json("history/32.json")
    (answer,) = history["submissions"][0]["targets"]
    assert answer["opening"] == answer["tips"]
    assert len(answer["opening"]) == 2

    other = admin.with_dataset({"a.png": png(burr(99))})
    other.ok("PUT", "~/standard", manager.ok("GET", "~/standard"))
    assert (in_use(site, other), len(suggestion(other))) == ("given", 2)

    manager.ok("PATCH", "~", {"learns": False})
    assert (in_use(site, manager), len(suggestion(manager)) > 2) == ("default", True)
    manager.ok("PATCH", "~", {"learns": True})
    assert in_use(site, manager) == "learned"


def test_one_shape_many_times_over_teaches_nothing(site, admin):
    manager = admin.with_dataset({f"{n}.png": png(star()) for n in range(31)}, votes_needed=1)
    for _ in range(30):
        manager.vote(keeping(2))
    assert (in_use(site, manager), len(suggestion(manager))) == ("default", 6)


def test_all_voters_of_an_item_start_alike(admin):
    manager = admin.with_dataset(stars(2))
    first, second = manager.invite("first"), manager.invite("second")
    (target,) = first.vote()["targets"]
    manager.ok("PUT", "~/standard", SIMPLE)
    assert second.vote()["targets"][0]["suggested"] == target["suggested"] != rung(target, 2)
    assert len(suggestion(second)) == 2


def test_a_bad_standard_is_refused_and_a_given_one_can_be_dropped(site, manager):
    for change in ({"format_version": 2}, {"weight": 0}, {"tip_model": {"bias": 1}}):
        assert manager.call("PUT", "~/standard", SIMPLE | change).status_code == 422
    manager.ok("PUT", "~/standard", SIMPLE)
    manager.ok("DELETE", "~/standard")
    assert (in_use(site, manager), len(suggestion(manager))) == ("default", 6)
