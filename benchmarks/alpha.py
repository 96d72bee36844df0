"""What a release's card says of voters that are made by code, on real shapes."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from midrib.formats.stored.axis import StoredAxis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.axis.tree import AxisTree
from tests.support.geometry.simulation import answer_by_length
from tests.support.people import rung
from tests.support.servers import serving

_rng = random.Random(0)


def pool_of(target: Any) -> list[int]:
    return list(target["axis"]["ladders"]["autoske"]["pool"])


def by_length(target: Any) -> Any:
    tree = AxisTree(from_stored(StoredAxis.model_validate(target["axis"])))
    return answer_by_length(tree, pool_of(target), 0.1, _rng)


_VOTERS: dict[str, Callable[[Any], Any]] = {
    "Prunes any one tip": lambda target: _rng.sample(
        target["suggested"], len(target["suggested"]) - 1
    ),
    "Moves the slider by up to 2": lambda target: rung(
        target, len(target["suggested"]) + _rng.randint(-2, 2)
    ),
    "Keeps the first 3 to 8 tips": lambda target: rung(target, _rng.randint(3, 8)),
    "Takes any rung": lambda target: rung(target, _rng.randint(2, len(pool_of(target)))),
    "Judges each branch by its length": by_length,
}


def main(shapes: Path) -> None:
    files = {path.name: path.read_bytes() for path in sorted(shapes.glob("*.png"))}
    with tempfile.TemporaryDirectory() as folder, serving(folder, data_dir=folder) as server:
        for name, choose in _VOTERS.items():
            manager = server.admin().with_dataset(files, learns=False)
            for voter in map(manager.invite, "abc"):
                while task := voter.next_task():
                    # A choice that leaves a part too few tips is refused, and so is made again.
                    voter.submit(task, choose(task["targets"][0]))
            card = manager.release("1")[0]["card"]
            figures = ("agreement", "alpha", "alpha_interval", "human_f1", "unchanged_share")
            print(f"{name:34}", *(f"{figure} {card[figure]}" for figure in figures), flush=True)


if __name__ == "__main__":
    typer.run(main)
