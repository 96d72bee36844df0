"""Assembles the web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from midrib.server.accounts.routes import router as accounts
from midrib.server.bodies import BodyLimits
from midrib.server.dashboard.routes import router as dashboard
from midrib.server.datasets.routes import router as datasets
from midrib.server.evaluations.routes import router as evaluations
from midrib.server.exports.routes import router as exports
from midrib.server.frontend import serve_pages
from midrib.server.guidelines.routes import router as guidelines
from midrib.server.invites.routes import router as invites
from midrib.server.items.routes import router as items
from midrib.server.jobs.actions import recover_dropped_jobs
from midrib.server.jobs.lines import Line
from midrib.server.members.routes import router as members
from midrib.server.monitoring.requests import Monitored
from midrib.server.monitoring.routes import router as monitoring
from midrib.server.outlines.routes import router as outlines
from midrib.server.problems import ProblemDetails
from midrib.server.releases.routes import router as releases
from midrib.server.responses import SafetyHeaders, answer_errors_as_problems
from midrib.server.reviews.routes import router as reviews
from midrib.server.site import Site
from midrib.server.standards.routes import router as standards
from midrib.server.studies.routes import router as studies
from midrib.server.tasks.routes import router as tasks
from midrib.server.training.routes import router as training
from midrib.server.uploads.routes import router as uploads
from midrib.server.users.routes import router as users
from midrib.timers import repeating

API = "/api/v1"
_SWEEP_SECONDS = 3
# Routes are tried in order, so the busiest come first.
_FEATURES = (
    tasks,
    datasets,
    accounts,
    users,
    members,
    invites,
    guidelines,
    uploads,
    items,
    outlines,
    training,
    reviews,
    dashboard,
    exports,
    releases,
    evaluations,
    standards,
    studies,
    monitoring,
)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with repeating(partial(recover_dropped_jobs, app.state.site), _SWEEP_SECONDS):
        yield


def create_app(site: Site | None, line: Line | None = None) -> FastAPI:
    """With no site, the application can only describe itself."""
    app = FastAPI(
        title="Midrib",
        version="1",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # both of these pages load scripts from other hosts
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site, app.state.line = site, line
    api = APIRouter(responses={"default": {"model": ProblemDetails, "description": "An error"}})
    for router in _FEATURES:
        api.include_router(router)
    app.include_router(api, prefix=API)
    serve_pages(app)
    answer_errors_as_problems(app)
    app.add_middleware(GZipMiddleware, minimum_size=4096, compresslevel=2)
    app.add_middleware(BodyLimits)
    app.add_middleware(Monitored)
    app.add_middleware(SafetyHeaders)
    return app
