"""Assembles the web application."""

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from midrib.server.features.accounts import routes as accounts
from midrib.server.features.bulk_acceptance import routes as bulk_acceptance
from midrib.server.features.curation import routes as curation
from midrib.server.features.dataset_model import routes as dataset_model
from midrib.server.features.dataset_model import sharing_routes as model_sharing
from midrib.server.features.datasets import routes as datasets
from midrib.server.features.exports import routes as exports
from midrib.server.features.fix_proposals import routes as fix_proposals
from midrib.server.features.guidelines import routes as guidelines
from midrib.server.features.imports import routes as imports
from midrib.server.features.invites import routes as invites
from midrib.server.features.items import routes as items
from midrib.server.features.members import routes as members
from midrib.server.features.monitoring import routes as monitoring
from midrib.server.features.outlining import routes as outlining
from midrib.server.features.privacy import routes as privacy
from midrib.server.features.qualifying import routes as qualifying
from midrib.server.features.releases import routes as releases
from midrib.server.features.releases.results import routes as results
from midrib.server.features.rereading import routes as rereading
from midrib.server.features.review import routes as review
from midrib.server.features.ridge_maps import routes as ridge_maps
from midrib.server.features.standards import routes as standards
from midrib.server.features.storage import routes as storage
from midrib.server.features.studies import routes as studies
from midrib.server.features.tasks import batch_routes as batches
from midrib.server.features.tasks import fix_routes as fixes
from midrib.server.features.tasks import routes as tasks
from midrib.server.jobs.rpc import Rpc
from midrib.server.site import Site
from midrib.server.web.api_description import describe_api
from midrib.server.web.bodies import BodyLimitMiddleware
from midrib.server.web.frontend import serve_pages
from midrib.server.web.monitoring import MonitoringMiddleware
from midrib.server.web.pins import PinMiddleware
from midrib.server.web.problems import ProblemDetails, SecurityHeadersMiddleware, add_error_handlers

API = "/api/v1"
_ROUTERS = (
    # Routes are tried in order. With the busiest ones last, a request takes a tenth more time.
    tasks.router,
    batches.router,
    accounts.router,
    accounts.users_router,
    bulk_acceptance.router,
    curation.router,
    dataset_model.router,
    datasets.router,
    exports.router,
    fix_proposals.router,
    fixes.router,
    guidelines.router,
    imports.router,
    invites.router,
    items.router,
    members.router,
    model_sharing.router,
    monitoring.router,
    outlining.router,
    privacy.router,
    qualifying.router,
    releases.router,
    rereading.router,
    results.router,
    review.router,
    ridge_maps.router,
    standards.router,
    storage.router,
    studies.router,
)


def create_app(site: Site | None, rpc: Rpc | None = None) -> FastAPI:
    """With no site, the application can only describe itself."""
    app = FastAPI(
        title="Midrib",
        version="1",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # both of these pages load scripts from other hosts
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site, app.state.rpc = site, rpc
    api = APIRouter(responses={"default": {"model": ProblemDetails, "description": "An error"}})
    for router in _ROUTERS:
        api.include_router(router)
    app.include_router(api, prefix=API)
    describe_api(app)
    serve_pages(app)
    add_error_handlers(app)
    app.add_middleware(GZipMiddleware, minimum_size=4096, compresslevel=2)
    app.add_middleware(PinMiddleware)
    app.add_middleware(BodyLimitMiddleware)
    app.add_middleware(MonitoringMiddleware)
    app.add_middleware(SecurityHeadersMiddleware)
    return app
