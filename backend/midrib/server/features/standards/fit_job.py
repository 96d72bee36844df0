"""The fit job learns a standard from a dataset's latest decisions."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from sqlalchemy import Row, func, select
from sqlalchemy.orm import undefer

from midrib.fitting import FitExample, learn_standard
from midrib.formats.stored.standard import TargetProfile
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_settings import StoredFit
from midrib.server.core.items.suggestions import DECISIONS_NEEDED, default_suggestion
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Dataset, Decision, Item, Target

_MOST_DECISIONS = 400  # more would cost time, and change little
_MOST_TESTS = 200


def fit_standard(job: JobRun[Subject]) -> None:
    site, dataset_id = job.site, job.payload.id
    current_decisions = (
        select(func.max(Decision.id))
        .join_from(Decision, Target)
        .join(Item)
        .where(Item.dataset_id == dataset_id, Item.revision == Target.revision)
        .where(Item.state == "final", ~Item.is_unchecked)
        .group_by(Decision.target_id)
    )
    latest = (
        select(Decision.id, Decision.tips, Target.item_id, Target.axis, Target.profile)
        .join_from(Decision, Target)
        .where(Decision.id.in_(current_decisions.correlate(None)), ~Decision.is_unusable)
        .order_by(Decision.id.desc())
    )
    # People tend to accept what they are shown, so a standard would pass any test on the decisions
    # that began as its own suggestions.
    unswayed = latest.where(Target.suggested_by.is_distinct_from("learned"))
    with site.read() as db:
        as_read = db.get_one(Dataset, dataset_id, options=[undefer(Dataset.given_standard)])
        rows = db.execute(latest.limit(_MOST_DECISIONS)).all()
        test_rows = db.execute(unswayed.limit(_MOST_TESTS)).all()
    if not (as_read.learns and rows):
        return
    # A repeated shape is held out as a whole, or a test could repeat what was taught.
    groups = {row.axis: row.item_id for row in (*reversed(test_rows), *reversed(rows))}
    examples, tests = (_examples(as_read, found, groups) for found in (rows, test_rows))
    result = (
        learn_standard(examples, tests) if tests and len(examples) >= DECISIONS_NEEDED else None
    )
    fit = StoredFit(
        decisions=len(examples),
        last_decision_id=rows[0].id,
        standard=result.standard if result else None,
        default_edits=result.default_edits if result else None,
        edits=result.edits if result else None,
        beats_default=bool(result and result.beats_default),
        endpoints=fmean(len(example.decided) for example in examples),
        default_endpoints=fmean(len(example.default) for example in examples),
    )
    with site.write() as db:
        dataset = lock_dataset(db, dataset_id)
        # If the default has changed meanwhile, that change has queued another fit.
        if (dataset.extra_tips, dataset.given_standard) == (
            as_read.extra_tips,
            as_read.given_standard,
        ):
            dataset.fit = fit.model_dump()


def _examples(
    dataset: Dataset, rows: Sequence[Row[*tuple[Any, ...]]], groups: Mapping[str, int]
) -> list[FitExample]:
    """`rows` has the latest decision first. A repeated shape counts once, with its latest."""
    examples = []
    for row in {row.axis: row for row in reversed(rows)}.values():
        profile = TargetProfile.model_validate(row.profile)
        default = default_suggestion(
            profile, dataset.source, dataset.extra_tips, dataset.given_standard
        )
        examples.append(FitExample(groups[row.axis], profile, row.tips, default))
    return examples
