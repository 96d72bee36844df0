"""The routes that monitoring tools call."""

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select

from midrib.server.core.access.identity import require_admin
from midrib.server.features.monitoring.metrics import exposition
from midrib.server.features.monitoring.schemas import Health
from midrib.server.web.caller import Caller, CurrentSite

router = APIRouter(tags=["monitoring"])


@router.get("/health")
def health(site: CurrentSite) -> Health:
    """Answers 200 when the server and its database are ready. Needs no sign-in."""
    with site.read() as db:
        db.execute(select(1))
    return Health(status="ready")


@router.get("/metrics", response_class=PlainTextResponse)
def read_metrics(caller: Caller) -> Response:
    """Returns metrics for Prometheus. It needs an admin's token."""
    with caller.reading() as (db, user):
        require_admin(user)
        return Response(exposition(db), media_type=CONTENT_TYPE_LATEST)
