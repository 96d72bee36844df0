"""Pictures leave the server as pixels and a colour profile."""

import io
from dataclasses import replace

import pytest
from pyarrow.parquet import read_table
from sqlalchemy import update

from midrib.formats.gt.parts import interface
from midrib.server.features.releases.jobs import RELEASE_CHECK
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Release
from tests.support.metadata import SECRET, noise, pixels, telling_jpeg, telling_png
from tests.support.shapes import png, star
from tests.support.sites import run_all_jobs

FILES = {"a.jpg": telling_jpeg(noise()), "b.png": telling_png(noise())}
FILES |= {"c.jpg": telling_jpeg(noise(), orientation=6)}
FILES |= {f"{name}_mask.png": png(star()) for name in "abc"}
PARTS = ["image", "object", "thumb", "parquet"]

pytestmark = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def photographs(admin, **settings):
    manager = admin.with_dataset(source="image_and_shape", **settings)
    assert manager.upload(FILES, mask_orientation="stored")["imported"] == 3
    return manager


def contents(archive):
    files = [archive.read(path) for path in archive.namelist()]
    rows = read_table(io.BytesIO(archive.read("data/train.parquet"))).to_pylist()
    return files + [row["image"]["bytes"] for row in rows]


def test_no_route_and_no_download_tells_what_a_picture_came_with(site, admin):
    manager, sent = photographs(admin, votes_needed=1), []

    def get(person, path):
        response = person.call("GET", path)
        assert response.status_code == 200, response.text
        sent.append(response.content)
        return response.content

    drawn = [manager.ok("POST", "~/illustrations", content=FILES[n]) for n in ("a.jpg", "b.png")]
    manager.ok("PATCH", "~", {"guidelines": " ".join(f"![]({one['path']})" for one in drawn)})
    voter = manager.invite("voter")
    for one in drawn:
        get(voter, f"~/{one['path']}")
    while task := voter.vote():
        get(voter, f"/tasks/{task['id']}/picture")
    for name, item in manager.items().items():
        get(manager, f"/items/{item['id']}/preview")
        picture = get(manager, f"/items/{item['id']}/picture")
        if given := {"a": FILES["a.jpg"], "b": FILES["b.png"]}.get(name):
            assert pixels(picture) == pixels(given)
    sent += contents(manager.export(include=",".join(PARTS)))
    view, release = manager.release("1", include=PARTS)
    sent += contents(release)
    assert drawn[0]["path"] in release.namelist()
    get(manager, f"/releases/{view['id']}/gallery/0")

    study = photographs(admin, is_study=True)
    study.ok("PUT", "~/study/round", {"number": 2})  # in which the first group sees pictures
    picker = study.invite("picker")
    for line in picker.ok("POST", "~/study/sheet")["lines"]:
        get(picker, f"~/study/targets/{line['target_id']}/picture")

    assert not [data[:12] for data in sent if SECRET in data]
    assert view["picture_metadata"] == view["picture_metadata"] | {"is_checked": True, "files": 0}
    assert manager.upload(FILES)["unchanged"] == 3


@pytest.mark.parametrize(
    ("include", "paths"),
    [
        (["image"], ["image/a.jpg", "image/b.png", "image/c.jpg"]),
        (["parquet"], ["data/train.parquet"]),
        (["thumb"], []),
    ],
)
def test_only_managers_learn_that_an_earlier_release_has_metadata(
    site, admin, monkeypatch, include, paths
):
    manager = photographs(admin, votes_needed=1)
    manager.finish()
    with monkeypatch.context() as earlier:
        earlier.setattr(interface, "without_metadata", lambda picture: picture)
        view, _ = manager.release("1", include=include)
    path = f"/releases/{view['id']}"
    with site.write() as db:
        db.execute(update(Release).values(found_metadata={"is_checked": False}))
        RELEASE_CHECK.add(db, subjects([view["id"]]))
    run_all_jobs(site)

    after = manager.ok("GET", path)
    found = after["picture_metadata"]
    assert (found["is_checked"], found["files"], found["examples"]) == (True, len(paths), paths)
    assert ("EXIF" in found["kinds"], after["sha256"]) == (bool(paths), view["sha256"])
    viewer = manager.invite("viewer", "viewer")
    public = replace(manager, token=manager.ok("POST", f"{path}/tokens", {})["token"])
    seen = [viewer.ok("GET", path), public.ok("GET", path), *viewer.ok("GET", "~/releases")]
    assert [release["picture_metadata"] for release in seen] == [None] * 3
    changes = manager.release("2", include=include)[0]["card"]["changes"]
    assert changes["changed"] == {}
