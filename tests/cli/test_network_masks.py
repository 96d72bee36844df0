"""What `midrib skeletonize` measures in masks that are easy to misread."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from tests.support import network_masks as masks
from tests.support.geometry.networks import crossed
from tests.support.network_masks import BLUE, RED, eight_bit, floats, soft
from tests.support.shapes import png

BOTH = np.any(masks.vessels(), axis=0)


@pytest.fixture
def run(command, write):
    def run(data, options=""):
        write({"a.png": data})
        return command(
            f"skeletonize a.png --out gt --structure network --include branches {options}"
        )

    return run


def lengths():
    with Path("gt/branches.csv").open() as table:
        return [float(row["length"]) for row in csv.DictReader(table)]


@pytest.mark.parametrize(
    "data",
    [
        eight_bit(masks.painted(RED, BLUE), "JPEG", quality=95),
        eight_bit(soft(masks.painted(RED, BLUE, (1, 0, 1)))),
        eight_bit(np.dstack([soft(BOTH), 1 - soft(BOTH)]).clip(0, 1)),
    ],
    ids=["jpeg", "probabilities", "grey and alpha"],
)
def test_an_artery_and_a_vein_are_both_measured(run, data):
    assert run(data).exit_code == 0
    assert lengths() == pytest.approx([250, 250], rel=0.03)


def test_a_skeleton_of_radii_has_its_whole_length(run):
    run(floats(masks.skeleton_of_radii()))
    assert sum(lengths()) == pytest.approx(masks.FORK_LENGTH, rel=0.03)


def test_fine_pieces_beside_a_thick_root_stay_and_a_speck_is_reported(run):
    shape = masks.thick_root_and_fine_pieces()
    shape[300:302, 200:202] = True
    assert "--holes keep" in run(png(shape)).output
    assert len(lengths()) == 13


def test_a_dense_white_mesh_is_asked_about_and_then_measured(run):
    run(png(masks.cropped_mesh(5)))
    thin = sum(lengths())
    assert "--foreground light" in " ".join(run(png(masks.cropped_mesh(17))).output.split())
    run(png(masks.cropped_mesh(17)), "--foreground light")
    assert sum(lengths()) == pytest.approx(thin, rel=0.1)


def test_a_command_says_that_strands_never_cross(run, command):
    run(png(crossed(60)))
    assert len(lengths()) == 2
    run(png(crossed(90)), "--no-crossings")
    assert len(lengths()) == 4
    assert json.loads(Path("gt/manifest.json").read_text())["settings"]["strands_cross"] is False
    assert "--structure" in command("skeletonize a.png --out other --no-crossings").output
