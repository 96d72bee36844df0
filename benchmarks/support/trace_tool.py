"""The pages' own Trace tool, run under Node and worked from Python."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from midrib.formats.files.rle import Rle
from midrib.ridges.ridge_map import RidgeMap
from midrib.skeleton.arrays import Floats, Mask

_FRONTEND = Path(__file__).parents[2] / "frontend"
_SCRIPT = "src/editor/tracing/script/remoteTracer.ts"
ZOOM = 2  # screen pixels to one of the picture's
_REACH = 12 / ZOOM  # that of a mouse in the editor


class TraceTool:
    """Points are (x, y). `clicks` counts every press of a button or a key but Shift."""

    def __init__(self, process: subprocess.Popen[str], folder: Path) -> None:
        self._process, self._planes = process, folder / "planes"
        self.clicks = 0

    def open(self, ridges: RidgeMap, mask: Mask) -> None:
        np.stack([ridges.strength, ridges.radius, ridges.proposal]).tofile(self._planes)
        self._call(
            "open", str(self._planes), ridges.typical_radius, Rle.of(mask).model_dump(), _REACH
        )
        self.clicks = 0

    def aim(self, point: Floats, *, straight: bool = False) -> Floats:
        """Returns the live path."""
        return np.array(self._call("aim", *point, straight), np.float64).reshape(-1, 2)

    def click(self, point: Floats, *, straight: bool = False) -> bool:
        """Returns whether the strand goes on from there."""
        self.clicks += 1
        return bool(self._call("click", *point, straight))

    def end(self) -> None:
        self.clicks += 1
        self._call("end")

    def strand_at(self, point: Floats) -> Mask | None:
        """What a click would delete."""
        strand = self._call("strand", *point)
        return Rle(**strand).decode() if strand else None

    def delete(self, point: Floats) -> None:
        self.clicks += 1
        self._call("delete", *point)

    def mask(self) -> Mask:
        return Rle(**self._call("mask")).decode()

    def _call(self, *call: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps(call), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


@contextmanager
def trace_tool() -> Iterator[TraceTool]:
    with tempfile.TemporaryDirectory() as name:
        build = ["npx", "vite", "build", "--ssr", _SCRIPT, "--outDir", name, "--logLevel", "error"]
        subprocess.run(build, cwd=_FRONTEND, check=True)
        script = Path(name, "remoteTracer.js").rename(Path(name, "remoteTracer.mjs"))
        pipe = subprocess.PIPE
        with subprocess.Popen(["node", script], stdin=pipe, stdout=pipe, text=True) as process:
            yield TraceTool(process, Path(name))
