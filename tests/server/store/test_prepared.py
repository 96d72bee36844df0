import pytest
from sqlalchemy import bindparam, insert, select, update

from midrib.server.store.database import NOW, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Job

pytestmark = pytest.mark.sql


def test_a_prepared_statement_writes_and_reads_what_sqlalchemy_does(site):
    job = {"kind": "fit", "subject_id": 7, "details": {"é": [None, 1.5]}, "queue": "cpu", "rank": 1}
    job_row = select(*Job.__table__.columns, Job.due_at <= NOW).where(Job.id == bindparam("job_id"))
    start, adding, reading = now(), Prepared(insert(Job).returning(Job.id)), Prepared(job_row)
    with site.write() as db:
        ids = [adding.first(db, **job).id for _ in range(2)]
        Prepared(update(Job).where(Job.id == bindparam("job_id"))).run(
            db, job_id=ids[1], details=None
        )
        rows = [reading.first(db, job_id=job_id) for job_id in ids]
        assert rows == [tuple(db.execute(job_row, {"job_id": job_id}).one()) for job_id in ids]
        assert reading.first(db, job_id=0) is None
    assert [(row.state, row.details) for row in rows] == [
        ("queued", job["details"]),
        ("queued", None),
    ]
    assert start < rows[0].due_at < rows[1].due_at < now()
    assert rows[0][-1] is True
