"""What every kind of task must declare, and the type checker cannot see."""

from typing import get_args

import pytest

from midrib.server.core.tasks.kinds import KINDS, ShownKind
from midrib.server.store.tables import OfferedKind, Task


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_is_declared_under_its_name_and_can_be_stored_and_shown(name):
    kind = KINDS[name]
    assert kind.name == name
    assert len(name) <= Task.kind.type.length
    assert (kind.shown_as or name) in get_args(ShownKind)


def test_the_kinds_that_take_a_slot_are_those_that_an_item_offers():
    with_slots = [kind for kind in KINDS.values() if kind.slot]
    assert {kind.name for kind in with_slots} == set(get_args(OfferedKind))
    assert not any(kind.handout for kind in with_slots)
