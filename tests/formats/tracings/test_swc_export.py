"""The SWC that Midrib writes."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from midrib.formats.gt.scale import Scale
from tests.support.geometry.tracings import Line, neuron, tracing_of
from tests.support.tree_exports import (
    exported,
    length_by_morphio,
    mask_target,
    sections_in,
    traced_target,
)

FORK = Line([(10, 10), (10, 50, 30), (10, 90, 30)], radius=[3, 2, 1]), Line([(40, 10, 30)], 1, 0.5)


def swc_of(*lines, scale=None, **options):
    return exported(traced_target(tracing_of(*lines, **options)), scale=scale)


def star_labelled(*labels):
    arms = [Line([(10 + 5 * n, 90)], 0, 1, label) for n, label in enumerate(labels)]
    return swc_of(Line([(90, 10)], radius=4), *arms, somas=[0])


def types_by_label(export):
    """For a star, whose arms each have two rows."""
    kinds = export.points[1::2, 1].tolist()
    return dict(zip([row["label"] for row in export.rows], kinds, strict=True))


def test_a_tracing_keeps_its_points_radii_and_z():
    assert swc_of(*FORK).file("swc").decode().splitlines() == [
        "# written by Midrib",
        "# pixel_size 1 px",
        "# no soma 1",
        "# id type x y z radius parent",
        "1 1 10 10 0 3 -1",
        "2 0 10 10 0 3 1",
        "3 0 10 50 30 2 2",
        "4 0 10 90 30 1 3",
        "5 0 10 50 30 0.5 3",
        "6 0 40 10 30 0.5 5",
    ]


@pytest.mark.parametrize(
    ("scale", "stated", "tip"),
    [
        (Scale(0.5, "mm"), "500 um", [5000, 45000, 15000, 500]),
        (Scale(0.5, "µm"), "0.5 um", [5, 45, 15, 0.5]),
        (Scale(4, "nm"), "0.004 um", [0.04, 0.36, 0.12, 0.004]),
        (Scale(0.01, "inches"), "254 um", [2540, 22860, 7620, 254]),
        (Scale(2, "microns", 1.5), "2 3 um", [20, 270, 60, 2]),
        (Scale(2, "steps"), "2 steps", [20, 180, 60, 2]),
    ],
    ids=str,
)
def test_any_unit_of_length_becomes_micrometres(scale, stated, tip):
    export = swc_of(*FORK, scale=scale)
    assert f"\n# pixel_size {stated}\n" in export.file("swc").decode()
    assert export.points[3, 2:6].tolist() == tip


def test_a_soma_is_one_row_with_its_own_radius():
    points = exported(traced_target(neuron())).points
    assert points[points[:, 1] == 1].tolist() == [[1, 1, 100, 80, 0, 12, -1]]
    assert sorted(points[points[:, 6] == 1, 1]) == [0, 2, 3]


@pytest.mark.parametrize(("body", "is_soma"), [(22, True), (2, False)])
def test_a_cell_body_on_a_mask_is_a_soma_with_its_radius(body, is_soma):
    pen = ImageDraw.Draw(picture := Image.new("L", (300, 300)))
    pen.circle((150, 150), body, 1)
    for angle in np.radians([10, 80, 150, 220, 290]):
        pen.line((150, 150, 150 + 130 * np.cos(angle), 150 + 130 * np.sin(angle)), 1, 5)
    export = exported(mask_target(np.array(picture) > 0))
    assert (b"# no soma" not in export.file("swc")) == is_soma
    assert export.points[0, 5] == pytest.approx(body, abs=1.5)
    assert length_by_morphio(export) == pytest.approx(export.length, rel=0.005)


def test_each_tree_has_a_soma_and_also_a_file_of_its_own():
    second = Line([(100, 10), (100, 40)], radius=1, label="axon")
    third = Line([(150, 10), (150, 30)], radius=[5, 1], label="b")
    targets = tracing_of(*FORK, second), tracing_of(third, somas=[0])
    export = exported(*map(traced_target, targets))
    assert export.points[export.points[:, 6] == -1, 1:3].tolist() == [[1, 10], [1, 100], [1, 150]]
    assert [sections_in(export.files[f"swc_trees/{{}}.{n}.swc"]) for n in range(3)] == [
        [(0, 50), (0, 40), (0, 50)],
        [(2, 30)],
        [(5, 20)],
    ]
    assert not any("swc_trees" in path for path in swc_of(*FORK).files)
    assert export.imported("swc").file("swc") == export.file("swc")


def test_labels_give_types():
    expected = {"": 0, "Axon": 2, "dendrites": 3, "basal dendrite": 3, "apical_dendrite": 4}
    expected |= {"glia process": 7, "type 8": 8, "artery": 5, "soma": 9, "vein": 10}
    export = star_labelled(*expected)
    assert types_by_label(export) == expected
    assert types_by_label(export.imported("swc")) == expected


def test_any_number_of_labels_stay_text_and_come_back():
    labels = [f"lat_{n}" for n in range(20)] + ["# 1 1 0 0 0 1 -1", "5 ?m µ", "pixel_size 9 mm"]
    export = star_labelled(*labels)
    assert max(kind for kind, _ in sections_in(export.file("swc"))) == 19
    again = export.imported("swc")
    assert (sorted(row["label"] for row in again.rows), again.scale) == (sorted(labels), None)


def test_a_label_that_changes_between_forks_keeps_both_types():
    line = Line([(10, 10), (10, 40), (10, 90)], radius=1, label=["dendrite", "axon"])
    export = swc_of(line)
    assert sections_in(export.file("swc")) == [(3, 30), (2, 50), (3, 0)]
    assert export.imported("swc").rows == export.rows


@pytest.mark.parametrize(("radius", "widths"), [(float("nan"), [None, None]), ([1, 0], [0, 2])])
def test_radii_that_are_missing_or_zero_come_back_and_raise_no_warning(radius, widths):
    export = swc_of(Line([(10, 10), (10, 40)], radius=radius))
    assert sections_in(export.file("swc")) == [(0, 30)]
    (row,) = export.imported("swc").rows
    assert [row["min_width"], row["max_width"]] == widths


def test_a_dendrite_that_starts_on_a_somas_rim_has_no_length_inside_it():
    lines = Line([(50, 50)], radius=10), Line([(60, 50), (90, 50)], 0, 1, is_attached=True)
    export = swc_of(*lines, somas=[0])
    assert (sections_in(export.file("swc")), export.length) == ([(0, 30)], 30)


def test_an_attachment_does_not_lend_its_label_to_the_branch_after_it():
    lateral = Line([(20, 50), (60, 50)], 1, 1, ["axon", ""], is_attached=True)
    export = swc_of(Line([(10, 10), (10, 50), (10, 90)], radius=1), lateral)
    assert ({row["label"] for row in export.rows}, set(export.points[:, 1])) == ({""}, {0, 1})
