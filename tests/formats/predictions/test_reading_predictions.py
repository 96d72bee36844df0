"""The proposals that masks, soft maps and COCO files give."""

from functools import partial
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.special import logit

from midrib.formats.files.file_listing import FileListing
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.samples import ImportReport
from midrib.formats.predictions.attaching import attach
from midrib.formats.predictions.coco_instances import SegmentedPhotograph, coco_instances
from midrib.formats.predictions.item_pairing import KnownItem
from midrib.formats.predictions.predicted import Reading
from midrib.formats.predictions.proposing import proposals_from
from midrib.formats.stored.extras import EXTRAS, CocoImage, Extras
from midrib.formats.stored.outlines import Proposal
from tests.support.attaching import as_json, grey, result, star_at
from tests.support.network_masks import floats, soft
from tests.support.shapes import photograph, png, saved, written

LEFT, RIGHT = star_at(0), star_at(2, 6)
BOTH = LEFT | RIGHT
PHOTOGRAPH = saved(photograph(BOTH.shape))
NOISE = np.random.default_rng(0).random(BOTH.shape)
SOFT = 0.9 * soft(BOTH, 1.5) + 0.05 * NOISE


def proposed(files, items=("a",), ids=(), structure="shape", picture=PHOTOGRAPH, **patterns):
    """Returns the proposals by item, and the reasons by file."""
    extras = {
        name: Extras(image=CocoImage(id=n, file_name="")).encode() for name, n in dict(ids).items()
    }
    known = [
        KnownItem(n, name, "", [], {"picture": picture, EXTRAS: extras.get(name)}.get)
        for n, name in enumerate(items)
    ]
    options = ImportOptions(source="image", structure=structure)
    reading = Reading("proposals", options, 0.5, picture, BOTH.shape[::-1], {})
    found, report = {}, ImportReport()
    with FileListing() as listing:
        for name, data in files.items():
            listing.add_file(name, partial(BytesIO, data))
        for sources in attach(listing, known, report, **patterns):
            with report.refuse_on_error(sources.file):
                found[sources.item.name] = proposals_from(sources.read(reading), reading)
    return found, dict(report.refusals)


def assert_shapes(proposals, shapes, least=0.9):
    masks = sorted((each.shape.decode() for each in proposals), key=lambda m: m.any(0).argmax())
    assert len(masks) == len(shapes)
    for mask, shape in zip(masks, shapes, strict=True):
        assert (mask & shape).sum() >= least * (mask | shape).sum()


MASKS = {
    "white.png": png(BOTH),
    "ones.png": grey(BOTH.astype(np.uint8)),
    "inverted.gif": grey(np.uint8(255) * ~BOTH, "GIF"),
    "lossy.jpg": grey(np.uint8(255) * BOTH, "JPEG"),
    "labels.png": grey(np.uint8(LEFT + 2 * RIGHT)),
    "deep labels.tif": grey(np.uint16(300 * LEFT + 7 * RIGHT), "TIFF"),
    "saturated.png": grey(np.uint16(np.where(BOTH, 65535, soft(BOTH, 0.5) > 0.01))),
    "bools.npy": written(np.save, BOTH),
}
SOFT_MAPS = {
    "bytes.png": grey(np.uint8(255 * SOFT)),
    "deep.png": grey(np.uint16(65535 * SOFT)),
    "deep.tif": grey(np.uint16(65535 * SOFT), "TIFF"),
    "inverted.png": grey(np.uint8(255 * (1 - SOFT))),
    "coloured.png": grey(np.uint8(255 * np.dstack([SOFT] * 3))),
    "floats.tif": floats(SOFT),
    "to 255.tif": floats(255 * SOFT),
    "logits.tif": floats(logit(SOFT)),
    "batch.npy": written(np.save, SOFT[None, None]),
    "softmax.npy": written(np.save, np.stack([1 - SOFT, SOFT])),
    "smooth.png": grey(np.uint8(230 * soft(BOTH, 1.5))),
    "lossy.jpg": grey(np.uint8(255 * SOFT), "JPEG", quality=90),
}


@pytest.mark.parametrize("name", MASKS)
def test_a_mask_gives_a_proposal_for_each_object_or_one_for_a_network(name):
    files = {f"a.{name.split('.')[1]}": MASKS[name]}
    assert_shapes(proposed(files)[0]["a"], [LEFT, RIGHT], 0.99)
    (network,) = proposed(files, structure="network")[0]["a"]
    assert_shapes([network], [BOTH], 0.99)
    assert network.score > 0.97


@pytest.mark.parametrize("name", SOFT_MAPS)
def test_a_soft_map_is_cut_at_a_half_and_scored_by_its_mean(name):
    files = {f"a.{name.split('.')[1]}": SOFT_MAPS[name]}
    assert_shapes(proposals := proposed(files)[0]["a"], [LEFT, RIGHT])
    assert all(0.75 < each.score < 0.9 for each in proposals)
    assert_shapes(proposed(files, structure="network")[0]["a"], [BOTH])


@pytest.mark.parametrize("faint", [0.2 * SOFT, 0.2 * soft(BOTH, 1.5), 0 * SOFT])
def test_a_map_in_which_nothing_is_likely_gives_no_proposal(faint):
    assert proposed({"a.png": grey(np.uint8(255 * faint))}) == ({"a": []}, {})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"a.png": png(BOTH[:, :-1])},
            "Its size is 302 x 101 pixels, and its item's is 303 x 101.",
        ),
        ({"a.png": png(BOTH.repeat(2, 0).repeat(2, 1))}, "Its size is 606 x 202"),
        ({"a.png": png(BOTH.T)}, "EXIF rotation"),
        ({"a.png": b"no picture"}, "picture"),
        ({"a.png": PHOTOGRAPH}, "the photograph of its item"),
        ({"a.png": saved(photograph(BOTH.shape, 1))}, "looks like a photograph"),
        ({"a.png": saved(photograph(BOTH.shape, 1).convert("L"))}, "looks like a photograph"),
        ({"a.txt": b"0 1"}, "no mask, soft map"),
        (
            {"a.png": png(LEFT), "a_pred.png": png(RIGHT)},
            "a.png and a_pred.png belong to the same item",
        ),
        ({"r.json": as_json([result(7, LEFT)])}, "No item has that COCO id"),
        ({"r.json": as_json([result("a", LEFT[1:])])}, "Its size is 303 x 100"),
        ({"r.json": as_json([result("a", LEFT, 90)])}, "score"),
        ({"r.json": as_json([{"image_id": "a", "bbox": [1, 1, 5, 5]}])}, "Boxes"),
        ({"r.json": as_json([result("a", LEFT), result("a", LEFT, None)])}, "2 has no score"),
        ({"r.json": as_json([])}, "no results"),
        ({"r.json": as_json({"shapes": []})}, "neither"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(files, cause):
    found, refused = proposed(files)
    assert (found, len(refused)) == ({}, len(files))
    assert all(cause in reason for reason in refused.values()), refused


def test_the_photographs_may_come_along():
    found, refused = proposed({"a.png": PHOTOGRAPH, "a_mask.png": png(LEFT)})
    assert_shapes(found["a"], [LEFT], 1)
    assert not refused


def test_a_pattern_chooses_the_files_and_gives_their_labels():
    files = {"cat/p-a.png": png(LEFT), "dog/p-a.png": png(RIGHT), "other/a.png": png(BOTH)}
    found, refused = proposed(files, annotations="{label}/p-{name}.png")
    assert ([each.label for each in found["a"]], refused) == (["cat", "dog"], {})


def test_an_image_id_is_an_imported_id_or_else_a_number_or_a_name():
    square = {"image_id": 12, "score": 0.6, "segmentation": [[10, 10, 30, 10, 30, 30, 10, 30]]}
    results = [result(7, LEFT, 0.4), result("7", RIGHT), square, result("c", LEFT), result(9, LEFT)]
    items = ("a", "7", "val/000000000012", "c", "9")
    found, refused = proposed({"r.json": as_json(results)}, items, {"a": 7, "9": 1})
    assert {name: [each.score for each in objects] for name, objects in found.items()} == {
        "a": [0.9, 0.4],
        "val/000000000012": [0.6],
        "c": [0.9],
    }
    assert found["val/000000000012"][0].shape.area == 400
    assert list(refused) == ["r.json: image_id 9"]


def test_a_file_beside_the_results_names_their_images_and_categories():
    truth = {
        "images": [{"id": 1, "file_name": "C:\\data\\B.JPG"}, {"id": 2, "file_name": "a.jpg"}],
        "categories": [{"id": 1, "name": "starfish"}],
        "annotations": [result(2, BOTH) | {"score": None}],
    }
    files = {"r.json": as_json([result(1, LEFT)]), "truth.json": as_json(truth)}
    found, refused = proposed(files, ("a", "b", "1"))
    assert ({name: objects[0].label for name, objects in found.items()}, refused) == (
        {"b": "starfish"},
        {},
    )


def test_a_networks_results_become_one_proposal_without_the_unlikely_ones():
    results = [result("a", LEFT, 0.8), result("a", RIGHT, 0.8), result("a", star_at(1), 0.1)]
    (proposal,) = proposed({"r.json": as_json(results)}, structure="network")[0]["a"]
    assert (proposal.score, proposal.shape.decode().tolist()) == (0.8, BOTH.tolist())


def test_what_segment_writes_is_upright_and_a_mask_of_a_turned_photograph_may_not_be():
    exif = Image.Exif()
    exif[0x0112] = 3
    turned = saved(photograph(BOTH.shape), "JPEG", exif=exif)
    proposal = Proposal(label="star", score=0.7, shape=result(0, LEFT)["segmentation"])
    document = coco_instances([SegmentedPhotograph("a.jpg", (303, 101), [proposal])], "any")
    assert proposed({"r.json": as_json(document)}, picture=turned) == ({"a": [proposal]}, {})
    assert "--mask-orientation" in proposed({"a.png": png(LEFT)}, picture=turned)[1]["a.png"]
