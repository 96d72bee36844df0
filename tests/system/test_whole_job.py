"""Real processes, over real sockets."""

import os
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from midrib.formats.stored.axis import StoredAxis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.pruned_skeleton import Skeleton
from tests.support.fixing import KNIFE, fix, with_wrong_shapes
from tests.support.geometry import rules
from tests.support.people import points_of, rung
from tests.support.servers import running, serving, wait_until
from tests.support.shapes import stars, zipped


def test_the_whole_job_on_postgresql_redis_and_celery(tmp_path, postgres_url, redis_url):
    services = {"database_url": postgres_url, "broker_url": redis_url, "workers": 1}
    with serving(tmp_path, **services) as server:
        manager = server.admin().with_dataset()
        upload = manager.ok("POST", "~/uploads", files={"files": ("all.zip", zipped(stars(4)))})
        assert manager.ok("GET", f"/uploads/{upload['id']}")["state"] == "running"
        with running(["worker"], tmp_path, **services):
            wait_until(lambda: manager.progress()["items"] == 4)
            tasks = []
            for size in (2, 5, 3):
                voter = manager.invite(f"keeps {size}")
                while task := voter.vote(lambda target, size=size: rung(target, size)):
                    tasks.append(task)
            export = manager.export()
            manager.ok("POST", "/items/1/outline")
            task = manager.next_task()
            (outline,) = task["outlining"]["outlines"]
            assert manager.ok("POST", f"/tasks/{task['id']}/preview", outline)["skeleton"]
            fixer = with_wrong_shapes(server.admin())
            assert fix(fixer, fixer.next_task(), 0, [KNIFE])["fixes"][0]["applied"] == 1
    assert (len(tasks), len(export.rows)) == (12, 4)
    for task in tasks:
        (target,) = task["targets"]
        assert export.endpoints(task["item"]["name"]) == points_of(target, rung(target, 3))


@pytest.mark.full
def test_twenty_racing_clients_never_exceed_a_quota(tmp_path, database_url):
    def work(voter):
        names = []
        while task := voter.vote():
            names.append(task["item"]["name"])
        return names

    with serving(tmp_path, database_url=database_url) as server, ThreadPoolExecutor(20) as pool:
        holding = server.admin().with_dataset(stars(5))
        holders = [holding.invite(f"client{index}") for index in range(20)]
        leased = [task for task in pool.map(lambda holder: holder.next_task(), holders) if task]
        assert Counter(task["item"]["name"] for task in leased) == {f"star{i}": 3 for i in range(5)}

        manager = server.admin().with_dataset(stars(60))
        voters = [manager.invite(f"client{index}") for index in range(20)]
        answered = list(pool.map(work, voters))
        progress = manager.progress()
    assert all(len(names) == len(set(names)) for names in answered)
    counts = Counter(name for names in answered for name in names)
    assert counts == {f"star{index}": 3 for index in range(60)}
    assert (progress["final"], progress["submissions"]) == (60, 180)


def scripted_vote(target, number, voter):
    """By the item's number: all three vote alike, two do, or none."""
    tips = [tip["id"] for tip in target["tips"]]
    kept = target["suggested"]
    changes = [sorted(set(kept) ^ {tip}) for tip in tips]
    options = [kept, *(option for option in changes if len(option) >= 2)]
    options = options[number % len(options) :] + options[: number % len(options)]
    choice = [(0, 0, 0), np.roll((0, 0, 1), number // 3), (0, 1, 2)][number % 3][voter]
    return options[min(choice, len(options) - 1)]


def expected_winner(shape, masks):
    groups = Counter(mask.tobytes() for mask in masks)
    if len(groups) < 3:
        return max(masks, key=lambda mask: groups[mask.tobytes()])
    errors = [rules.reconstruction_error(shape, mask) for mask in masks]
    middles = [m for m, error in zip(masks, errors, strict=True) if error == sorted(errors)[1]]
    return min(middles, key=lambda mask: (mask.sum(), np.flatnonzero(ends_of(mask)).tolist()))


def ends_of(mask):
    return mask & (rules.neighbour_counts(mask) == 1)


@pytest.mark.full
def test_three_scripted_annotators_make_the_gt_of_kimia216(tmp_path, real_data):
    paths = sorted((real_data / "kimia216").rglob("*.png"))[::3]  # four of each class
    files = {path.name: path.read_bytes() for path in paths}
    numbers = {Path(name).stem: number for number, name in enumerate(sorted(files))}
    votes = defaultdict(list)
    with serving(tmp_path) as server:
        manager = server.admin().with_dataset({"kimia.zip": zipped(files)})
        for index in range(3):
            voter = manager.invite(f"script{index}")
            while task := voter.next_task():
                name, (target,) = task["item"]["name"], task["targets"]
                tips = scripted_vote(target, numbers[name], index)
                assert voter.submit(task, tips).status_code == 200
                mask = Skeleton(from_stored(StoredAxis(**target["axis"])), tips).mask
                assert rules.endpoints(mask) == points_of(target, tips)
                votes[name].append(mask)
        export = manager.export()

    assert len(export.rows) == 72
    distinct = Counter(len({mask.tobytes() for mask in masks}) for masks in votes.values())
    assert min(distinct[1], distinct[2], distinct[3]) >= 13
    for name, masks in votes.items():
        shape, skeleton = export.mask(f"shape/{name}.png"), export.mask(f"skeleton/{name}.png")
        assert np.array_equal(skeleton, expected_winner(shape, masks)), name
        assert rules.broken_rules(shape, skeleton) == [], name
    if checker := os.environ.get("MIDRIB_TEST_CHECKER"):
        export.extractall(tmp_path / "gt")
        subprocess.run([sys.executable, checker, tmp_path / "gt"], check=True)
