import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.demo.photographs import drawn_photograph
from midrib.formats.files.rle import Rle
from tests.support.shapes import saved

PICTURE, STRANDS = drawn_photograph(3, (200, 160))
FILES = {
    "photos/a.png": saved(Image.fromarray(PICTURE)),
    "photos/blank.png": saved(Image.new("L", (40, 30), 90)),
}
SEGMENT = "segment photos --out photos/found.json --model ridges"


def found():
    (annotation,) = json.loads(Path("photos/found.json").read_text())["annotations"]
    return Rle(**annotation["segmentation"]).decode()


def test_it_needs_no_torch_and_its_file_imports_as_a_network(write, command):
    write(FILES)
    script = "import sys; sys.modules['torch'] = None; from midrib.cli.main import app; app()"
    subprocess.run([sys.executable, "-c", script, *SEGMENT.split()], check=True)
    assert (found() & STRANDS).sum() > 0.8 * (found() | STRANDS).sum()
    command("skeletonize photos --source image_and_shape --structure network --out gt")
    shape = np.asarray(Image.open("gt/shape/a.png")) > 0
    assert (shape & STRANDS).sum() > 0.8 * STRANDS.sum()


def test_the_sensitivity_is_for_the_filter_alone(write, command):
    write(FILES)
    command(SEGMENT)
    usual = found().sum()
    command(f"{SEGMENT} --sensitivity 5")
    assert found().sum() < usual
    refused = command("segment photos --out other.json --sensitivity 5")
    assert (refused.exit_code, "ridges" in refused.output) == (2, True)
