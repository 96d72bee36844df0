"""Pictures that state the size of their pixels."""

import io

import numpy as np
import tifffile

# A bar of 121 x 9 pixels, whose skeleton is 120 long.
BAR = np.zeros((80, 160), bool)
BAR[30:39, 20:141] = True


def tiff(pixels, **options):
    pixels = pixels * np.uint8(255) if pixels.dtype == bool else pixels
    tifffile.imwrite(file := io.BytesIO(), pixels, **options)
    return file.getvalue()


def imagej(pixels, width, height=None, unit="um", metadata=None, **options):
    resolution = 1 / width, 1 / (height or width)
    metadata = {"unit": unit, **(metadata or {})}
    return tiff(pixels, imagej=True, resolution=resolution, metadata=metadata, **options)


def ome(pixels, axes="YX", **sizes):
    """`sizes` are such as `X=0.5` and `XUnit="nm"`."""
    sizes = {f"PhysicalSize{name}": value for name, value in sizes.items()}
    return tiff(pixels, ome=True, photometric="minisblack", metadata={"axes": axes, **sizes})
