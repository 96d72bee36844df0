"""The jobs that delete a dataset for good, and that bring its items in line with a setting."""

from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject
from midrib.server.store.tables import Dataset

# Nobody can reach the dataset to ask again, so it does not give up soon.
PURGE = JobKind(
    "purge",
    Subject,
    handler="midrib.server.features.datasets.purge_job:purge_dataset",
    queue="export",
    time_limit=LONGEST,
    attempts=100,
)

# If it fails, the dataset has fewer attention checks.
LIMBS = JobKind(
    "limbs",
    Subject,
    handler="midrib.server.features.datasets.limbs_job:find_limbs",
    about=Dataset,
    rank=Rank.BACKLOG,
    time_limit=LONGEST,
)

# A migration adds it, once for each dataset of networks that an earlier version has left.
DRAWN_WIDTHS = JobKind(
    "drawn_widths",
    Subject,
    handler="midrib.server.features.datasets.drawn_widths_job:find_drawn_widths",
    about=Dataset,
    time_limit=LONGEST,
)

# If it fails, some items keep the suggestion that they have.
RESUGGEST = JobKind(
    "resuggest",
    Subject,
    handler="midrib.server.features.datasets.resuggest_job:prepare_unworked_items",
    about=Dataset,
    rank=Rank.URGENT,
    time_limit=LONGEST,
)
