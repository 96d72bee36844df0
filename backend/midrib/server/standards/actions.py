from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, exists, func, select
from sqlalchemy.orm import Session

from midrib.formats.standard import Profile, Standard
from midrib.server.datasets.tables import Dataset
from midrib.server.decisions.tables import Decision
from midrib.server.items.tables import Item, Target
from midrib.server.jobs.tables import Job, add_job
from midrib.server.standards.schemas import Fit, Learning

DECISIONS_NEEDED = 30
# A fit is made again after this many decisions, or a quarter of those that it used.
_FEWEST_NEW = 10

_INGREDIENTS = (
    select(Target.profile, Dataset.fit, Dataset.given_standard)
    .join_from(Target, Item)
    .join(Dataset)
    .where(Target.id == bindparam("id"))
)


def fix_openings(db: Session, dataset: Dataset, targets: Sequence[Target]) -> None:
    """As an item is leased. Only its first lease sets them."""
    for target in (target for target in targets if target.opening is None):
        stored, fit, given = db.execute(_INGREDIENTS, {"id": target.id}).one()
        profile, learned = Profile.model_validate(stored), _learned(dataset, fit)
        target.opening = learned.choose(profile) if learned else default_of(profile, dataset, given)


def default_of(profile: Profile, dataset: Dataset, given: dict[str, Any] | None) -> list[int]:
    """AutoSke's best rung, made richer so that a person mostly has only to take away."""
    if given:
        return Standard.model_validate(given).choose(profile)
    opens_whole = dataset.source == "skeleton"
    return profile.rung(len(profile.tips) if opens_whole else profile.best + dataset.extra_tips)


def view_learning(dataset: Dataset) -> Learning:
    given, is_learned = dataset.given_standard, _learned(dataset, dataset.fit)
    return Learning(
        decisions_needed=DECISIONS_NEEDED,
        fit=Fit.model_validate(dataset.fit) if dataset.fit else None,
        given=Standard.model_validate(given) if given else None,
        in_use="learned" if is_learned else "given" if given else "default",
    )


def learn_anew(db: Session, dataset: Dataset) -> None:
    """After a change to the default, which a fit has to beat."""
    dataset.fit = None
    if dataset.learns:
        add_job(db, "learning", dataset.id)


def is_fit_due(db: Session, dataset_id: int) -> bool:
    learns, fit = db.execute(select(Dataset.learns, Dataset.fit).filter_by(id=dataset_id)).one()
    waiting = exists().where(Job.kind == "learning", Job.subject_id == dataset_id)
    if not learns or db.scalar(select(waiting.where(Job.state == "queued"))):
        return False
    used, last_id = (fit["decisions"], fit["last_decision_id"]) if fit else (0, 0)
    wanted = DECISIONS_NEEDED - used if used < DECISIONS_NEEDED else max(_FEWEST_NEW, used // 4)
    new = select(Decision.id).join(Target).join(Item).where(Decision.id > last_id)
    new = new.where(Item.dataset_id == dataset_id).limit(wanted)
    return db.scalar(select(func.count()).select_from(new.subquery())) == wanted


def _learned(dataset: Dataset, fit: dict[str, Any] | None) -> Standard | None:
    is_used = dataset.learns and fit and fit["beats_default"]
    return Standard.model_validate(fit["standard"]) if fit and is_used else None
