"""A study's results, in the form of Table 2 and figure 7 of the SkeView paper."""

from collections import Counter, defaultdict
from statistics import median_low

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from midrib.server.features.studies.actions import context_of, current_targets, require_study
from midrib.server.features.studies.schemas import GroupTotal, ParticipantTotal, StudyReport
from midrib.server.store.tables import Dataset, Member, Pick, Sitting, Target, User


def report_on(db: Session, dataset: Dataset) -> StudyReport:
    """Leaves out excluded people, and picks for a shape that has since been changed."""
    targets = current_targets(require_study(dataset)).with_only_columns(Target.id)
    picks = select(Sitting.round, Sitting.group).join_from(Sitting, Pick).join(Member)
    picks = picks.where(Member.dataset_id == dataset.id, ~Member.is_excluded)
    picks = picks.where(Pick.target_id.in_(targets)).group_by(Sitting.round, Sitting.group)
    return StudyReport(
        round=dataset.study_round,
        contexts=[context_of(dataset, group + 1) for group in range(dataset.study_groups)],
        targets=db.scalar(targets.with_only_columns(func.count(Target.id))) or 0,
        groups=_group_totals(db, picks),
        participants=_participant_totals(db, picks),
    )


def _group_totals(db: Session, picks: Select[int, int]) -> list[GroupTotal]:
    choice = Pick.target_id, Pick.endpoints
    tallies = defaultdict[tuple[int, int], dict[int, Counter[int]]](lambda: defaultdict(Counter))
    for round_, group, target, endpoints, count in db.execute(
        picks.add_columns(*choice, func.count()).group_by(*choice)
    ):
        tallies[round_, group][target][endpoints] = count
    facts = Sitting.context, func.min(Pick.created_at), func.count(Sitting.id.distinct())
    found = picks.add_columns(*facts).group_by(Sitting.context)
    return [
        GroupTotal(
            round=round_,
            group=group,
            context=context,
            date=date,
            participants=people,
            targets=len(tallies[round_, group]),
            endpoints=sum(map(_most_picked, tallies[round_, group].values())),
        )
        for round_, group, context, date, people in sorted(db.execute(found))
    ]


def _most_picked(tally: Counter[int]) -> int:
    """Of several that are level, the middle one; of two middles, the simpler."""
    most = max(tally.values())
    return median_low(endpoints for endpoints, count in tally.items() if count == most)


def _participant_totals(db: Session, picks: Select[int, int]) -> list[ParticipantTotal]:
    who = Member.id, User.username, Sitting.context
    found = picks.join_from(Member, User).add_columns(*who, func.count(), func.sum(Pick.endpoints))
    numbers = defaultdict[int, dict[int, int]](dict)  # by group and member
    return [
        ParticipantTotal(
            round=round_,
            group=group,
            context=context,
            participant=numbers[group].setdefault(member, len(numbers[group]) + 1),
            username=username,
            targets=count,
            endpoints=total,
        )
        for round_, group, member, username, context, count, total in sorted(
            db.execute(found.group_by(*who))
        )
    ]
