"""Tracings from other programs, from their files to the table of branches."""

import csv
import json
from math import cos, radians, sin
from pathlib import Path

import numpy as np
import pytest

from tests.support.real_tracings import REAL_TRACINGS, strands_by_order
from tests.support.shapes import photograph, saved
from tests.support.tracing_files import root, rsml, swc

PHOTO = saved(photograph((300, 300)))
FORK = [(1, 150, 20, 3, -1), (3, 150, 120, 3, 1), (3, 90, 200, 3, 2), (3, 240, 240, 3, 2)]  # 350 px
SNT = "# All positions and radii in µm\n# Voxel separation (x,y,z): 0.5, 0.5, 2.0\n"
HALF = "--pixel-size 0.5 --unit um"


@pytest.fixture
def branches(command, write):
    def branches(text, options="", extension=None, picture=PHOTO, structure="tree"):
        data = text if isinstance(text, bytes) else text.encode()
        extension = extension or ("rsml" if data.startswith(b"<") else "swc")
        write({"in/a.png": picture, f"in/a.{extension}": data})
        parts = "branches,swc" if structure == "tree" else "branches"
        result = command(
            f"skeletonize in --out gt --source image_and_shape --structure {structure} "
            f"--include {parts} --jobs 1 {options}"
        )
        assert result.exit_code == 0, result.output
        with Path("gt/branches.csv").open(encoding="utf-8-sig") as table:
            return list(csv.DictReader(table))

    return branches


def total(rows):
    return sum(float(row["length"]) for row in rows)


def exported_roots():
    nodes = np.loadtxt("gt/swc/a.swc", ndmin=2)
    return nodes[nodes[:, 6] == -1, 2:4].tolist()


TRACKED = {"point": '<point coord_t="1" coord_x="{}" coord_y="{}"/>'}


@pytest.mark.parametrize(
    ("text", "options", "length", "unit"),
    [
        (SNT + swc(*FORK, scale=0.5), "", 175, "um"),
        (SNT + swc(*FORK, scale=0.5), HALF, 175, "um"),
        (SNT + swc(*FORK, scale=0.5), "--pixel-size 2 --unit mm", 700, "mm"),
        (swc(*FORK, scale=0.5), f"{HALF} --tracing-unit um", 175, "um"),
        (swc(*FORK, scale=0.5), f"{HALF} --tracing-unit px", 87.5, "um"),
        ("# pixel_size 0.5 0.5 2 um\n" + swc(*FORK, scale=0.5), "", 175, "um"),
        ("# pixel_size 0.5 2 um\n" + swc(*FORK, scale=0.5), "", 175, "um"),
        (("# checked to 1 µm\n" + swc(*FORK)).encode("cp1252"), "", 350, "px"),
        (swc(*FORK).replace(" 0 3 ", " 0 NA "), "", 350, "px"),
        (swc((3, 9, 9, 1, -1), (3, 9, 39, 1, 1, 40)), "", 50, "px"),
        (
            rsml(
                root([(9, 9), (9, 59)], **TRACKED), metadata="<unit>pixel(um)</unit><size>76</size>"
            ),
            "",
            50 * 76,
            "um",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_tracing_has_its_own_length_in_the_right_unit(branches, text, options, length, unit):
    rows = branches(text, options)
    assert (total(rows), rows[0]["unit"]) == (pytest.approx(length, rel=1e-4), unit)


def test_eswc_is_read_with_its_radii(branches):
    (row,) = branches(
        swc((3, 20, 30, 1, -1), (3, 60, 60, 1, 1)).replace("\n", " 0 1 0\n"), "", "eswc"
    )
    assert (float(row["length"]), float(row["mean_width"])) == (50, 2)


@pytest.mark.parametrize("more", [[], [(1, 150, 138, 12, 1), (1, 150, 162, 12, 1)]])
def test_a_soma_is_the_one_root_of_its_dendrites(branches, more):
    turns = map(radians, (5, 70, 160, 230, 300))
    dendrites = [(3, 150 + 90 * cos(turn), 150 + 90 * sin(turn), 2, 1) for turn in turns]
    rows = branches(swc((1, 150, 150, 12, -1), *dendrites, *more))
    assert (strands_by_order(rows), len(rows), exported_roots()) == ([5], 5, [[150, 150]])


def test_daughters_that_leave_together_stay_one_tree(branches):
    points = [(50, 10, -1), (50, 50, 1), (20, 90, 2), (26, 82, 2), (20, 140, 3), (6, 82, 4)]
    rows = branches(swc(*((3, x, y, 1.5, parent) for x, y, parent in points)))
    assert (total(rows), len(rows), exported_roots()) == (200, 3, [[50, 10]])


def test_laterals_that_step_back_are_children(branches):
    laterals = [root([(99, y), (97, y), (103, y), (160, y + 30)]) for y in (50, 100, 150)]
    assert strands_by_order(branches(rsml(root([(99, 20), (99, 240)], *laterals)))) == [1, 3]


def test_three_primaries_share_their_seed(branches):
    rows = branches(rsml("".join(root([(150, 30), (x, 250)]) for x in (50, 150, 250))))
    assert (strands_by_order(rows), exported_roots()) == ([3], [[150, 30]])


def test_a_primary_that_turns_keeps_its_label_and_its_way(branches):
    lateral = root([(200, 100), (200, 290)], attributes='label="lateral"')
    rows = branches(
        rsml(root([(200, 20), (200, 100), (140, 180)], lateral, attributes='label="tap"'))
    )
    assert sorted((row["label"], row["order"], float(row["length"])) for row in rows) == [
        ("lateral", "1", 190),
        ("tap", "0", 80),
        ("tap", "0", 100),
    ]


@pytest.mark.parametrize("structure", ["network", "tree"])
def test_drawn_lines_are_joined_and_measured(branches, structure):
    lines = [[(20, 50), (220, 50)], [(100, 51), (100, 150)], [(150, 20), (150, 90)]]
    shapes = [{"label": "crack", "points": line, "shape_type": "line"} for line in lines]
    rows = branches(json.dumps({"shapes": shapes}), "", "json", structure=structure)
    assert sorted(float(row["length"]) for row in rows) == [70, 80, 100, 120]
    assert {row["label"] for row in rows} == {"crack"}


@pytest.mark.parametrize("name", ["trees-1.swc", "trees-1.rsml"])
def test_an_earlier_releases_export_has_the_branches_that_it_measured(branches, name):
    rows = branches((Path(__file__).parents[1] / "released/formats" / name).read_bytes())
    measured = [0.478, 0.770, 0.846, 0.851, 0.900, 0.951, 1.133, 1.306]
    assert sorted(float(row["length"]) for row in rows) == pytest.approx(measured, abs=0.05)
    assert total(rows) == pytest.approx(sum(measured), rel=0.02)  # its files left out points
    assert strands_by_order(rows) == [2, 2, 1]
    assert {(row["label"], row["unit"]) for row in rows} == {("", "mm")}


def test_a_dry_run_asks_for_the_unit_and_takes_it(command, write):
    write({"in/a.png": PHOTO, "in/a.swc": swc(*FORK, scale=0.5).encode()})
    line = f"import in --dry-run --json --source image_and_shape --structure tree {HALF}"
    assert "--tracing-unit" in json.loads(command(line).stdout)["rejected"][0]["reason"]
    assert len(json.loads(command(f"{line} --tracing-unit um").stdout)["items"]) == 1


@pytest.mark.parametrize("tracing", REAL_TRACINGS, ids=lambda tracing: tracing.name)
def test_real_files_keep_their_strands_and_lengths(branches, real_data, tracing):
    picture, data = tracing.files(real_data).values()
    tracing.check(branches(data, picture=picture))
    if tracing.name == "TreeV.swc":
        assert exported_roots() == [[70, 160]]
