"""Skeleton (medial axis) ground truth, made by groups.

The names in `__all__` are the public interface; every module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from midrib.client import Client
    from midrib.errors import InputError, ServerError
    from midrib.skeleton.automatic import skeletonize
    from midrib.skeleton.pruned_skeleton import Branch, Skeleton
    from midrib.torch_dataset import SkeletonDataset

__all__ = [
    "Branch",
    "Client",
    "InputError",
    "ServerError",
    "Skeleton",
    "SkeletonDataset",
    "skeletonize",
]

# Each name is imported on first use, so that the web process never loads the compiled kernels.
_MODULES = {
    "Branch": "midrib.skeleton.pruned_skeleton",
    "Client": "midrib.client",
    "InputError": "midrib.errors",
    "ServerError": "midrib.errors",
    "SkeletonDataset": "midrib.torch_dataset",
    "Skeleton": "midrib.skeleton.pruned_skeleton",
    "skeletonize": "midrib.skeleton.automatic",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'midrib' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
