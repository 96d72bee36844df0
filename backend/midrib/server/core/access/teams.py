"""Teams are the sets of people to whom a manager has given items.

A team is only a number, in its items' and its members' rows. Team 0 is everyone. An open team has
too few people left, so everyone gets its items.
"""

from collections import Counter, defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import username_key
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.errors import InvalidError
from midrib.server.store.database import for_update
from midrib.server.store.tables import Dataset, Member, User


def usernames_by_team(db: Session, dataset_id: int) -> defaultdict[int, list[str]]:
    """The sorted names of each team's people. An open team has none."""
    open_teams = db.get_one(Dataset, dataset_id).open_teams or ()
    members = select(Member.teams, User.username).join(User).order_by(User.username_key)
    names = defaultdict[int, list[str]](list)
    for teams, name in db.execute(members.where(Member.dataset_id == dataset_id)):
        for team in set(teams).difference(open_teams):
            names[team].append(name)
    return names


def refresh_open_teams(db: Session, dataset_id: int) -> None:
    """Opens the teams that have nobody left, or too few after an erasure, and closes the rest.

    Items keep their team, so this is all that is needed when someone comes back. It locks the
    dataset, or two people who leave at once would each count on the other.
    """
    dataset = lock_dataset(db, dataset_id)
    people = select(Member, User).join(User).where(Member.dataset_id == dataset_id)
    able, with_erased = Counter[int](), set[int]()
    for member, user in db.execute(people):
        is_out = member.removed_at or member.is_excluded or user.is_disabled
        able.update(dict.fromkeys(member.teams, int(not is_out and member.role != "viewer")))
        with_erased.update(member.teams if user.is_erased else ())
    fewest = {team: dataset.votes_needed if team in with_erased else 1 for team in able}
    dataset.open_teams = sorted(team for team in able if able[team] < fewest[team]) or None


def lock_named_members(db: Session, dataset_id: int, usernames: list[str]) -> dict[str, Member]:
    """Locks the members with those names, and returns them by `username_key`."""
    wanted = {username_key(name): name for name in usernames}
    able = select(User.username_key, Member).join(Member).filter_by(dataset_id=dataset_id)
    able = able.where(Member.role != "viewer", Member.removed_at.is_(None))
    able = able.where(User.username_key.in_(wanted)).order_by(Member.id)
    named = dict(db.execute(for_update(able, Member)).all())
    if unknown := wanted.keys() - named.keys():
        raise InvalidError(
            f"{wanted[min(unknown)]!r} is not an annotator or a manager of this dataset."
        )
    return named


def find_or_create_team(db: Session, dataset_id: int, named: dict[str, Member], unused: int) -> int:
    """The team of exactly these people. If there is none, it is made with the number `unused`."""
    if not named:
        return 0
    for team, names in usernames_by_team(db, dataset_id).items():
        if set(map(username_key, names)) == named.keys():
            return team
    for member in named.values():
        member.teams = [*member.teams, unused]
    refresh_open_teams(db, dataset_id)
    return unused
