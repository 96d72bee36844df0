"""The tutorial's steps work, and give what it says."""

import re
import zipfile
from pathlib import Path

import pytest
import typer

from docs.screenshots.take import IMAGES, SHAPE_COUNT, take_screenshots
from midrib.demo.__main__ import write_shapes
from tests.support.browsing import find_chromium

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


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
    assert taken == {path.name for path in IMAGES.iterdir()}
    listed = set(re.findall(r"^\| `(\S+)` \|", TUTORIAL.read_text("utf-8"), re.MULTILINE))
    with zipfile.ZipFile(release) as archive:
        assert "CITATION.cff" in listed
        assert listed <= set(archive.namelist())
        assert "Example Lab" in archive.read("CITATION.cff").decode()
