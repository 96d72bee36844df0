"""Each ladder's part in making a target, which is the geometry of the server's axis job."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.support.shapes import read_folder
from midrib.formats.items.target_shape import TargetShape
from midrib.server.core.items.geometry.build_targets import make_target
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.skeleton.pruning.methods import METHODS
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.warmup import compile_kernels


@contextmanager
def timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    seconds[name] += time.process_time() - start


def main(folders: list[Path], every: int = 1) -> None:
    compile_kernels()
    with TemporaryDirectory() as data, closing(Site(Settings(data_dir=Path(data)))) as site:
        for folder in folders:
            shapes = read_folder(folder)[::every]
            seconds: dict[str, float] = defaultdict(float)
            for shape in shapes:
                shaped = TargetShape("", clean_shape(shape, "keep"), None, None)
                with timed(seconds, "target"):
                    make_target(site.storage, "shape", shaped)
                with timed(seconds, "axis"):
                    analysis = analyse(shape)
                    _ = analysis.tree
                for name, method in METHODS.items():
                    with timed(seconds, name):
                        method.ladder(analysis)
            print(
                folder.name, *(f"{n} {1000 * s / len(shapes):.1f} ms" for n, s in seconds.items())
            )


if __name__ == "__main__":
    typer.run(main)
