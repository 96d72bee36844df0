"""Migration 0017 gives the earlier votes their ballots, so that `stop_early` can compare them."""

from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.voting import ballots
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.tables import PRUNE, Dataset, Submission, Task

SITES = Path(__file__).parents[2] / "released/sites"


@pytest.mark.sql
@pytest.mark.parametrize("backup", ["backup-14.zip", "backup-networks.zip"])
def test_an_earlier_vote_has_the_ballots_that_it_would_get_today(database_url, tmp_path, backup):
    with closing(Site(Settings(data_dir=tmp_path, database_url=database_url))) as site:
        restore_backup(site.database, site.storage, SITES / backup)
        with site.read() as db:
            votes = select(Task, Submission.answer, Dataset.structure).join(Dataset)
            votes = votes.join(Submission, Submission.id == Task.submission_id)
            rows = db.execute(votes.where(Task.kind == PRUNE, Task.state == "submitted")).all()
            assert rows
            for task, answer, structure in rows:
                targets = targets_of(db, task.item_id, task.revision)
                today = ballots.columns_for(structure, targets, answer["targets"])
                assert task.ballots == today["ballots"]
