"""Chooses a target's suggestion, which is the skeleton that the editor starts from.

A standard is a rule that chooses suggestions. A fit is a standard learned from the decisions.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import bindparam, case, exists, func, select, update
from sqlalchemy.orm import Session

from midrib.choices import Source
from midrib.formats.stored.standard import Standard, TargetProfile, read_standard
from midrib.server.core.dataset_settings import read_fit
from midrib.server.core.items.guidance import guide
from midrib.server.core.items.targets import TargetRow
from midrib.server.core.items.voting.decision_rules import SUGGESTED
from midrib.server.jobs.kinds import JobKind, Subject, subjects
from midrib.server.store.database import Keyword, NullableJson, execute_core
from midrib.server.store.prepared import Prepared, is_among
from midrib.server.store.tables import (
    Dataset,
    Decision,
    Guidance,
    Item,
    Job,
    SuggestedBy,
    Target,
    Task,
)
from midrib.skeleton.choice import Choice

DECISIONS_NEEDED = 30
# A fit is made again once the decisions have grown by a quarter, and by at least this many.
_FEWEST_NEW = 10
CONTROL_SHARE = 0.1
_GOLDEN_RATIO = (1 + 5**0.5) / 2

# If it fails, the dataset keeps the suggestions that it has.
FIT = JobKind(
    "fit", Subject, handler="midrib.server.features.standards.fit_job:fit_standard", about=Dataset
)

# The suggestion of such an item may change, because no draft, answer or review starts from it.
IS_UNWORKED = ~Item.is_reviewed & ~exists().where(
    Task.item_id == Item.id, Task.draft.is_not(None) | Task.submission_id.is_not(None)
)

_SUGGESTION_INPUTS = Prepared(
    select(Target.id, Target.profile, Target.item_id, Dataset.source, Dataset.extra_tips)
    .add_columns(Dataset.given_standard, Dataset.learns, Dataset.fit)
    .join_from(Target, Item)
    .join(Dataset)
    .where(is_among(Target.id, "ids"))
    .order_by(Target.id)  # or two transactions that store the same ones could deadlock
)
_STORE_IF_UNSET = Prepared(
    update(Target)
    .where(Target.id == bindparam("target_id"))
    .values(
        suggestion=func.coalesce(Target.suggestion, bindparam("tips", type_=NullableJson)),
        guidance=func.coalesce(Target.guidance, bindparam("shown", type_=NullableJson)),
        suggested_by=case(
            (Target.suggestion.is_(None), bindparam("by", type_=Keyword)), else_=Target.suggested_by
        ),
    )
    .returning(Target.suggestion, Target.guidance)
)
_IS_WAITING = exists().where(
    Job.kind == FIT.name, Job.subject_id == Dataset.id, Job.state == "queued"
)
_LAST_FIT = select(Dataset.learns, Dataset.fit, _IS_WAITING).where(Dataset.id == bindparam("id"))
_NEWER = (
    select(Decision.id)
    .join(Target)
    .join(Item)
    .where(Decision.id > bindparam("last_id"), Item.dataset_id == bindparam("id"))
    .where(Decision.rule != SUGGESTED)
    .offset(bindparam("passed"))
    .limit(1)
)


class GuidedSuggestion(NamedTuple):
    tips: list[int]
    guidance: Guidance


def guided_suggestion(db: Session, target: TargetRow, *, persist: bool) -> GuidedSuggestion:
    """With `persist` the suggestion is stored, so that all of the target's voters start alike."""
    target = with_suggestions(db, [target], persist=persist).get(target.id, target)
    tips = target.suggestion or []
    if target.network or target.guidance is None:
        return GuidedSuggestion(tips, {"ghosts": [], "needs_editor": True})
    return GuidedSuggestion(tips, target.guidance)


def with_suggestions(
    db: Session, targets: Iterable[TargetRow], *, persist: bool
) -> dict[int, TargetRow]:
    """Those targets of one dataset that lacked a suggestion or its guidance, with both, by id."""
    lacking = {target.id: target for target in targets if not _is_stored(target)}
    if not lacking or not (rows := _SUGGESTION_INPUTS.run(db, ids=[*lacking])):
        return {}
    fitted, chosen = _fitted(rows[0]), list[dict[str, Any]]()
    for inputs in rows:
        profile = TargetProfile.model_validate(inputs.profile)
        by, standard, tips = _choose(inputs, fitted, profile)
        tips = tips if (stored := lacking[inputs.id].suggestion) is None else stored
        shown = guide(profile, tips, standard)
        chosen.append({"target_id": inputs.id, "tips": tips, "shown": shown, "by": by})
    pairs = [(each["tips"], each["shown"]) for each in chosen]
    if persist:
        pairs = _STORE_IF_UNSET.run_each(db, chosen)
    return {
        row.id: lacking[row.id]._replace(suggestion=tips, guidance=guidance)
        for row, (tips, guidance) in zip(rows, pairs, strict=True)
    }


def suggested_in_place_of(db: Session, old: TargetRow, new: Target) -> Choice:
    """What a target that is not stored yet will suggest, once it has replaced `old`."""
    if (tips := new.suggestion) is None:
        inputs = _SUGGESTION_INPUTS.first(db, ids=[old.id])
        _, _, tips = _choose(inputs, _fitted(inputs), TargetProfile.model_validate(new.profile))
    return Choice.read({"tips": sorted(tips), **(new.network["markup"] if new.network else {})})


def _is_stored(target: TargetRow) -> bool:
    return target.suggestion is not None and bool(target.network or target.guidance)


def _fitted(inputs: Any) -> Standard | None:
    return fitted_standard(inputs.fit) if inputs.learns else None


def _choose(
    inputs: Any, fitted: Standard | None, profile: TargetProfile
) -> tuple[SuggestedBy, Standard | None, list[int]]:
    given = inputs.given_standard
    if fitted and not is_control(inputs.item_id):
        return "learned", fitted, fitted.choose(profile)
    tips = default_suggestion(profile, inputs.source, inputs.extra_tips, given)
    return "control" if fitted else "default", read_standard(given) if given else None, tips


def is_control(item_id: int) -> bool:
    """Whether the item keeps the default suggestion while a learned standard is in use.

    Multiples of the golden ratio spread evenly and have no period. So every run of items has its
    share, and a dataset with ten views of each object does not always give the same view.
    """
    return item_id * _GOLDEN_RATIO % 1 < CONTROL_SHARE


def suggested_tips(db: Session, target: TargetRow, *, persist: bool) -> list[int]:
    if target.suggestion is not None:
        return target.suggestion
    return guided_suggestion(db, target, persist=persist).tips


def suggested_choice(db: Session, target: TargetRow, *, persist: bool) -> Choice:
    """The suggested tips, together with a network's suggested markup."""
    return target.with_suggested_markup(sorted(suggested_tips(db, target, persist=persist)))


def default_suggestion(
    profile: TargetProfile, source: Source, extra_tips: int, given: dict[str, Any] | None = None
) -> list[int]:
    """The given standard's choice, or else AutoSke's best rung and any extra tips."""
    if given:
        return read_standard(given).choose(profile)
    return profile.rung(len(profile.tips) if source == "skeleton" else profile.best + extra_tips)


def fitted_standard(stored: dict[str, Any] | None) -> Standard | None:
    """The standard in the column `Dataset.fit`, if it is better than the default."""
    fit = read_fit(stored)
    return fit.standard if fit and fit.beats_default else None


def discard_fit(db: Session, dataset: Dataset) -> None:
    """Starts the fit again after a change to the default suggestion, which a fit has to beat."""
    dataset.fit = None
    if dataset.learns:
        FIT.add(db, subjects([dataset.id]))


def fit_if_due(db: Session, dataset_id: int) -> None:
    learns, stored, is_waiting = execute_core(db, _LAST_FIT, id=dataset_id).one()
    if is_waiting or not learns:
        return
    fit = read_fit(stored)
    used, last_id = (fit.decisions, fit.last_decision_id) if fit else (0, 0)
    wanted = DECISIONS_NEEDED - used if used < DECISIONS_NEEDED else max(_FEWEST_NEW, used // 4)
    if execute_core(db, _NEWER, id=dataset_id, last_id=last_id, passed=wanted - 1).first():
        FIT.add(db, subjects([dataset_id]))
