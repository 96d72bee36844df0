"""Every export part has a row in the table, and the row tells the truth about its writers."""

from dataclasses import replace
from typing import get_args

import pytest

from midrib.choices import Part
from midrib.formats.gt.folder import FolderContents
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.table import PARTS
from midrib.formats.gt.writer import folder_files
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from midrib.skeleton.target_axis import prepare_target
from tests.support.shapes import photograph, saved, star


@pytest.fixture(scope="module")
def tree():
    shape = star()
    axis, choice, _ = prepare_target(shape, "tree").suggestion
    return FinalTarget.of("star", shape, axis, choice, is_network=True)


def written(target, contents):
    """The folder's paths, and what was read to write them. The space makes `lists` copy files."""
    size, read = target.shape.shape[::-1], set()

    def read_picture():
        read.add("picture")
        return saved(photograph(size))

    def read_history():
        read.add("history")
        return b"{}"

    details = ItemDetails("a star", size, structure="tree", is_photograph=True)
    details = replace(details, read_picture=read_picture, read_history=read_history)
    item = build_item(details, [target], contents)
    return set(dict(folder_files([item], Manifest.new("automatic", {}, contents)))), read


def test_the_table_has_a_row_for_each_part_and_for_no_other():
    assert set(PARTS) == {*get_args(Part), "dilated"}


@pytest.mark.parametrize("name", PARTS)
def test_a_part_writes_only_into_its_folders_and_reads_only_what_it_needs(tree, name):
    row = PARTS[name]
    contents = FolderContents(dilate=1) if name == "dilated" else FolderContents.parse(name)
    paths, read = written(tree, contents)
    added = paths - written(tree, FolderContents(row.brings))[0]
    assert added, "its writers wrote nothing"
    assert {path.split("/")[0] for path in added if "/" in path} <= {name, *row.other_folders}
    assert read == {need for need in ("picture", "history") if contents.needs(need)}
