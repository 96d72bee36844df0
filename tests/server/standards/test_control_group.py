import random

import pytest

from midrib.formats.release.control_group import DecidedTarget, compare_groups
from midrib.server.core.items.suggestions import is_control
from midrib_workers.runner import run_waiting_jobs
from tests.support.people import answers_to, keeping, rung
from tests.support.shapes import burr, png, stars


@pytest.fixture
def taught(site, admin):
    """A dataset of 48 items, whose first 30 have taught it to keep two tips."""
    files = {f"{n:02}.png": png(burr(n, 61)) for n in range(48)}
    manager = admin.with_dataset(files, votes_needed=1, extra_tips=0)
    for _ in range(30):
        manager.vote(keeping(2))
    run_waiting_jobs(site)
    assert manager.ok("GET", "~/learning")["in_use"] == "learned"
    return manager


@pytest.mark.sql
def test_one_item_in_ten_keeps_the_default_and_overview_and_the_card_compare_the_two(taught):
    assert taught.ok("GET", "~/control-group") is None
    assert taught.release("before")[0]["card"]["control_group"] is None

    (target,) = taught.vote(keeping(3))["targets"]
    assert len(target["suggested"]) == 2
    sizes = [len(taught.vote()["targets"][0]["suggested"]) for _ in range(16)]
    control = [size for size in sizes if size > 2]
    assert len(control) == 2
    taught.review(2, index=47)  # with no vote, it is in neither group
    taught.progress()

    comparison = taught.ok("GET", "~/control-group")
    assert comparison["learned"] == pytest.approx(
        {
            "items": 15,
            "targets": 15,
            "endpoints": 31 / 15,
            "edits": 1 / 15,
            "unchanged_share": 14 / 15,
        },
        abs=1e-4,
    )
    assert comparison["control"]["endpoints"] == pytest.approx(sum(control) / 2, abs=1e-4)
    assert comparison["verdict"] == "too_few"
    view, release = taught.release("after")
    assert view["card"]["control_group"] == comparison
    assert "| Default (control group) | 2 |" in release.read("README.md").decode()

    # Everyone accepted the learned suggestions, which is no evidence for them.
    taught.ok("PATCH", "~", {"learns": False})
    taught.ok("PATCH", "~", {"learns": True})
    taught.wait_for_jobs(lambda: taught.ok("GET", "~/learning")["fit"])
    fit = taught.ok("GET", "~/learning")["fit"]
    missed = sum(size - 2 for size in control)
    assert (fit["decisions"], fit["edits"]) == (48, pytest.approx(missed / 33))


@pytest.mark.sql
def test_overview_and_the_card_count_the_grid_votes_that_count(admin):
    manager = admin.with_dataset(stars(3), votes_needed=1, workspace="choice", check_share=0)
    quick, careless = manager.invite("quick"), manager.invite("careless")
    tasks = quick.batch(2)
    quick.submit_all(answers_to(tasks))
    careless.submit_all(answers_to(careless.batch()))
    assert manager.ok("GET", "~/dashboard")["grid_votes"] == 3

    manager.change_member("careless", is_excluded=True)
    manager.vote()
    assert quick.submit(tasks[0], rung(tasks[0]["targets"][0], 2)).status_code == 200
    manager.progress()
    assert manager.ok("GET", "~/dashboard")["grid_votes"] == 1
    view, release = manager.release("v1")
    assert (view["card"]["votes"], view["card"]["grid_votes"]) == (3, 1)
    assert "| Votes from a grid | 1 |" in release.read("README.md").decode()


def test_every_run_of_items_and_every_tenth_view_has_its_share_of_control_items():
    for ids in (range(1, 201), range(10**6, 10**6 + 200), range(3, 2003, 10)):
        assert 17 <= sum(map(is_control, ids)) <= 23


def verdicts(sway):
    """Of 200 datasets of photographs, whose targets are alike within a photograph."""
    found = []
    for seed in range(200):
        chance, targets = random.Random(seed), []
        for item in range(150):
            group, size = "learned" if item % 10 else "control", chance.randint(2, 6)
            size += sway * (group == "learned")
            for _ in range(chance.randint(1, 8)):
                targets.append(DecidedTarget(group, item, (), range(size + chance.randint(0, 1))))
        found.append(compare_groups(targets))
    return found


def test_a_difference_is_found_if_there_is_one_and_seldom_if_there_is_none():
    assert 0.02 < sum(each.verdict == "differs" for each in verdicts(0)) / 200 < 0.09
    swayed = verdicts(2)
    assert sum(each.verdict == "differs" for each in swayed) / 200 > 0.95
    assert "more endpoints on average" in swayed[0].summary
