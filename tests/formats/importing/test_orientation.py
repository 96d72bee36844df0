"""A photograph that its EXIF tag turns, with an annotation that has no such tag."""

import io
import json

import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy.io import savemat

from midrib.formats.files.rle import Rle
from tests.support.metadata import exif, noise
from tests.support.reading import read
from tests.support.shapes import png, saved

STORED = np.zeros((40, 60), bool)
STORED[5:12, 4:30] = STORED[5:25, 4:10] = True
OFFERS = [{"mask_orientation": "upright"}, {"mask_orientation": "stored"}]


def photograph(orientation, format="JPEG", size=(60, 40)):
    name = "a.jpg" if format == "JPEG" else f"a.{format.lower()}"
    return {name: saved(noise(size), format, exif=exif(orientation))}


def upright(mask, orientation):
    tagged = saved(Image.fromarray(mask), exif=exif(orientation))
    return np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(tagged))))


def coco(mask):
    image = {"id": 1, "file_name": "a.jpg", "width": mask.shape[1], "height": mask.shape[0]}
    annotation = {"image_id": 1, "category_id": 1, "segmentation": Rle.of(mask).model_dump()}
    document = {"images": [image], "annotations": [annotation]}
    return {"a.json": json.dumps(document | {"categories": [{"id": 1, "name": "l"}]}).encode()}


def matlab(mask):
    line = mask & (np.cumsum(mask, axis=0) == 3)
    savemat(buffer := io.BytesIO(), {"segmentation": mask, "skeleton": line})
    return {"a.mat": buffer.getvalue()}


FORMS = {"mask": lambda mask: {"a_mask.png": png(mask)}, "coco": coco, "mat": matlab}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("orientation", [2, 3, 4])
def test_it_is_asked_where_the_sizes_do_not_tell(form, orientation):
    files = photograph(orientation) | FORMS[form](STORED)
    asked = read(files)
    assert (asked.targets, asked.offers) == ({}, OFFERS)
    assert "EXIF" in asked.refusals["a.jpg"]
    assert read(files, **OFFERS[0]).shapes() == [STORED.tolist()]
    assert read(files, **OFFERS[1]).shapes() == [upright(STORED, orientation).tolist()]


@pytest.mark.parametrize(
    ("form", "format"), [*((form, "JPEG") for form in FORMS), ("mask", "TIFF"), ("mask", "PNG")]
)
@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_it_is_found_out_from_the_sizes_after_a_quarter_turn(form, format, orientation):
    right = upright(STORED, orientation)
    for given in (STORED, right):
        files = photograph(orientation, format) | FORMS[form](given)
        assert read(files).shapes() == [right.tolist()]


def test_a_square_one_is_asked_and_a_mask_with_a_tag_follows_that():
    square = photograph(6, size=(40, 40)) | {"a_mask.png": png(STORED[:, :40])}
    assert read(square).offers == OFFERS
    tagged = {"a_mask.png": saved(Image.fromarray(STORED), exif=exif(3))}
    assert read(photograph(3) | tagged).shapes() == [upright(STORED, 3).tolist()]


@pytest.mark.parametrize("pages", [1, 2])
def test_it_is_asked_for_a_stack_of_photographs(pages):
    photo, mask = noise((60, 40)), Image.fromarray(STORED)
    files = {
        "a.tif": saved(photo, "TIFF", exif=exif(3), save_all=True, append_images=[photo]),
        "a_mask.tif": saved(mask, "TIFF", save_all=True, append_images=[mask] * (pages - 1)),
    }
    assert read(files).offers == OFFERS
    for offer, right in zip(OFFERS, (STORED, upright(STORED, 3)), strict=True):
        found = read(files, **offer).targets.values()
        assert [target.shape.tolist() for (target,) in found] == [right.tolist()] * pages


def test_labelme_is_known_to_show_it_upright():
    shape = {"label": "a", "points": [[2, 2], [20, 2], [2, 20]], "shape_type": "polygon"}
    document = {"shapes": [shape], "imagePath": "a.jpg", "imageWidth": 60, "imageHeight": 40}
    labelme = {"a.json": json.dumps(document).encode()}
    assert read(photograph(3) | labelme).shapes() == read(photograph(1) | labelme).shapes()


def test_a_tracing_is_turned_with_its_photograph():
    files = photograph(6) | {"a.swc": b"1 3 5 8 0 2 -1\n2 3 30 8 0 2 1\n"}
    assert read(files).offers == OFFERS
    ((target,),) = read(files, **OFFERS[1]).targets.values()
    assert target.tracing.points.tolist() == [[31, 5, 0], [31, 30, 0]]
    assert (target.shape.shape, target.skeleton[5:31, 31].all()) == ((60, 40), True)
