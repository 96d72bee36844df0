import io

import numpy as np
from PIL import Image

from tests.support.metadata import SECRET, noise, pixels, telling_jpeg
from tests.support.shapes import files_in, png, star


def test_skeletonize_asks_how_a_mask_lies_and_writes_no_metadata(tmp_path, write, command):
    shape, photograph = np.roll(star(), 5, axis=0), telling_jpeg(noise())
    write({"in/a.jpg": photograph, "in/b.jpg": telling_jpeg(noise(), orientation=3)})
    write({"in/a_mask.png": png(shape), "in/b_mask.png": png(shape)})
    line = "skeletonize in --source image_and_shape --include image,object,thumb,parquet"
    asked = command(f"{line} --out asked")
    assert (asked.exit_code != 0, "--mask-orientation" in asked.output) == (True, True)

    assert command(f"{line} --out gt --mask-orientation stored").exit_code == 0
    files = files_in(tmp_path / "gt")
    assert [path for path, data in files.items() if SECRET in data] == []
    assert pixels(files["image/a.jpg"]) == pixels(photograph)
    turned = np.asarray(Image.open(io.BytesIO(files["shape/b.png"]))) > 0
    assert np.array_equal(turned, shape[::-1, ::-1])
