"""Every reader of a GT folder follows an edited `measures.csv`."""

import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import midrib
from midrib.errors import InputError
from midrib.formats.gt import output_folder
from midrib.formats.gt.reader import open_gt
from midrib.formats.gt.scale import Scale
from tests.support.shapes import files_in, png, saved, star, zipped

# As a spreadsheet saves it: with a title, semicolons, and names that have lost their zeros.
EDITED = """\ufeffMy stars;;;\r
Name;Target;Label;Split\r
1;0;few;train\r
2;0;many;Test\r
3;0;many;\r
pair;0;few;train\r
pair;1;many;train\r
pair;2;few;train\r
moon;0;few;val\r
"""
SETTLED = {
    "001": ("train", ["few"]),
    "002": ("test", ["many"]),
    "003": (None, ["many"]),
    "pair": ("train", ["few", "many"]),
}
LEFT_OUT = [
    "measures.csv: Row 8 is left out. pair has no target 2. They count from 0.",
    "measures.csv: Row 9 is left out. The dataset has no item 'moon'.",
]
NO_SPLIT = "1 item has no split while others do"
AGAIN = "skeletonize in --out gt --masks labels --include lists"


@pytest.fixture(autouse=True)
def _gt(_in_a_folder_of_its_own):
    """An earlier release wrote it, from the shapes that `inputs` has, at 0.5 mm a pixel."""
    with zipfile.ZipFile(Path(__file__).with_name("gt-folder-1.zip")) as archive:
        archive.extractall("gt")


@pytest.fixture
def inputs(write):
    write({f"in/00{number}.png": png(star(3 + number, 41)) for number in (1, 2, 3)})
    draw_pair(1, 2)


def draw_pair(left, right):
    values = np.hstack([star(3, 41) * left, star(5, 41) * right]).astype(np.uint8)
    Path("in/pair.png").write_bytes(saved(Image.fromarray(values)))


def edit(text=EDITED):
    Path("gt/measures.csv").write_bytes(text.encode() if isinstance(text, str) else text)


def settled(path="gt"):
    with open_gt(Path(path)) as gt:
        return {i.name: (i.split, [t.label for t in i.read_targets()]) for i in gt.items}


def test_a_folder_with_no_splits_is_all_for_training_and_has_its_scale(command):
    with open_gt(Path("gt")) as gt:
        assert {(i.given_split, i.split, i.scale) for i in gt.items} == {
            (None, "train", Scale(0.5, "mm"))
        }
        assert gt.split_warnings == []
    assert json.loads(command("evaluate gt gt --split train --json").stdout)["images"] == 4


def test_the_commands_follow_the_edits_and_name_the_rows_that_fit_nothing(command):
    edit()
    Path("gt.zip").write_bytes(zipped(files_in(Path("gt"))))
    assert settled() == settled("gt.zip") == SETTLED

    result = command("evaluate gt/skeleton gt.zip --split train --json")
    assert json.loads(result.stdout)["images"] == 2
    assert all(note in result.stderr for note in (*LEFT_OUT, NO_SPLIT))

    result = command("retrieve gt --method sc --json")
    assert (json.loads(result.stdout)["classes"], result.stderr.splitlines()) == (2, LEFT_OUT)

    box = {"label": "keep", "shape_type": "rectangle", "points": [[0, 0], [41, 41]]}
    Path("002.json").write_text(json.dumps({"shapes": [box], "imageWidth": 41, "imageHeight": 41}))
    assert command("prune gt.zip 002.json --out boxed").exit_code == 0
    assert settled("boxed") == {"002": SETTLED["002"]}


@pytest.mark.parametrize("path", ["gt", "gt.zip"])
def test_the_pytorch_dataset_follows_the_edits(torch, path):
    edit()
    Path("gt.zip").write_bytes(zipped(files_in(Path("gt"))))
    with pytest.warns(UserWarning, match=f"Row [89] is left out|{NO_SPLIT}") as warned:
        train, test = (midrib.SkeletonDataset(path, split=split) for split in ("train", "test"))
    assert (train.names, test.names, len(warned)) == (["001", "pair"], ["002"], 6)
    shape, _ = pickle.loads(pickle.dumps(test))[0]  # as a loader's worker gets it
    assert np.array_equal(shape[0], star(5, 41))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,label\n001,\u00e9".encode("cp1252"), "Save it as UTF-8"),
        ("", "It is empty"),
        ("001,test", "It has no header"),
        ("name,split\n001,tset", "Row 2: 'tset' is not train, val or test"),
        ("name,target,split\npair,0,train\npair,1,test", "Rows 2 and 3 put the targets of pair"),
        ("name,label\npair,a\npair,b", "Rows 2 and 3 give pair different labels"),
        ("name,label\n001,big, red", "Row 2: It has more cells than the header"),
    ],
)
@pytest.mark.usefixtures("inputs")
def test_a_table_that_cannot_be_read_stops_each_command_with_the_cause(command, text, cause):
    edit(text)
    before = files_in(Path("gt"))
    for line in ("evaluate gt gt --split test", "compare gt", "prune gt gt --out b", AGAIN):
        result = command(line)
        assert (result.exit_code, "measures.csv: " in result.stderr) == (2, True)
        assert cause in result.stderr
    assert files_in(Path("gt")) == before


def test_a_name_that_may_have_lost_its_zeros_is_not_given_to_another_item():
    shutil.copy("gt/graph/001.json", "gt/graph/1.json")
    edit("name,split\n1,test\n1,test")
    with pytest.raises(InputError, match="may be 001 without its leading zeros"):
        settled()


@pytest.mark.usefixtures("inputs")
def test_edits_last_through_later_runs_and_follow_their_targets(command):
    edit()
    assert "saved as measures.csv.1.bak" in command(AGAIN).stderr
    assert Path("gt/measures.csv.1.bak").read_bytes() == EDITED.encode()
    assert settled() == SETTLED
    assert Path("gt/test_pair.lst").read_text() == "image/002.png skeleton/002.png\n"

    draw_pair(2, 1)
    command(AGAIN)
    assert settled() == SETTLED | {"pair": ("train", ["many", "few"])}

    draw_pair(0, 1)
    Path("in/002.png").unlink()
    assert "has no 002 or pair#1, so those edits are not kept" in command(AGAIN).stderr
    assert settled()["pair"] == ("train", ["many"])
    assert ",many," in Path("gt/measures.csv.2.bak").read_text()


@pytest.mark.usefixtures("inputs")
def test_a_run_that_is_cut_short_loses_no_edit(command, monkeypatch):
    edit()
    with monkeypatch.context() as patch:
        patch.setattr(output_folder, "chunks_of", lambda d: 1 / 0 if b"002" in d else [d])
        with pytest.raises(ZeroDivisionError):
            command(AGAIN)
    command(AGAIN)
    assert settled() == SETTLED
