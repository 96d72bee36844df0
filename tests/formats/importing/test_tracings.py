"""How RSML and SWC files are paired, drawn and limited."""

import io
from functools import partial

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import midrib
from midrib import limits
from midrib.formats.files.file_listing import FileListing
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline
from tests.support.reading import read
from tests.support.shapes import drawn, files_in, photograph, png, saved, star, strokes
from tests.support.tracing_files import diameters, root, rsml

PHOTO = saved(photograph(), "JPEG")  # 80 x 60
MASK = png(strokes((20, 10, 20, 50), size=(60, 80)))
STEM = [(20, 10), (20, 50)]
FORK = """\
1 0 20 10 0 2 -1
2 0 20 30 0 2 1
3 0 30 30 0 2 2
4 0 20 50 0 2 2
"""
FORK_POINTS = [[20, 10], [20, 30], [20, 50], [30, 30]]


def named(text):
    return {"a.rsml" if text.startswith("<") else "a.swc": text.encode()}


def found(text, picture=PHOTO):
    with FileListing() as listing:
        for name, data in ({"a.jpg": picture} | named(text)).items():
            listing.add_file(name, partial(io.BytesIO, data))
        intake = ImportPipeline(listing, ImportOptions("image_and_shape"))
        items = list(intake.read())
    assert intake.report.refusals == []
    return items[0]


def target_of(text):
    (target,) = found(text).decoded.targets
    return target


def refusal_of(text):
    return read({"a.jpg": PHOTO} | named(text)).refusals["a.jpg"]


def points_of(target):
    return sorted(target.tracing.points[:, :2].tolist())


def parts_in(mask):
    return ndimage.label(mask, np.ones((3, 3)))[1]


def test_a_lateral_that_starts_off_its_parent_is_joined_to_it():
    target = target_of(rsml(root([(0, 0), (0, 4)], root([(3, 2), (5, 2), (7, 4)]))))
    assert np.array_equal(
        target.skeleton[:5, :8],
        drawn("""
            #.......
            #.......
            ######..
            #.....#.
            #......#
        """),
    )


AT = '<sample position="{}" value="{}"/>'


@pytest.mark.parametrize(
    ("function", "widths"),
    [
        ("", [5, 5, 5]),
        (diameters(0, 0), [5, 5, 5]),
        (diameters(7, 3), [7, 5, 3]),
        (diameters(7, 3, 99, sample='<sample value="{}"/>'), [7, 5, 3]),
        (diameters(7), [7, 7, 7]),
        (diameters(3, 9, 5, attributes='domain="uniform"'), [3, 9, 5]),
        (diameters(3, 9, 5, attributes='domain="uniform" origin="tip"'), [5, 9, 3]),
        (diameters((20, 7), (0, 3), sample=AT, attributes='domain="length"'), [3, 7, 7]),
    ],
)
def test_a_root_is_drawn_at_its_diameters(function, widths):
    shape = target_of(rsml(root(STEM, function))).shape
    assert shape[[10, 30, 50]].sum(axis=1).tolist() == widths


def test_all_trees_of_an_swc_file_are_one_target():
    target = target_of(FORK + "9 1 60 30 0 4 -1")
    assert len(target.tracing.roots) == 2
    assert (parts_in(target.skeleton), target.shape[:, 60].sum()) == (2, 7)


def test_a_skeleton_of_midribs_comes_back_with_its_discs():
    shape = star()
    skeleton = midrib.skeletonize(shape)
    roots = (
        root(branch.points, diameters(*(2 * branch.radii).round(3))) for branch in skeleton.branches
    )
    (target,) = found(rsml("".join(roots)), png(shape)).decoded.targets
    assert np.array_equal(target.skeleton, skeleton.mask)
    assert not (target.shape & ~shape).any()
    assert 1 - target.shape.sum() / shape.sum() == pytest.approx(
        skeleton.reconstruction_error, abs=0.005
    )


def test_the_file_is_stored_as_it_came_and_its_shape_is_not_cleaned():
    draft = found(FORK).loaded
    assert (draft.files, draft.default_holes) == ({"picture": PHOTO, "swc": FORK.encode()}, "keep")


def line(*points):
    return "\n".join(f"{n + 1} 0 {x} {y} 0 1 {n or -1}" for n, (x, y) in enumerate(points))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (FORK + "5 0 1 1 0 900 4", "widths are probably in another unit"),
        (FORK + "5 0 1e12 1 0 1 4", "limit of 5,000,000 pixels"),
        (line((10, 65), (10, 75)), "swapped"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_bad_tracing_is_refused_with_the_cause(text, reason):
    assert reason in refusal_of(text)


@pytest.mark.parametrize("text", [FORK, rsml(root(STEM, root(STEM)))], ids=["swc", "rsml"])
@pytest.mark.parametrize("limit", ["TRACED_LENGTH", "TRACED_AREA"])
def test_a_tracing_past_a_limit_is_refused(monkeypatch, limit, text):
    monkeypatch.setattr(limits, f"MAX_{limit}", 1)
    assert "over the limit" in refusal_of(text)


def test_roots_may_nest_deeper_than_python_recurses():
    opening = root(STEM).removesuffix("</root>")
    assert target_of(rsml(opening * 1500 + "</root>" * 1500)).tracing.strands.max() == 1499


def test_what_is_outside_the_picture_or_has_no_points_is_not_drawn_and_has_a_note():
    leaving = root([(20, 10), (20, 30), (20, 50), (20, 90)], root([]))
    reading = found(rsml(leaving, root([(81, 5), (81, 9)]), "")).decoded
    assert [target.skeleton.sum() for target in reading.targets] == [50]
    assert len(reading.notes) == 4


SWC = FORK.encode()


@pytest.mark.parametrize(
    ("picture", "tracing"),
    [
        ("images/a.jpg", "tracings/A.SWC"),
        ("a.jpg", "a.jpg.swc"),
        ("a.jpg", "a_gt.swc"),
        ("a.jpg", "a.swc.txt"),
        ("a.jpg", "a.CNG.swc.txt"),
        ("a.jpg", "a_traced.swc"),
    ],
)
def test_a_tracing_pairs_as_a_mask_does(picture, tracing):
    result = read({picture: PHOTO, tracing: SWC, "b.jpg": PHOTO, "c.swc": SWC})
    assert points_of(result.targets[picture][0]) == FORK_POINTS
    assert result.refusals.keys() == {"b.jpg", "c.swc"}


@pytest.mark.parametrize("name", ["cell_2-{:03}.swc", "swc/cell_2-exported-{:03}.swc"])
@pytest.mark.parametrize("count", [1, 3])
def test_the_files_that_snt_numbers_are_the_trees_of_one_picture(name, count):
    trees = {name.format(n): line((9 + n, 10), (9 + n, 50)).encode() for n in range(count)}
    result = read({"cell_2.jpg": PHOTO} | dict(reversed(trees.items())))
    starts = [points_of(target)[0] for target in result.targets["cell_2.jpg"]]
    assert (starts, result.refusals) == ([[9 + n, 10] for n in range(count)], {})


@pytest.mark.parametrize(
    ("names", "refused"),
    [
        (["a-001.swc"], {"a.jpg", "a-001.swc"}),
        (["a.swc", "a-000.swc"], {"a-000.swc"}),
        (["a-000.swc", "a-001.swc", "a-001.jpg"], {"a.jpg", "a-000.swc"}),
    ],
)
def test_a_numbered_file_that_may_be_of_another_picture_is_no_such_tree(names, refused):
    files = {name: SWC if name.endswith("swc") else PHOTO for name in ["a.jpg", *names]}
    assert read(files).refusals.keys() == refused


def test_tracings_of_one_name_stay_in_their_folders():
    files = {"cat/1.jpg": PHOTO, "cat/1.swc": SWC, "dog/1.swc": SWC}
    result = read(files)
    assert (list(result.targets), list(result.refusals)) == (["cat/1.jpg"], ["dog/1.swc"])


def test_a_dark_micrograph_is_not_taken_for_a_mask_but_a_named_mask_is():
    assert list(read({"a.png": MASK, "a.swc": SWC}).areas()) == ["a.png"]
    assert read({"masks/a.png": MASK, "a.swc": SWC}).targets == {}


@pytest.mark.parametrize(
    "metadata",
    [
        r"<image><name>C:\scans\plate.tif</name></image>",
        "<file-key>myimage</file-key><image><label>plate</label></image>",
        "<file-key>plate</file-key>",
    ],
)
def test_rsml_of_another_name_pairs_with_the_picture_that_it_names(metadata):
    text = rsml(root(STEM), metadata=metadata)
    assert list(read({"plate.jpg": PHOTO, "b.rsml": text.encode()}).areas()) == ["plate.jpg"]


def test_a_mask_is_used_before_a_tracing_and_a_note_says_how_to_choose_that():
    files = {"val/a.jpg": PHOTO, "valannot/a.png": MASK, "traced/a.swc": SWC}
    result = read(files)
    assert (result.refusals, result.targets["val/a.jpg"][0].skeleton) == ({}, None)
    (note,) = result.notes
    pictures, annotations = note.split('"')[1::2]
    chosen = read(files, pictures=pictures, annotations=annotations)
    assert points_of(chosen.targets["val/a.jpg"][0]) == FORK_POINTS
    both = read(files, pictures=pictures, annotations="*/{name}.*")
    assert (both.areas(), both.notes) == (result.areas(), [note])


def test_rival_tracings_are_refused_until_a_pattern_takes_them():
    files = {"a.jpg": PHOTO, "a_1.swc": SWC, "a_2.swc": line((5, 5), (5, 9)).encode()}
    asked = read(files)
    assert list(asked.refusals) == ["a.jpg"]
    assert [len(points_of(t)) for t in read(files, **asked.offers[-1]).targets["a.jpg"]] == [4, 2]
    files |= {f"a_{n}.swc": f"# pixel_size {n} um\n{FORK}".encode() for n in (1, 2)}
    assert "1 µm and 2 µm" in read(files, **asked.offers[-1]).refusals["a.jpg"]


@pytest.mark.parametrize("source", ["shape", "image", "object", "skeleton"])
def test_another_source_offers_the_right_one(source):
    result = read({"a.swc": SWC, "b.rsml": rsml(root(STEM)).encode()}, source)
    assert (len(result.refusals), result.offers) == (2, [{"source": "image_and_shape"}])


def test_rootnavs_tracings_are_whole_and_lie_on_its_masks(real_data):
    files = files_in(real_data / "networks/roots")
    result = read(files, pictures="val/{name}.jpg", annotations="valRSML/{name}.rsml")
    assert sum(target.tracing.strands.max() + 1 for (target,) in result.targets.values()) == 186
    for path, (target,) in result.targets.items():
        mask = Image.open(io.BytesIO(files[path.replace("val", "valannot").replace("jpg", "png")]))
        assert np.asarray(mask.convert("RGB")).any(axis=2)[target.skeleton].mean() > 0.98
        assert parts_in(target.skeleton) == 1
        assert target.shape[target.skeleton].all()
