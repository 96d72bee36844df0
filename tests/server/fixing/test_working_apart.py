"""People who start together get different photographs, so that their fixes can apply at once."""

import pytest

from tests.support.people import answers_to
from tests.support.photographs import street


@pytest.mark.sql
@pytest.mark.parametrize("take", [lambda p: p.batch(1)[0], lambda p: p.next_task()])
def test_a_photograph_is_shared_only_once_it_has_a_vote_or_no_other_is_left(admin, take):
    files = street("a") | street("bb", image_id=43)
    manager = admin.with_dataset(files, source="image_and_shape", learns=True, votes_needed=3)
    ann, bob, cy = (manager.invite(name) for name in ("ann", "bob", "cy"))
    anns, bobs = take(ann), take(bob)
    assert anns["item"]["name"] != bobs["item"]["name"]
    bob.submit_all(answers_to([bobs]))
    assert take(cy)["item"]["name"] == bobs["item"]["name"]
    assert take(bob)["item"]["name"] == anns["item"]["name"]
