"""An upload that waits to be confirmed."""

import base64
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import update

from midrib.server.store.tables import Upload
from tests.support.shapes import photograph, png, saved, star

PHOTO = saved(photograph((161, 161)), "JPEG")
RIVALS = {"val/a.jpg": PHOTO, "val/a_one.png": png(star(3)), "val/a_two.png": png(star(7))}


def send(manager, files, route="~/uploads"):
    parts = [("files", file) for file in files.items()]
    return f"/uploads/{manager.ok('POST', route, files=parts, data={'preview': True})['id']}"


def preview(manager, upload):
    manager.wait_for_jobs(lambda: manager.ok("GET", upload)["state"] != "previewing")
    return manager.ok("GET", f"{upload}/preview")["preview"]


@pytest.mark.sql
def test_options_change_the_preview_and_only_its_confirmation_makes_items(admin):
    manager = admin.with_dataset(votes_needed=1)
    upload = send(manager, RIVALS)
    first = preview(manager, upload)
    assert (first["items"], first["refusals"][0]["files"]) == (2, ["val/a.jpg"])

    manager.ok("PUT", f"{upload}/options", {"source": "image_and_shape"})
    asked = preview(manager, upload)
    assert (asked["items"], len(asked["offers"])) == (0, 3)
    manager.ok(
        "PUT", f"{upload}/options", {"source": "image_and_shape", **asked["offers"][1]["options"]}
    )
    chosen = preview(manager, upload)
    (item,) = chosen["sheet"]
    assert (chosen["splits"], item["targets"]) == (
        {"val": 1},
        [{"label": "", "area": star(7).sum()}],
    )
    assert chosen["pairings"][0]["annotations"] == "{split}/{name}_two.png"
    drawn = Image.open(io.BytesIO(base64.b64decode(item["picture"].partition(",")[2])))
    change = np.abs(np.asarray(drawn.resize((161, 161)), int) - np.asarray(photograph((161, 161))))
    assert change[star(7)].mean() > 5 * change[~star(7)].mean()
    assert (manager.progress()["items"], manager.ok("GET", "~")["source"]) == (0, "shape")

    manager.ok("POST", f"{upload}/confirm")
    assert manager.call("POST", f"{upload}/confirm").status_code == 409
    assert manager.call("DELETE", upload).status_code == 409
    assert manager.progress()["items"] == 1
    assert np.array_equal(manager.finish().mask("shape/val/a.png"), star(7))
    assert manager.ok("GET", "~")["source"] == "image_and_shape"


def test_more_files_join_a_preview_which_knows_what_is_there_already(manager):
    upload = send(manager, {"star.png": png(star())})
    assert [preview(manager, upload)[key] for key in ("items", "unchanged")] == [0, 1]
    send(manager, {"new.png": png(star(5))}, f"{upload}/files")
    assert [preview(manager, upload)[key] for key in ("items", "unchanged")] == [1, 1]
    manager.ok("DELETE", upload)
    assert (manager.call("GET", upload).status_code, manager.progress()["items"]) == (404, 1)


@pytest.mark.parametrize(
    ("options", "status"),
    [({"source": "image"}, 409), ({"values": "x"}, 422), ({"zip_encoding": "x"}, 422)],
)
def test_options_that_cannot_hold_leave_the_preview_as_it_was(manager, options, status):
    upload = send(manager, {"new.png": png(star(5))})
    before = preview(manager, upload)
    assert manager.call("PUT", f"{upload}/options", options).status_code == status
    assert preview(manager, upload) == before


def test_a_preview_of_version_1_opens(site, manager):
    stored = json.loads((Path(__file__).parents[2] / "released/formats/preview-1.json").read_text())
    upload = send(manager, {"new.png": png(star(5))})
    preview(manager, upload)
    with site.write() as db:
        db.execute(update(Upload).filter_by(state="previewed").values(preview=stored))
    assert stored.items() <= preview(manager, upload).items()
