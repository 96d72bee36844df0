"""Works out a study's results, in the form of Table 2 and figure 7 of the SkeView paper."""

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
class _SessionPicks:
    """One person's picks in one round, as numbers of endpoints by target."""

    round: int
    group: int
    number: int
    member_id: int
    username: str
    context: StudyContext
    first_pick_at: datetime
    picks: dict[int, int] = field(default_factory=dict)


def build_report(db: Session, dataset: Dataset) -> StudyReport:
    """The report leaves out excluded people, and items that are set aside."""
    shapes = current_targets(require_study(dataset)).with_only_columns(Target.id, Target.created_at)
    made_at = dict(db.execute(shapes.order_by(Target.created_at, Target.id)).all())
    pickers = _read_picks(db, dataset)
    compared = _comparable(made_at, pickers)
    return StudyReport(
        round=dataset.study_round,
        contexts=[context_of(dataset, group + 1) for group in range(dataset.study_groups)],
        turnout=_turnout(db, dataset, pickers, made_at.keys()),
        targets=len(made_at),
        compared_targets=len(compared),
        groups=list(_group_totals(pickers, compared)),
        participants=list(_participant_totals(pickers, compared)),
    )


def _read_picks(db: Session, dataset: Dataset) -> list[_SessionPicks]:
    """Everyone who has a pick that counts, sorted by round, group and participant."""
    counted = Member.dataset_id == dataset.id, ~Member.is_excluded
    picks = select().select_from(Pick).join(StudySession).join(Member).where(*counted)
    position = StudySession.round, StudySession.group, StudySession.number
    who = StudySession.id, *position, Member.id, User.username, StudySession.context
    sessions = picks.join(User).add_columns(*who, func.min(Pick.created_at)).group_by(*who)
    pickers = {session: _SessionPicks(*columns) for session, *columns in db.execute(sessions)}
    found = picks.join(Target).join(Item).where(Pick.sitting_id.in_(pickers), ~Item.is_set_aside)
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
            pickers[row.sitting_id].picks[row.target_id] = row.endpoints
    order = attrgetter("round", "group", "number")
    return sorted((picker for picker in pickers.values() if picker.picks), key=order)


def _comparable(made_at: Mapping[int, datetime], pickers: Sequence[_SessionPicks]) -> list[int]:
    """Chooses the targets to compare totals over, since sums over different shapes say nothing.

    It takes all that the study began with, and as many later ones as lets the most picks be used.
    """
    if not (pickers and made_at):
        return list(made_at)
    start = min(picker.first_pick_at for picker in pickers)
    at_start = sum(time <= start for time in made_at.values())
    prefix_lengths = [
        len(list(takewhile(picker.picks.__contains__, made_at))) for picker in pickers
    ]
    sizes = {at_start or len(made_at), *(length for length in prefix_lengths if length > at_start)}
    best = max(
        sizes, key=lambda size: (size * sum(length >= size for length in prefix_lengths), size)
    )
    return list(made_at)[:best]


def _total_over(targets: Collection[int], picks: Mapping[int, int]) -> int | None:
    is_whole = targets and all(target in picks for target in targets)
    return sum(picks[target] for target in targets) if is_whole else None


def _group_totals(
    pickers: Sequence[_SessionPicks], compared: Collection[int]
) -> Iterator[GroupTotal]:
    for (round_, group), found in groupby(pickers, attrgetter("round", "group")):
        members, pick_counts = list(found), defaultdict[int, Counter[int]](Counter)
        for picker in members:
            for target, endpoints in picker.picks.items():
                pick_counts[target][endpoints] += 1
        picks = {target: _most_picked(counts) for target, counts in pick_counts.items()}
        yield GroupTotal(
            round=round_,
            group=group,
            context=members[0].context,
            date=min(picker.first_pick_at for picker in members),
            participants=len(members),
            targets=len(picks),
            endpoints=sum(picks.values()),
            compared_endpoints=_total_over(compared, picks),
        )


def _most_picked(counts: Counter[int]) -> int:
    """Breaks a tie by taking the middle one, or the simpler of two middle ones."""
    most = max(counts.values())
    return median_low(endpoints for endpoints, count in counts.items() if count == most)


def _participant_totals(
    pickers: Sequence[_SessionPicks], compared: Collection[int]
) -> Iterator[ParticipantTotal]:
    for picker in pickers:
        yield ParticipantTotal(
            round=picker.round,
            group=picker.group,
            context=picker.context,
            participant=picker.number,
            username=picker.username,
            targets=len(picker.picks),
            endpoints=sum(picker.picks.values()),
            compared_endpoints=_total_over(compared, picker.picks),
        )


def _turnout(
    db: Session, dataset: Dataset, pickers: Sequence[_SessionPicks], targets: Collection[int]
) -> list[Turnout]:
    """Counts each group's people.

    Whoever has begun the round counts in the group they began it in.
    """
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
        group_of.get(picker.member_id)
        for picker in pickers
        if picker.round == dataset.study_round and _total_over(targets, picker.picks) is not None
    )
    groups = range(1, dataset.study_groups + 1)
    return [Turnout(participants=sizes[group], done=done[group]) for group in groups]
