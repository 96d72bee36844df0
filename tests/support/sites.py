"""A site that is served within the test's own process."""

from contextlib import contextmanager
from functools import partial

from fastapi.testclient import TestClient

from midrib.server.app import create_app
from midrib.timers import repeating
from midrib_workers.interactive import Answerer
from midrib_workers.running import run_waiting_jobs


class DirectRpc:
    def __init__(self, site):
        self.answer = Answerer(site)

    async def ask(self, service, question):
        return self.answer(question)


@contextmanager
def serving_in_process(site):
    """A thread makes the exports. Every other job waits until the test runs it."""
    with (
        TestClient(create_app(site, DirectRpc(site))) as http,
        repeating(partial(run_waiting_jobs, site, "export"), 0.03),
    ):
        yield http
