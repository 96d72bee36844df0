from tests.support.shapes import stars


def test_a_cover_is_spread_over_its_own_dataset_and_shows_the_gt(admin):
    manager = admin.with_dataset(votes_needed=1)
    assert manager.ok("GET", "~/cover") == []
    manager.upload(stars(8))
    ids = [item["id"] for item in manager.ok("GET", "~/items")]
    manager.vote()
    manager.progress()
    cover = manager.ok("GET", "~/cover")
    assert [picture["id"] for picture in cover] == ids[::2]
    assert [picture["is_final"] for picture in cover] == [True, False, False, False]
    assert cover[0]["sketches"] == manager.ok("GET", f"/items/{ids[0]}/sketches")

    # Another dataset's items leave a gap in its ids.
    other = admin.with_dataset(stars(3))
    manager.upload({f"more/{name}": data for name, data in stars(17).items()})
    other.upload({"last.png": stars(4)["star3.png"]})
    assert {picture["id"] for picture in other.ok("GET", "~/cover")} == {
        item["id"] for item in other.ok("GET", "~/items")
    }
