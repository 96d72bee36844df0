"""Migration 0015 unpacks each item's three histogram bins from the one number that held them."""

import json
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from midrib.server.core.items.histograms import WIDTHS, bins_of
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.tables import Item

pytestmark = pytest.mark.sql

BACKUP = Path(__file__).parents[2] / "released/sites/backup-14.zip"
ITEMS = "tables/items.jsonl"


def stored_bins(site):
    with site.read() as db:
        items = db.scalars(select(Item).order_by(Item.id))
        return [tuple(getattr(item, f"{name}_bin") for name in WIDTHS) for item in items]


def test_the_bins_are_those_of_the_measures_and_survive_a_new_backup(database_url, tmp_path):
    # The first three items are given the lowest bins, the highest, and a missing measure.
    edges = {10101: (0, 0, 0), 202020: (19, 19, 19), 30700: (2, 6, None)}
    with zipfile.ZipFile(BACKUP) as old, zipfile.ZipFile(tmp_path / "old.zip", "w") as edited:
        rows = sorted(map(json.loads, old.read(ITEMS).splitlines()), key=lambda row: row["id"])
        for row, packed in zip(rows[: len(edges)], edges, strict=True):
            row["bins"] = packed
        edited.writestr(ITEMS, "".join(f"{json.dumps(row)}\n" for row in rows))
        for name in set(old.namelist()) - {ITEMS}:
            edited.writestr(name, old.read(name))
    untouched = [tuple(bins_of(row).values()) for row in rows[len(edges) :]]
    assert any(bins != (None, None, None) for bins in untouched)
    expected = [*edges.values(), *untouched]

    with closing(Site(Settings(data_dir=tmp_path / "first", database_url=database_url))) as site:
        restore_backup(site.database, site.storage, tmp_path / "old.zip")
        assert stored_bins(site) == expected
        write_backup(site.database, site.storage, tmp_path / "new.zip")
    with closing(Site(Settings(data_dir=tmp_path / "second"))) as site:
        restore_backup(site.database, site.storage, tmp_path / "new.zip")
        assert stored_bins(site) == expected
