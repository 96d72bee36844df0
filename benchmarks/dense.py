"""Time and memory of `midrib evaluate` on a dense network, a process each. Linux only."""

import json
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from typer.testing import CliRunner

from benchmarks.scaling import megabytes
from benchmarks.support.shapes import dense_network
from midrib.cli.main import app
from midrib.evaluation.kernels.thinning import thin
from midrib.processes import SPAWN
from midrib.skeleton.arrays import Mask


def evaluate(predictions: Path, truth: Path) -> float:
    result = CliRunner().invoke(app, ["evaluate", str(predictions), str(truth), "--json"])
    assert result.exit_code == 0, result.output
    return float(json.loads(result.stdout)["f1"])


def cost(predictions: Path, truth: Path, small: Path) -> tuple[float, float, float, float]:
    """F1, CPU seconds, the peak memory, and how much of it was added."""
    evaluate(small, small)  # loads the modules and the kernels
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, start = megabytes("VmRSS"), time.process_time()
    f1 = evaluate(predictions, truth)
    return f1, time.process_time() - start, megabytes("VmHWM"), megabytes("VmHWM") - before


def partly_wrong(truth: Mask) -> Mask:
    """Displaced by half the tolerance, with other strokes in its top quarter."""
    size = len(truth)
    wrong = np.roll(truth, size // 200, (0, 1))
    wrong[: size // 4] = truth.T[: size // 4]
    return wrong


def save(folder: Path, picture: Mask) -> Path:
    folder.mkdir(exist_ok=True)
    Image.fromarray(picture).save(folder / "network.png")
    return folder


def main() -> None:
    with TemporaryDirectory() as name:
        small = save(Path(name, "small"), thin(dense_network(300)))
        for size in (1250, 2500, 5000):
            skeleton = thin(dense_network(size))
            truth = save(Path(name, "truth"), skeleton)
            print(f"{size:,} px a side, {np.count_nonzero(skeleton):,} skeleton pixels")
            wrong = save(Path(name, "wrong"), partly_wrong(skeleton))
            for case, predictions in {"itself": truth, "partly wrong": wrong}.items():
                with ProcessPoolExecutor(1, SPAWN) as pool:
                    f1, seconds, peak, added = pool.submit(cost, predictions, truth, small).result()
                memory = f"peak {peak:4.0f} MB  added {added:4.0f} MB"
                print(f"  {case:12}  F1 {f1:.4f} {seconds:6.2f} s  {memory}")


if __name__ == "__main__":
    main()
