import hashlib
import io
from dataclasses import replace

import pytest
from sqlalchemy import update

from midrib.server.store.database import now
from midrib.server.store.tables import ReleaseToken
from tests.support.people import Export, rung
from tests.support.shapes import png, star

DOWNLOAD = "/releases/1/download"


@pytest.fixture
def manager(admin):
    """With the release 1.0 of one item, on which two of three votes agree."""
    manager = admin.with_dataset({"star.png": png(star())}, guidelines="Keep <all> arms.")
    for name, size in [("a", 6), ("b", 6), ("c", 4)]:
        manager.invite(name).vote(lambda target, size=size: rung(target, size))
    manager.progress()
    manager.ok("POST", "~/releases", {"name": "1.0", "include": ["thumb"]})
    assert manager.call("GET", DOWNLOAD).status_code == 409
    manager.progress()
    return manager


def test_a_release_has_its_card_and_checksum(manager):
    release, data = manager.ok("GET", "/releases/1"), manager.call("GET", DOWNLOAD).content
    assert (release["sha256"], release["size"]) == (hashlib.sha256(data).hexdigest(), len(data))
    export, card = Export(io.BytesIO(data)), release["card"]
    assert export.json("card.json") == card
    assert (card["items"], card["votes"], card["rules"]) == (1, 3, {"hints": 1})
    assert card["agreement"] == pytest.approx((1 + 0.8 + 0.8) / 3, abs=1e-4)
    assert card["simplicity"] == pytest.approx(float(export.rows["star"]["simplicity"]), abs=1e-4)
    assert "Keep &lt;all> arms." in export.text("README.md")
    assert {"README.md", "thumb/star.png"} < export.json("manifest.json")["files"].keys()


def test_a_release_stays_the_same_whatever_happens_to_its_dataset(manager):
    before = manager.call("GET", DOWNLOAD).content
    manager.ok("POST", "/items/1/prepare", {"foreground": "dark"})
    manager.ok("PATCH", "~", {"guidelines": "Other ones."})
    assert manager.call("POST", "~/releases", {"name": "1.0"}).status_code == 409
    assert manager.progress()["final"] == 0
    assert manager.call("POST", "~/releases", {"name": "2.0"}).status_code == 409
    assert manager.call("GET", DOWNLOAD).content == before


@pytest.mark.parametrize(
    ("headers", "status", "part"),
    [
        ({"Range": "bytes=100-"}, 206, slice(100, None)),
        ({"Range": "bytes=0-9"}, 206, slice(10)),
        ({"Range": "bytes=-22"}, 206, slice(-22, None)),
        ({"Range": "bytes=100-", "If-Range": '"another"'}, 200, slice(None)),
        ({"Range": "lines=1-2"}, 200, slice(None)),
        ({"Range": "bytes=99999999-"}, 416, None),
    ],
)
def test_a_download_resumes(manager, headers, status, part):
    whole = manager.call("GET", DOWNLOAD).content
    response = manager.http.get(
        manager.ok("POST", "/releases/1/tokens", {})["url"], headers=headers
    )
    assert response.status_code == status
    assert part is None or response.content == whole[part]


@pytest.mark.parametrize("ending", ["expiry", "revocation"])
def test_a_token_reads_its_own_release_and_nothing_else_until_it_ends(site, manager, ending):
    manager.ok("POST", "~/releases", {"name": "other"})
    reader = replace(manager, token=manager.ok("POST", "/releases/1/tokens", {"days": 1})["token"])
    assert reader.call("GET", DOWNLOAD).status_code == 200
    for route in ("GET /releases/2", "GET ~/export", "GET /me", "POST /releases/1/tokens"):
        assert reader.call(*route.split(), {}).status_code == 401
    if ending == "revocation":
        manager.ok("DELETE", "/releases/1/tokens")
    else:
        with site.write() as db:
            db.execute(update(ReleaseToken).values(expires_at=now()))
    assert reader.call("GET", DOWNLOAD).status_code == 401


@pytest.mark.sql
def test_a_name_is_free_again_only_if_nobody_downloaded_its_release(manager):
    def make():
        return manager.call("POST", "~/releases", {"name": "1.0", "licence": "MIT"})

    link = manager.ok("POST", "/releases/1/tokens", {})["url"]
    assert "you can purge it" in make().json()["detail"]
    manager.ok("DELETE", "/releases/1")
    path = f"/releases/{make().json()['id']}"
    manager.progress()
    assert [view["card"]["licence"] for view in manager.ok("GET", "~/releases")] == ["MIT"]
    assert manager.http.get(link).status_code == 401

    assert manager.http.get(manager.ok("POST", f"{path}/tokens", {})["url"]).status_code == 200
    manager.ok("DELETE", path)
    assert "stays taken" in make().json()["detail"]
