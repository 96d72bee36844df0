"""The admin's routes for the store of files."""

from fastapi import APIRouter
from sqlalchemy import func, select

from midrib.server.core.access.identity import require_admin
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.reports import WHOLE_SITE
from midrib.server.features.storage.jobs import STORAGE
from midrib.server.features.storage.schemas import Freeing, UsageReport
from midrib.server.store.tables import Job
from midrib.server.web.caller import Caller

router = APIRouter(prefix="/storage", tags=["storage"])


@router.post("", status_code=202)
def measure_storage(caller: Caller) -> UsageReport:
    with caller.writing() as (db, admin):
        require_admin(admin)
        return STORAGE.request(db, WHOLE_SITE)


@router.get("")
def read_storage(caller: Caller) -> UsageReport | None:
    """Returns the last measurement of the files' sizes."""
    with caller.reading() as (db, admin):
        require_admin(admin)
        return STORAGE.latest(db, WHOLE_SITE)


@router.post("/sweep", status_code=202)
def start_sweep(caller: Caller) -> None:
    """Deletes the files that no dataset uses. Every purge also does this."""
    with caller.writing() as (db, admin):
        require_admin(admin)
        sweep_soon(db)


@router.get("/sweep")
def read_sweep(caller: Caller) -> Freeing:
    with caller.reading() as (db, admin):
        require_admin(admin)
        sums = select(func.count(), func.sum(Job.done), func.sum(Job.total))
        unfinished = sums.where(Job.kind.in_(["purge", "sweep"]), Job.state != "failed")
        jobs, done, total = db.execute(unfinished).one()
        return Freeing(jobs=jobs, progress=done / total if total else 0)
