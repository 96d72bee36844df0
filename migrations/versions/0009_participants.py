"""Participants' outcomes, the makers of invites, limited sign-ins and erased participants' IDs."""

from collections import Counter, defaultdict
from datetime import UTC
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_JSON, _KEYWORD, _MOMENT = sa.JSON(none_as_null=True), sa.String(16), sa.DateTime(timezone=True)


def upgrade() -> None:
    for table, columns in _people_columns().items():
        for column in columns:
            op.add_column(table, column)
    _end_invites_of_former_managers()
    _pass_those_over_the_mark()
    _note_taken_invites()
    _record_who_finished()
    _open_abandoned_teams()


def _people_columns() -> dict[str, list[sa.Column[Any]]]:
    def filled(name: str, kind: Any, default: Any) -> sa.Column[Any]:
        return sa.Column(name, kind, server_default=default, nullable=False)

    def flag(name: str) -> sa.Column[Any]:
        return filled(name, sa.Boolean, sa.false())

    return {
        "users": [flag("has_deleted_votes")],
        "tokens": [
            sa.Column("created_by", sa.Integer),
            sa.Column("dataset_id", sa.Integer),
            sa.Column("since", _MOMENT),
        ],
        "datasets": [
            sa.Column("open_teams", _JSON),
            filled("erased_ids", _JSON, "[]"),
            sa.Column("erased_ids_key", sa.Text),
        ],
        "members": [
            flag("is_cap_from_invite"),
            filled("outcome_codes", _JSON, "{}"),
            filled("done_before", sa.Integer, "0"),
            sa.Column("place_taken_at", _MOMENT),
            flag("has_lost_place"),
            sa.Column("outcome", _KEYWORD),
            sa.Column("outcome_at", _MOMENT),
            filled("taken_invites", _JSON, "[]"),
            filled("given_codes", _JSON, "[]"),
        ],
        "invites": [filled("outcome_codes", _JSON, "{}"), sa.Column("created_by", sa.Integer)],
    }


def _end_invites_of_former_managers() -> None:
    """Those that show others' answers, if a manager who has since gone may have made them."""
    op.execute("""
        DELETE FROM invites WHERE role != 'annotator' AND EXISTS (
            SELECT 1 FROM members JOIN users ON users.id = members.user_id
            WHERE members.dataset_id = invites.dataset_id AND members.role = 'manager'
            AND (members.removed_at > invites.created_at
                OR members.removed_at IS NULL AND users.is_disabled))
    """)


def _pass_those_over_the_mark() -> None:
    """They failed by a pass mark that was lowered afterwards."""
    op.execute("""
        UPDATE members SET training = 'passed' WHERE training = 'failed' AND id IN (
            SELECT m.id FROM members m
            JOIN datasets ON datasets.id = m.dataset_id
            JOIN tasks ON tasks.dataset_id = m.dataset_id AND tasks.user_id = m.user_id
            WHERE m.training = 'failed' AND tasks.kind = 'training' AND tasks.id > m.round_after
            AND tasks.agreement IS NOT NULL
            GROUP BY m.id, datasets.pass_agreement
            HAVING avg(agreement) >= datasets.pass_agreement - 1e-9
            AND avg(agreement) > avg(opening_agreement) + 1e-9)
    """)


def _note_taken_invites() -> None:
    """Any invite up to their latest counted as taken."""
    op.execute("UPDATE members SET place_taken_at = created_at WHERE invite_id != 0")
    op.execute("""
        UPDATE members SET is_cap_from_invite = TRUE
        WHERE cap IS NOT NULL AND (completion_code IS NOT NULL OR completion_url IS NOT NULL
            OR invite_id IN (SELECT id FROM invites WHERE cap IS NOT NULL))
    """)
    connection, invites = op.get_bind(), defaultdict(list)
    for dataset_id, invite_id in connection.execute(sa.text("SELECT dataset_id, id FROM invites")):
        invites[dataset_id].append(invite_id)
    members = sa.text("SELECT id, dataset_id, invite_id FROM members WHERE invite_id != 0")
    for member in connection.execute(members).all():
        taken = sorted(key for key in invites[member.dataset_id] if key <= member.invite_id)
        _update_row("members", member.id, taken_invites=(_JSON, taken))


def _record_who_finished() -> None:
    """Those to whom the pages showed their code, as of their last answer."""
    is_theirs = "tasks.dataset_id = m.dataset_id AND tasks.user_id = m.user_id"
    is_work = "kind IN ('outline', 'prune', 'gold')"
    picks = "picks JOIN sittings ON sittings.id = picks.sitting_id WHERE sittings.member_id = m.id"
    found = sa.text(f"""
        SELECT m.id, m.cap, m.completion_code, m.completion_url, datasets.is_study,
            (SELECT count(*) FROM tasks
                WHERE {is_theirs} AND {is_work} AND state = 'submitted' AND NOT is_carried)
            + (SELECT coalesce(sum(answers), 0) FROM efforts
                WHERE dataset_id = m.dataset_id AND user_id = m.user_id AND {is_work}) AS done,
            EXISTS (SELECT 1 FROM items
                WHERE items.dataset_id = m.dataset_id
                AND (items.offer IS NOT NULL OR items.state = 'preparing')
                AND NOT EXISTS (SELECT 1 FROM tasks
                    WHERE {is_theirs} AND tasks.item_id = items.id
                    AND tasks.revision = items.revision AND tasks.state IN ('submitted', 'flagged'))
            ) OR EXISTS (SELECT 1 FROM tasks WHERE {is_theirs} AND holds_place) AS has_items,
            EXISTS (SELECT 1 FROM targets JOIN items ON items.id = targets.item_id
                WHERE datasets.is_study AND items.dataset_id = m.dataset_id
                AND items.revision = targets.revision AND NOT items.is_set_aside
                AND targets.id NOT IN (
                    SELECT target_id FROM {picks} AND sittings.round = datasets.study_round)
            ) AS has_shapes,
            (SELECT max(submissions.created_at) FROM submissions
                JOIN tasks ON tasks.id = submissions.task_id WHERE {is_theirs}) AS answered_at,
            (SELECT max(picks.created_at) FROM {picks}) AS picked_at,
            m.created_at
        FROM members m JOIN datasets ON datasets.id = m.dataset_id
        WHERE m.role = 'annotator' AND NOT m.is_excluded
        AND coalesce(m.participant, m.completion_code, m.completion_url) IS NOT NULL
    """).columns(answered_at=_MOMENT, picked_at=_MOMENT, created_at=_MOMENT)
    for member in op.get_bind().execute(found).all():
        if member.is_study:
            has_finished = member.picked_at and not member.has_shapes
        else:
            is_at_cap = member.cap is not None and member.done >= member.cap
            has_finished = member.done and (is_at_cap or not member.has_items)
        if not has_finished:
            continue
        at = member.picked_at or member.answered_at or member.created_at
        at = at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
        code = {"code": member.completion_code, "url": member.completion_url}
        given = [code | {"outcome": "finished", "at": at.isoformat()}] if any(code.values()) else []
        _update_row(
            "members",
            member.id,
            outcome=(_KEYWORD, "finished"),
            outcome_at=(_MOMENT, at),
            given_codes=(_JSON, given),
        )


def _open_abandoned_teams() -> None:
    members = sa.text("""
        SELECT dataset_id, teams, is_erased, votes_needed,
            removed_at IS NULL AND NOT is_excluded AND NOT is_disabled AND role != 'viewer' AS able
        FROM members JOIN users ON users.id = user_id JOIN datasets ON datasets.id = dataset_id
    """).columns(teams=_JSON)
    able, fewest, opened = Counter[tuple[int, int]](), {}, defaultdict(list)
    for member in op.get_bind().execute(members):
        for team in member.teams:
            able[member.dataset_id, team] += int(member.able)
            if member.is_erased:
                fewest[member.dataset_id, team] = member.votes_needed
    for (dataset_id, team), count in sorted(able.items()):
        if count < fewest.get((dataset_id, team), 1):
            opened[dataset_id].append(team)
    for dataset_id, teams in opened.items():
        _update_row("datasets", dataset_id, open_teams=(_JSON, teams))


def _update_row(name: str, row_id: int, **typed_values: tuple[Any, object]) -> None:
    columns = (sa.column(key, kind) for key, (kind, _) in typed_values.items())
    table = sa.table(name, sa.column("id"), *columns)
    values = {key: value for key, (_, value) in typed_values.items()}
    op.get_bind().execute(table.update().where(table.c.id == row_id).values(values))
