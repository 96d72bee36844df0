"""Whether a dry run's time and memory grow in proportion to its pictures. Linux only."""

import io
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import typer
from PIL import Image

from tests.support.servers import MIDRIB
from tests.support.shapes import photograph, png, star

COUNTS = 1000, 10_000
_PAIRS = ["--source", "image_and_shape"]
_PATTERNS = ["--pictures", "{name}/images/*.jpg", "--annotations", "{name}/masks/*.png"]
_POLYGON = [0.1, 0.1, 0.9, 0.2, 0.5, 0.9]

_Files = dict[str, bytes]


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


PHOTO, MASK = _jpeg(photograph((161, 161))), png(star())


def each(files: Callable[[int], _Files]) -> Callable[[int], _Files]:
    return lambda count: {path: data for n in range(count) for path, data in files(n).items()}


def coco(count: int) -> _Files:
    polygon = [161 * value for value in _POLYGON]
    document = {
        "images": [{"id": n, "file_name": f"{n}.jpg"} for n in range(count)],
        "annotations": [{"image_id": n, "segmentation": [polygon]} for n in range(count)],
    }
    return {f"{n}.jpg": PHOTO for n in range(count)} | {"a.json": json.dumps(document).encode()}


_YOLO = " ".join(map(str, [0, *_POLYGON])).encode()
LAYOUTS: dict[str, tuple[Callable[[int], _Files], list[str]]] = {
    "Shapes, in class folders": (each(lambda n: {f"{n // 20}/{n % 20}.png": MASK}), []),
    "Masks, by name": (each(lambda n: {f"a/{n}_x.jpg": PHOTO, f"b/{n}_y.png": MASK}), _PAIRS),
    "Masks, by pattern": (
        each(lambda n: {f"{n}/images/a.jpg": PHOTO, f"{n}/masks/b.png": MASK}),
        _PATTERNS,
    ),
    "COCO": (coco, _PAIRS),
    "YOLO": (each(lambda n: {f"images/{n}.jpg": PHOTO, f"labels/{n}.txt": _YOLO}), _PAIRS),
}


def measure(files: _Files, options: list[str], count: int) -> tuple[float, float]:
    """Seconds, and the peak in MB."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        for path, data in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(data)
        start, line = time.perf_counter(), [MIDRIB, "import", "--dry-run", "--json", folder]
        with subprocess.Popen([*line, *options], stdout=output) as process:
            peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
        seconds = time.perf_counter() - start
        output.seek(0)
        assert len(json.load(output)["items"]) == count
    return seconds, peak


def main() -> None:
    print(f"{'':26}{'Seconds':>14} ratio{'Peak MB':>14} ratio")
    for name, (files, options) in LAYOUTS.items():
        few, many = (measure(files(count), options, count) for count in COUNTS)
        row = "".join(f"{a:7.1f}{b:7.1f}{b / a:6.2f}" for a, b in zip(few, many, strict=True))
        print(f"{name:26}{row}", flush=True)


if __name__ == "__main__":
    typer.run(main)
