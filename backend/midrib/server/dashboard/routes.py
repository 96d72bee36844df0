from fastapi import APIRouter

from midrib.server.caller import Caller
from midrib.server.dashboard.actions import view_dashboard
from midrib.server.dashboard.schemas import Dashboard
from midrib.server.datasets.access import watched_dataset
from midrib.server.fields import PathId

router = APIRouter(tags=["dashboard"])


@router.get("/datasets/{dataset_id}/dashboard")
def read_dashboard(dataset_id: PathId, caller: Caller) -> Dashboard:
    with caller.reading() as (db, user):
        return view_dashboard(db, watched_dataset(db, user, dataset_id))
