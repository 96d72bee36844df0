"""Shapes for tests, and files that hold them."""

import io
import textwrap
import zipfile

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage


def drawn(text):
    return np.array([[c == "#" for c in line] for line in textwrap.dedent(text).split()])


def star(arms=6, size=161):
    """Arms of falling length, clockwise from the top, so that no two weigh the same."""
    steps = np.arange(2 * arms)
    radii = np.where(steps % 2, 0.13, 0.47 - 0.2 * steps / (2 * arms)) * size
    angles = steps * np.pi / arms
    corners = size // 2 + np.column_stack([np.sin(angles), -np.cos(angles)]) * radii[:, None]
    grid = np.zeros((size, size), np.uint8)
    return cv2.fillPoly(grid, [corners.round().astype(np.int32)], 1).astype(bool)


def rough(shape):
    """With a bump of 3 x 3 pixels on every 45th pixel of the left-facing boundary."""
    bumpy = shape.copy()
    for row, column in np.argwhere(shape[:, 1:] & ~shape[:, :-1])[30::45]:
        bumpy[row - 1 : row + 2, column - 1 : column + 2] = True
    return bumpy


def strokes(*lines, size=(121, 121), width=9):
    """Thick lines, each given as x0, y0, x1, y1."""
    grid = np.zeros(size, np.uint8)
    for x0, y0, x1, y1 in lines:
        cv2.line(grid, (x0, y0), (x1, y1), 1, width)
    return grid.astype(bool)


def disc(radius, hole=0):
    squares = np.sum((np.indices((2 * radius + 5,) * 2) - radius - 2) ** 2, axis=0)
    return (squares <= radius**2) & (squares >= hole**2)


def fishbone():
    """A spine with a fork at each end. The left fork is the smaller."""
    left, right = [(30, 60, 14, 46), (30, 60, 14, 74)], [(80, 60, 110, 25), (80, 60, 110, 95)]
    return strokes((30, 60, 80, 60), *left, *right)


def key():
    """A ring, and a shaft with one tooth."""
    shape = strokes((40, 22, 110, 22), (90, 22, 90, 45), size=(55, 121), width=7)
    shape[:45, :45] |= disc(20, hole=11)
    return shape


def blobs(seed, size=64, smoothness=2.5, share=0.5):
    """Several components, with holes, hair-thin parts and contact with the edge."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((size, size)), smoothness)
    return noise > np.quantile(noise, 1 - share)


def saved(picture, kind="PNG", **options):
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def written(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


def png(mask):
    return saved(Image.fromarray(mask.astype(np.uint8) * 255))


def stars(count):
    return {f"star{index}.png": png(star(5 + index % 4, 121 + index)) for index in range(count)}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def photograph(size=(60, 80), seed=0):
    """Smooth colours, `size` being height and width."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((*size, 3)), (3, 3, 0))
    return Image.fromarray(np.uint8(255 * (noise - noise.min()) / np.ptp(noise)))


def files_in(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def burr(seed, size=101):
    """A body with eight to twelve spines of very different lengths."""
    rng = np.random.default_rng(seed)
    spines = rng.integers(8, 13)
    angles = (np.arange(spines) + rng.uniform(-0.2, 0.2, spines)) * 2 * np.pi / spines
    reaches = rng.uniform(0.16, 0.48, (spines, 1)) * size
    ends = (size // 2 + reaches * np.column_stack([np.sin(angles), np.cos(angles)])).astype(int)
    grid = cv2.circle(np.zeros((size, size), np.uint8), (size // 2,) * 2, size // 9, 1, -1)
    for end in ends.tolist():
        cv2.line(grid, (size // 2,) * 2, end, 1, int(rng.integers(2, 6)))
    return grid.astype(bool)


PIERCED = star(6, 81)
PIERCED[39:42, 39:42] = False
HOLE = {"target": 0, "kind": "hole", "point": [40, 40]}  # the repair that fills it
