"""A study's results, in the form of Table 2 and figure 7 of the SkeView paper."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby, takewhile
from operator import attrgetter
from statistics import median_low

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.features.studies.actions import context_of, current_targets, require_study
from midrib.server.features.studies.schemas import (
    GroupTotal,
    ParticipantTotal,
    StudyReport,
    Turnout,
)
from midrib.server.store.tables import (
    Dataset,
    Item,
    Member,
    Pick,
    StudyContext,
    StudySession,
    Target,
    User,
)


@dataclass
class _Sheet:
    """A sitting, with the endpoints of its picks by target."""

    round: int
    group: int
    number: int
    member_id: int
    username: str
    context: StudyContext
    first_pick_at: datetime
    picks: dict[int, int] = field(default_factory=dict)


def report_on(db: Session, dataset: Dataset) -> StudyReport:
    """Leaves out excluded people, and items that are set aside."""
    shapes = current_targets(require_study(dataset)).with_only_columns(Target.id, Target.created_at)
    made_at = dict(db.execute(shapes.order_by(Target.created_at, Target.id)).all())
    sheets = _read_sheets(db, dataset)
    compared = _comparable(made_at, sheets)
    return StudyReport(
        round=dataset.study_round,
        contexts=[context_of(dataset, group + 1) for group in range(dataset.study_groups)],
        turnout=_turnout(db, dataset, sheets, made_at.keys()),
        targets=len(made_at),
        compared_targets=len(compared),
        groups=list(_group_totals(sheets, compared)),
        participants=list(_participant_totals(sheets, compared)),
    )


def _read_sheets(db: Session, dataset: Dataset) -> list[_Sheet]:
    """Those that have a pick that counts, by round, group and participant."""
    counted = Member.dataset_id == dataset.id, ~Member.is_excluded
    picks = select().select_from(Pick).join(StudySession).join(Member).where(*counted)
    place = StudySession.round, StudySession.group, StudySession.number
    who = StudySession.id, *place, Member.id, User.username, StudySession.context
    sittings = picks.join(User).add_columns(*who, func.min(Pick.created_at)).group_by(*who)
    sheets = {sitting: _Sheet(*facts) for sitting, *facts in db.execute(sittings)}
    found = picks.join(Target).join(Item).where(Pick.sitting_id.in_(sheets), ~Item.is_set_aside)
    found = found.add_columns(Pick.sitting_id, Pick.target_id, Pick.endpoints, StudySession.round)
    found = found.add_columns(Target.item_id, Target.revision, Item.revision.label("current"))
    rows = db.execute(found).all()

    # An item that is changed needs new picks in this round. A closed round keeps those it had.
    picked = defaultdict[tuple[int, int], Counter[int]](Counter)  # by round and item, its revisions
    for row in rows:
        picked[row.round, row.item_id][row.revision] += 1
    for row in rows:
        revisions = picked[row.round, row.item_id]
        is_current = row.round == dataset.study_round or row.current in revisions
        shown = row.current if is_current else max(sorted(revisions), key=revisions.__getitem__)
        if row.revision == shown:
            sheets[row.sitting_id].picks[row.target_id] = row.endpoints
    order = attrgetter("round", "group", "number")
    return sorted((sheet for sheet in sheets.values() if sheet.picks), key=order)


def _comparable(made_at: Mapping[int, datetime], sheets: Sequence[_Sheet]) -> list[int]:
    """The targets to compare totals over, since sums over different shapes say nothing.

    They are all that the study began with, and as many later ones as lets the most picks be used.
    """
    if not (sheets and made_at):
        return list(made_at)
    start = min(sheet.first_pick_at for sheet in sheets)
    at_start = sum(time <= start for time in made_at.values())
    reaches = [len(list(takewhile(sheet.picks.__contains__, made_at))) for sheet in sheets]
    sizes = {at_start or len(made_at), *(reach for reach in reaches if reach > at_start)}
    best = max(sizes, key=lambda size: (size * sum(reach >= size for reach in reaches), size))
    return list(made_at)[:best]


def _total_over(targets: Collection[int], picks: Mapping[int, int]) -> int | None:
    is_whole = targets and all(target in picks for target in targets)
    return sum(picks[target] for target in targets) if is_whole else None


def _group_totals(sheets: Sequence[_Sheet], compared: Collection[int]) -> Iterator[GroupTotal]:
    for (round_, group), found in groupby(sheets, attrgetter("round", "group")):
        own, tallies = list(found), defaultdict[int, Counter[int]](Counter)
        for sheet in own:
            for target, endpoints in sheet.picks.items():
                tallies[target][endpoints] += 1
        picks = {target: _most_picked(tally) for target, tally in tallies.items()}
        yield GroupTotal(
            round=round_,
            group=group,
            context=own[0].context,
            date=min(sheet.first_pick_at for sheet in own),
            participants=len(own),
            targets=len(picks),
            endpoints=sum(picks.values()),
            compared_endpoints=_total_over(compared, picks),
        )


def _most_picked(tally: Counter[int]) -> int:
    """Of several that are level, the middle one; of two middles, the simpler."""
    most = max(tally.values())
    return median_low(endpoints for endpoints, count in tally.items() if count == most)


def _participant_totals(
    sheets: Sequence[_Sheet], compared: Collection[int]
) -> Iterator[ParticipantTotal]:
    for sheet in sheets:
        yield ParticipantTotal(
            round=sheet.round,
            group=sheet.group,
            context=sheet.context,
            participant=sheet.number,
            username=sheet.username,
            targets=len(sheet.picks),
            endpoints=sum(sheet.picks.values()),
            compared_endpoints=_total_over(compared, sheet.picks),
        )


def _turnout(
    db: Session, dataset: Dataset, sheets: Sequence[_Sheet], targets: Collection[int]
) -> list[Turnout]:
    """Someone who has begun the round is in the group that they began it in."""
    is_this_round = (StudySession.member_id == Member.id) & (
        StudySession.round == dataset.study_round
    )
    members = select(Member.id, func.coalesce(StudySession.group, Member.study_group))
    members = members.outerjoin(StudySession, is_this_round).where(
        Member.dataset_id == dataset.id,
        Member.removed_at.is_(None),
        ~Member.is_excluded,
        Member.role != "viewer",
    )
    group_of = dict(db.execute(members).all())
    sizes = Counter(group_of.values())
    done = Counter(
        group_of.get(sheet.member_id)
        for sheet in sheets
        if sheet.round == dataset.study_round and _total_over(targets, sheet.picks) is not None
    )
    groups = range(1, dataset.study_groups + 1)
    return [Turnout(participants=sizes[group], done=done[group]) for group in groups]
