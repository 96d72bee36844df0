"""The segmentation models, which need the extra `models`. This module itself loads none."""

from importlib.util import find_spec

HOW_TO_INSTALL = "Install them with `pip install '.[models]'` in Midrib's folder."


def are_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "torchvision", "transformers"))
