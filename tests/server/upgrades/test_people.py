"""What an upgrade makes of the people whom the schema 0007 knew."""

from contextlib import ExitStack, closing

import pytest
from sqlalchemy import MetaData, insert, select, update

from midrib.server.store.database import BaseTable, Database, now
from midrib.server.store.migrate import schema_transaction, upgrade
from midrib.server.store.tables import Dataset, Invite, Member
from tests.support.databases import new_database, postgres_server_url
from tests.support.invites import invite
from tests.support.people import keeping
from tests.support.qualifying import campaign, train

pytestmark = pytest.mark.sql

# The columns that schema 0007 had and today's lacks, each with a value for it.
DROPPED_COLUMNS = {
    "first_agreement": None,
    "is_decided_early": False,
    "bins": 0,
    "picture_type": None,
}


def test_an_upgrade_records_who_finished_and_frees_what_was_stuck(site, admin, tmp_path):
    manager, _ = campaign(admin, gold=1, real=3, training_items=1, pass_agreement=1)
    train(manager.participate(invite(manager), "near"), 1, keeping(5))
    manager.ok("PATCH", "~", {"training_items": 0})
    code = invite(manager, cap=2, completion_code="C0DE")
    for participant, count in (("done", 2), ("halfway", 1)):
        person = manager.participate(code, participant)
        for _ in range(count):
            person.vote()
    leaver = manager.invite("leaver", role="manager")
    given = manager.curate("give", usernames=["leaver"])
    leavers_link = leaver.ok("POST", "~/invites", {"role": "manager"})["id"]
    with site.write() as db:  # with none of the effects that these have today
        db.execute(update(Dataset).values(pass_agreement=0.5))
        leaver_id = manager.member("leaver")["id"]
        db.execute(update(Member).filter_by(id=leaver_id).values(removed_at=now()))

    with ExitStack() as stack:
        url = f"sqlite:///{tmp_path / 'old.db'}"
        if not site.database.is_sqlite:
            url = stack.enter_context(new_database(postgres_server_url()))
        old = stack.enter_context(closing(Database(url)))
        with schema_transaction(old) as connection, site.read() as source:
            upgrade(connection, "0007")
            (schema := MetaData()).reflect(connection)
            for table in schema.sorted_tables:
                if (today := BaseTable.metadata.tables.get(table.name)) is not None:
                    for row in source.execute(select(today)).mappings():
                        values = DROPPED_COLUMNS | dict(row)
                        connection.execute(insert(table), {c.name: values[c.name] for c in table.c})
            upgrade(connection)
        with old.read() as db:
            members = {member.participant: member for member in db.scalars(select(Member))}
            assert members["near"].training == "passed"
            assert (members["done"].outcome, members["halfway"].outcome) == ("finished", None)
            assert [stored["code"] for stored in members["done"].given_codes] == ["C0DE"]
            assert members["done"].invite_id in members["done"].taken_invites
            assert db.scalar(select(Dataset.open_teams)) == [given["id"]]
            assert (db.get(Invite, leavers_link), bool(db.get(Invite, 2))) == (None, True)
