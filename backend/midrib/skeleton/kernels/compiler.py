"""Compiles kernels with numba and keeps the machine code between runs."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import InTreeCacheLocator
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_CACHE = Path(numba.config.CACHE_DIR or user_cache_path("midrib"))  # type: ignore[attr-defined]


def kernel(function: Function) -> Function:
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """Compiles a kernel that allocates nothing.

    It skips reference counts, which can halve its time.
    """
    return _compile(function, _nrt=False)


def inline(function: Function) -> Function:
    """Compiles a small step of an inner loop into its callers, to save the cost of the call."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def _compile(function: Function, **options: Any) -> Function:
    config: Any = numba.config
    options |= {"nogil": True, "error_model": "numpy"}
    usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}._Locator"
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder is writable, so every process compiles for itself
        return cast(Function, numba.njit(**options)(function))
    finally:
        config.CACHE_LOCATOR_CLASSES = usual


class _Locator(InTreeCacheLocator):
    """Finds the cache by the sources' content, so that a copy installed elsewhere reuses it."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)  # type: ignore[no-untyped-call]
        self._folder = _cache_for(Path(file).parent)

    def get_cache_path(self) -> str:
        return str(self._folder)


@cache
def _cache_for(package: Path) -> Path:
    """Returns a cache folder that depends on every source file of the package.

    On its own, numba notices a change in a kernel's file, but not in the kernels that it calls.
    """
    sources = b"".join(path.read_bytes() for path in sorted(package.glob("*.py")))
    digest = hashlib.sha256(sources).hexdigest()[:16]
    # Two versions of numba in one folder would each discard what the other has compiled.
    return _CACHE / f"kernels-{digest}-numba-{numba.__version__}"
