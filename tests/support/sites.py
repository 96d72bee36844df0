"""A site that is served within the test's own process."""

import threading
from contextlib import contextmanager

from fastapi.testclient import TestClient
from sqlalchemy import update

from midrib.server.app import create_app
from midrib.server.store.database import now
from midrib.server.store.tables import Job, Task
from midrib.timers import run_every
from midrib_workers.interactive import InteractiveWorker
from midrib_workers.runner import run_waiting_jobs


class DirectRpc:
    def __init__(self, site):
        self.answer = InteractiveWorker(site)

    async def call(self, service, question):
        return self.answer(question)


_exporting = threading.Lock()
_idle_apps = []


@contextmanager
def _app_for(site):
    """Used again, since setting up its routes takes longer than most tests. It keeps no data."""
    app = _idle_apps.pop() if _idle_apps else create_app(None)
    app.state.site, app.state.rpc = site, DirectRpc(site)
    try:
        yield app
    finally:
        app.state.site = app.state.rpc = None
        _idle_apps.append(app)


def run_all_jobs(site):
    """Those that need no model, until none is due."""
    run_waiting_jobs(site)
    with _exporting:
        run_waiting_jobs(site, "export")
    run_waiting_jobs(site)


@contextmanager
def serving_in_process(site):
    """A thread runs the queue of exports. Every other job waits until the test runs it."""
    asked = threading.Event()

    def note(request):
        if "/export" in request.url.path:
            asked.set()

    def make_exports():
        if asked.is_set():  # most tests never ask, and looking for jobs would slow them
            with _exporting:
                run_waiting_jobs(site, "export")

    with _app_for(site) as app, TestClient(app) as http, run_every(make_exports, 0.03):
        http.event_hooks["request"].append(note)
        yield http


def run_delayed_jobs(site):
    with site.write() as db:
        db.execute(update(Job).values(due_at=now()))
    run_all_jobs(site)


def expire_leases(site):
    with site.write() as db:
        db.execute(update(Task).values(leased_until=now()))
