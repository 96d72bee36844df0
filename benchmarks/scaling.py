"""Time and memory on large shapes, each in a process of its own. Linux only."""

import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial import KDTree
from skimage.data import horse

import midrib
from benchmarks.support.shapes import root
from midrib.processes import SPAWN
from midrib.skeleton.arrays import Mask
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.warmup import compile_kernels


def megabytes(field: str) -> float:
    status = re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(status[0]) / 1024


def cost(shape: Mask) -> tuple[float, float, float, str]:
    """The best of five times, the peak memory, how much of it was added, and any refusal."""
    compile_kernels()
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before, times, refusal = megabytes("VmRSS"), [], ""
    for _ in range(5):
        start = time.perf_counter()
        try:
            assert midrib.skeletonize(shape).mask.any()
        except midrib.InputError as error:
            refusal = str(error)
        times.append(time.perf_counter() - start)
    return min(times), megabytes("VmHWM"), megabytes("VmHWM") - before, refusal


def report(name: str, shape: Mask) -> tuple[float, float]:
    with ProcessPoolExecutor(1, SPAWN) as pool:
        seconds, peak, added, refusal = pool.submit(cost, shape).result()
    size = f"{shape.size / 1e6:5.1f} megapixels"
    print(
        f"{name:8} {size} {seconds:6.2f} s  peak {peak:5.0f} MB  added {added:5.0f} MB  {refusal}"
    )
    return seconds, added


def smooth_horse(pixels: float) -> Mask:
    blurred = cv2.GaussianBlur((~horse()).astype(np.float32), (0, 0), 1)
    scale = np.sqrt(pixels / blurred.size)
    return np.asarray(cv2.resize(blurred, None, fx=scale, fy=scale)) > 0.5


def main() -> None:
    families: dict[str, Callable[[float], Mask]] = {
        "horse": smooth_horse,
        "square": lambda pixels: np.ones((round(pixels**0.5),) * 2, np.bool_),
        "root": lambda pixels: root(round(pixels**0.5), round(pixels / 8000))[0],
    }
    for name, make in families.items():
        small, large = (report(name, make(pixels)) for pixels in (1.6e6, 16e6))
        print(
            "  ten times the pixels: {:.1f} x the time, {:.1f} x the memory".format(
                *np.divide(large, small)
            )
        )

    shape, drawn = root()
    analysis = analyse(shape)
    ends = analysis.axis.nodes[list(analysis.autoske.pool[:2000]), :2]
    found = np.mean(KDTree(ends).query(drawn)[0] <= 3)
    print(f"The root's 2,000-tip rung ends within 3 px of {found:.1%} of its {len(drawn)} tips.")

    for side in (1000, 8000):
        report("noise", np.random.default_rng(0).integers(2, size=(side, side), dtype=np.bool_))
    report("too big", np.ones((8001, 8000), np.bool_))


if __name__ == "__main__":
    main()
