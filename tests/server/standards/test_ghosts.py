from sqlalchemy import update

from midrib.server.store.tables import Target
from tests.support.shapes import burr, png, rough, star, strokes

# It keeps the branches that are longer than about a third of the shape's size.
BY_LENGTH = dict.fromkeys(("area", "radius", "place_past_best", "place", "elongation", "size"), 0)
BY_LENGTH |= {"bias": 20, "length": 20}
BUMPY_ROD = rough(strokes((60, 5, 60, 595), size=(601, 121), width=7))


def standard(**factors):
    return {"format_version": 1, "weight": 9, "tip_model": BY_LENGTH | factors}


def target_of(person):
    (target,) = person.next_task()["targets"]
    return target


def reach(target, tip):
    x, y = target["tips"][tip]["point"]
    return (x - 50) ** 2 + (y - 50) ** 2


def test_ghosts_are_the_limbs_that_were_left_out_and_never_specks(admin):
    files = {"a.png": png(rough(star(6, 401)))}
    simple = admin.with_dataset(files)
    simple.ok("PUT", "~/standard", {"format_version": 1, "weight": 0.2})
    target = target_of(simple)
    arms = target["axis"]["ladders"]["autoske"]["pool"][:6]
    assert (target["suggested"], target["ghosts"]) == (sorted(arms[:2]), sorted(arms[2:]))
    assert not target["needs_editor"]

    target = target_of(admin.with_dataset(files, extra_tips=0))
    assert (len(target["suggested"]), len(target["ghosts"])) == (6, 4)

    bumpy = admin.with_dataset({"a.png": png(BUMPY_ROD)})
    bumpy.ok("PUT", "~/standard", standard())
    target = target_of(bumpy)
    assert len(target["tips"]) > 10
    assert (len(target["suggested"]), target["ghosts"]) == (2, [])


def test_a_tip_model_ranks_the_ghosts(admin):
    reaches = []
    for length in (20, -20):
        manager = admin.with_dataset({"a.png": png(burr(1))})
        manager.ok("PUT", "~/standard", standard(bias=-200, length=length))
        target = target_of(manager)
        assert (len(target["suggested"]), len(target["ghosts"])) == (2, 4)
        reaches.append(sum(reach(target, tip) for tip in target["ghosts"]))
    assert reaches[0] > reaches[1]


def test_all_voters_see_the_same_ghosts_even_on_a_suggestion_of_an_earlier_version(site, admin):
    manager = admin.with_dataset({"a.png": png(rough(star(6, 401)))}, extra_tips=0)
    first = target_of(manager.invite("first"))
    with site.write() as db:
        db.execute(update(Target).values(guidance=None, suggested_by=None))
    second = target_of(manager.invite("second"))
    manager.ok("PUT", "~/standard", standard(length=-20))
    assert first["ghosts"]
    assert first == second == target_of(manager.invite("third"))


def test_the_editor_is_needed_for_many_tips_specks_an_unsure_model_and_a_network(admin):
    comb = strokes((5, 60, 595, 60), *((x, 5, x, 115) for x in range(10, 600, 30)), size=(121, 601))
    crowded = admin.with_dataset({"a.png": png(comb)})
    crowded.ok("PUT", "~/standard", standard(bias=200))
    assert target_of(crowded)["needs_editor"]
    assert target_of(admin.with_dataset({"a.png": png(BUMPY_ROD)}))["needs_editor"]

    for bias, is_unsure in ((-0.1, True), (-9, False)):
        manager = admin.with_dataset({"a.png": png(comb)})
        manager.ok("PUT", "~/standard", standard(bias=bias, length=0))
        target = target_of(manager)
        assert (len(target["suggested"]), target["needs_editor"]) == (2, is_unsure)

    network = target_of(admin.with_dataset({"a.png": png(star())}, structure="network"))
    assert (network["ghosts"], network["needs_editor"]) == ([], True)
