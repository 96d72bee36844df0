"""Every kind of job. Each is declared beside the actions that add it."""

from typing import Any

from midrib.server.features.accounts.erasure import ERASURE
from midrib.server.features.curation.actions import CURATION, DUPLICATES
from midrib.server.features.datasets.purging import PURGE
from midrib.server.features.intake.actions import IMPORT, PREVIEW
from midrib.server.features.publishing.evaluations import BASELINE, EVALUATION
from midrib.server.features.publishing.exports import EXPORT
from midrib.server.features.publishing.releases import OUTLOOK, RELEASE, RELEASE_CHECK
from midrib.server.features.storage.usage import STORAGE
from midrib.server.jobs.kinds import JobKind
from midrib.server.work.deleting import SWEEP
from midrib.server.work.life import AXIS, INTEGRATION, SETTLING
from midrib.server.work.openings import FIT
from midrib.server.work.outlines import ACCEPTANCE, PROPOSALS
from midrib.server.work.qualifying import SCORING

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
