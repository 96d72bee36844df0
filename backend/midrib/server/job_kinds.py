"""Every kind of job. Each is declared beside the actions that add it."""

from typing import Any

from midrib.server.core.items.deletion import SWEEP
from midrib.server.core.items.lifecycle import AXIS, INTEGRATION, SETTLING
from midrib.server.core.items.outlines import ACCEPTANCE, PROPOSALS
from midrib.server.core.items.suggestions import FIT
from midrib.server.core.members.qualifying import SCORING
from midrib.server.features.accounts.erasure import ERASURE
from midrib.server.features.curation.actions import CURATION, DUPLICATES
from midrib.server.features.datasets.bin import PURGE
from midrib.server.features.exports.actions import EXPORT
from midrib.server.features.imports.actions import IMPORT, PREVIEW
from midrib.server.features.releases.actions import OUTLOOK, RELEASE, RELEASE_CHECK
from midrib.server.features.releases.results.evaluations import BASELINE, EVALUATION
from midrib.server.features.storage.usage import STORAGE
from midrib.server.jobs.kinds import JobKind

_KINDS: tuple[JobKind[Any], ...] = (
    PREVIEW,
    IMPORT,
    PROPOSALS,
    ACCEPTANCE,
    AXIS,
    INTEGRATION,
    SETTLING,
    SCORING,
    FIT,
    EXPORT,
    RELEASE,
    RELEASE_CHECK,
    EVALUATION,
    BASELINE,
    OUTLOOK.job,
    CURATION,
    DUPLICATES.job,
    ERASURE,
    PURGE,
    SWEEP,
    STORAGE.job,
)
JOB_KINDS = {kind.name: kind for kind in _KINDS}
