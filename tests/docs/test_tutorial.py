"""The tutorials' steps work, and give what they say."""

import io
import re
import zipfile
from pathlib import Path

import pytest
import typer

from docs.screenshots.take import IMAGES, SHAPE_COUNT, take_screenshots
from docs.screenshots.tracing_tutorial import follow_tracing_tutorial
from midrib.demo.__main__ import write_shapes
from midrib.demo.photographs import drawn_photograph
from midrib.demo.seeding import PHOTOGRAPH_SEEDS
from midrib.evaluation.detection.centre_lines import line_length
from midrib.evaluation.kernels.thinning import thin
from tests.support.browsing import find_chromium
from tests.support.people import Export
from tests.support.traced_items import rows_in

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"
SECOND = TUTORIAL.with_name("tutorial-tracing.md")


def pictures_in(page):
    return set(re.findall(r"\(images/(\S+)\)", page.read_text("utf-8")))


def first_column_of(page):
    return set(re.findall(r"^\| `(\S+)` \|", page.read_text("utf-8"), re.MULTILINE))


def test_the_example_shapes_go_only_into_an_empty_folder(tmp_path):
    write_shapes(tmp_path / "shapes")
    assert len(list(tmp_path.glob("shapes/*.png"))) == SHAPE_COUNT

    (cat := tmp_path / "shapes/cat.png").write_bytes(b"mine")
    with pytest.raises(typer.BadParameter, match="already has files"):
        write_shapes(tmp_path / "shapes")
    with pytest.raises(typer.BadParameter, match="Cannot make"):
        write_shapes(cat)
    assert cat.read_bytes() == b"mine"


@pytest.mark.full
def test_the_screenshot_script_follows_the_tutorial_to_a_release(tmp_path):
    if not find_chromium():
        pytest.skip("Chromium is not on PATH, and MIDRIB_TEST_CHROMIUM is not set")
    release = take_screenshots(tmp_path / "images", tmp_path)

    taken = {path.name for path in (tmp_path / "images").iterdir()}
    assert taken == {path.name for path in IMAGES.iterdir()} - pictures_in(SECOND)
    listed = first_column_of(TUTORIAL)
    with zipfile.ZipFile(release) as archive:
        assert "CITATION.cff" in listed
        assert listed <= set(archive.namelist())
        assert "Example Lab" in archive.read("CITATION.cff").decode()


@pytest.mark.full
def test_the_second_tutorial_leads_to_the_true_lengths_in_millimetres(tmp_path, torch):
    if not find_chromium():
        pytest.skip("Chromium is not on PATH, and MIDRIB_TEST_CHROMIUM is not set")
    archive = follow_tracing_tutorial(tmp_path / "images", tmp_path)

    assert {path.name for path in (tmp_path / "images").iterdir()} == pictures_in(SECOND)
    rows = rows_in(Export(io.BytesIO(archive)).text("branches.csv"))
    assert {"length", "unchecked"} <= first_column_of(SECOND) <= set(rows[0])
    assert len({row["name"] for row in rows if row["unchecked"] == "true"}) == 2
    assert {row["unit"] for row in rows} == {"mm"}
    assert "artery" in {row["label"] for row in rows}
    for number, seed in enumerate(PHOTOGRAPH_SEEDS, 1):
        length = sum(float(row["length"]) for row in rows if row["name"] == f"vessels {number}")
        assert length == pytest.approx(0.02 * line_length(thin(drawn_photograph(seed)[1])), rel=0.1)
