"""Curations are undone in any order, however many came after them."""

from itertools import permutations

import numpy as np
import pytest
from PIL import Image

from midrib.server.core.items import lifecycle
from tests.support.shapes import saved, star, stars


@pytest.fixture
def manager(admin):
    return admin.with_dataset(stars(3), votes_needed=1)


def column(manager, name):
    return [item[name] for item in manager.items().values()]


@pytest.mark.parametrize("chunk_size", [2, 200])
def test_undoing_leaves_the_items_as_if_it_had_never_happened(manager, monkeypatch, chunk_size):
    monkeypatch.setattr(lifecycle, "SMALL_CHUNK", chunk_size)
    ids = column(manager, "id")
    steps = [("test", ids), ("val", ids[1:]), ("test", [ids[0], ids[2]])]
    for order in permutations(range(3)):
        done = {n: manager.curate("split", steps[n][1], split=steps[n][0]) for n in range(3)}
        for number in order:
            manager.undo(done.pop(number))
            expected = dict.fromkeys(ids)
            for split, items in (steps[n] for n in done):
                expected |= dict.fromkeys(items, split)
            assert column(manager, "split") == list(expected.values()), order


def test_an_undo_says_what_it_has_left_and_treats_each_target_separately(admin):
    manager = admin.with_dataset({"pair.png": two_stars()}, masks="labels")
    first = manager.curate_from(b"name,target,label,split\npair,0,cat,test")
    second = manager.curate_from(b"name,target,label,split\npair,1,dog,val")
    assert manager.undo(first)["kept"] == 1
    assert (set(column(manager, "labels")[0]) - {""}, column(manager, "split")) == (
        {"dog"},
        ["val"],
    )
    assert manager.undo(second)["kept"] == 0
    assert (column(manager, "labels"), column(manager, "split")) == ([[]], [None])


def two_stars():
    return saved(Image.fromarray(np.hstack([star(3, 41), 2 * star(5, 41)]).astype(np.uint8)))


def test_the_first_of_many_actions_can_be_reached(manager):
    first = manager.curate("split", split="test")
    for number in range(20):
        manager.curate("label", label=str(number))
    (oldest,) = manager.ok("GET", "~/curations", params={"offset": 20})
    assert oldest["id"] == first["id"]
