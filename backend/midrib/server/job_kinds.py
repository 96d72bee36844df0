"""Every kind of job, by name. A feature declares its kinds in its `jobs.py`."""

from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules

from midrib.server import features
from midrib.server.core.items import (  # noqa: F401
    dataset_refresh,
    deletion,
    gold,
    model_jobs,
    outlines,
    suggestions,
)
from midrib.server.core.members import erasure  # noqa: F401
from midrib.server.jobs.kinds import DECLARED_KINDS

for _feature in iter_modules(features.__path__, f"{features.__name__}."):
    if find_spec(f"{_feature.name}.jobs"):
        import_module(f"{_feature.name}.jobs")

JOB_KINDS = DECLARED_KINDS
