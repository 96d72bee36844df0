"""Someone who works alone goes from tracing a network straight on to its markup, and back."""

import numpy as np
import pytest

from midrib.formats.files.rle import Rle
from midrib.server.jobs.presence import announce_worker
from midrib.skeleton.shapes.brush import apply_brush
from tests.support.geometry.networks import as_opened, axis_of, segment_at
from tests.support.shapes import photograph, saved

SIZE = 160, 200
ALONE = {"source": "image", "structure": "network", "votes_needed": 1, "labels": ["vein"]}


def traced(*strands):
    mask = np.zeros(SIZE, bool)
    for radius, *points in strands:
        mask = apply_brush(mask, points, radius, erases=False)
    return mask


TRUNK, LATERAL = (3.5, (50, 10), (50, 150)), (1.5, (50, 40), (150, 60))


def with_photographs(admin, **settings):
    files = {f"{number}.png": saved(photograph(SIZE, seed=number)) for number in range(2)}
    return admin.with_dataset(files, **ALONE | settings)


def go_on(site, person, task, *strands):
    """No job worker runs meanwhile, as if all of them were busy."""
    assert person.outline(traced(*strands), task=task).status_code == 200
    with announce_worker(site.database, ["previews"]):
        return person.ok("POST", f"~/tasks/next?outlined={task['id']}")


@pytest.mark.parametrize(
    ("settings", "goes_on"),
    [
        ({}, True),
        ({"votes_needed": 2}, False),
        ({"structure": "shape", "labels": []}, False),
        ({"outliner_prunes": False}, False),
    ],
)
def test_it_is_the_default_for_photographs_of_networks_with_one_vote(admin, settings, goes_on):
    assert admin.with_dataset(**ALONE | settings).ok("GET", "~")["outliner_prunes"] is goes_on


@pytest.mark.sql
def test_going_back_to_the_tracing_keeps_the_labels_and_the_item(site, admin):
    manager = with_photographs(admin)
    outline = manager.next_task()
    task = go_on(site, manager, outline, TRUNK, LATERAL)
    assert (task["item"], task["outline_task_id"]) == (outline["item"], outline["id"])
    (target,) = task["targets"]
    labelled = as_opened(target, labels={"vein": [segment_at(axis_of(target), 100, 50)]})
    manager.ok("PUT", f"/tasks/{task['id']}/draft", {"targets": [labelled]})

    task = go_on(site, manager, outline, TRUNK, LATERAL, (1.5, (50, 120), (150, 120)))
    assert (task["item"], len(task["targets"][0]["suggested"])) == (outline["item"], 4)
    (kept,) = task["saved"]["targets"]
    assert segment_at(axis_of(task["targets"][0]), 100, 50) in kept["labels"]["vein"]
    manager.submit(task, targets=[kept])
    assert manager.ok("GET", f"/tasks/{task['id']}")["outline_task_id"] is None


@pytest.mark.sql
def test_a_picture_that_was_traced_and_pruned_counts_once(site, admin):
    manager = with_photographs(admin)
    task = go_on(site, manager, manager.next_task(), TRUNK)
    manager.submit(task, targets=[as_opened(task["targets"][0])])
    go_on(site, manager, manager.next_task(), TRUNK)
    workload = manager.ok("GET", "~/workload")
    assert (workload["done"], workload["items_done"], workload["remaining"]) == (3, 1, 1)


def test_a_corrected_tracing_comes_before_any_other_work(site, admin):
    manager = with_photographs(admin)
    first = manager.next_task()
    older = go_on(site, manager, first, TRUNK)
    second = manager.ok("POST", f"~/tasks/next?after={older['id']}")
    for strands in ([TRUNK], [TRUNK, LATERAL]):
        task = go_on(site, manager, second, *strands)
        assert (task["kind"], task["item"]) == ("prune", second["item"])


def test_nobody_else_is_led_to_the_tracing(site, admin):
    manager = with_photographs(admin, votes_needed=2, outliner_prunes=True)
    pruning_task = go_on(site, manager, manager.next_task(), TRUNK)
    other = manager.invite("other").next_task()
    assert (other["item"], other["outline_task_id"]) == (pruning_task["item"], None)


@pytest.mark.parametrize("structure", ["network", "tree"])
def test_small_things_that_were_traced_stay_and_the_preview_has_them(site, admin, structure):
    stub, fragment = (1.5, (50, 70), (58, 70)), (0.5, (120, 20), (127, 23))
    hair, ring = (0.5, (50, 130), (170, 150)), (0.5, (50, 96), (60, 96), (60, 102), (50, 102))
    strands = TRUNK, stub, fragment, hair, *([ring] if structure == "network" else [])
    manager = with_photographs(admin, structure=structure)
    outline = manager.next_task()
    with announce_worker(site.database, ["previews"]):
        body = {"shape": Rle.of(traced(*strands)).model_dump()}
        preview = manager.ok("POST", f"/tasks/{outline['id']}/preview", body)
    task = go_on(site, manager, outline, *strands)
    (target,) = task["targets"]
    manager.submit(task, targets=[as_opened(target)])
    (item,) = (each for name, each in manager.items().items() if name == task["item"]["name"])
    assert (
        preview["skeleton"]
        == manager.ok("GET", f"/items/{item['id']}")["targets"][0]["sketch"]["skeleton"]
    )
    skeleton = manager.export().mask(f"skeleton/{task['item']['name']}.png")
    for _, *points in strands[1:]:
        x, y = points[1]
        assert skeleton[y - 1 : y + 2, x - 1 : x + 2].any()
