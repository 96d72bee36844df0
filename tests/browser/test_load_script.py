"""The load benchmark's figures hold only while its volunteers send what the pages send."""

import asyncio
import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from benchmarks.support.browsers import Actions, Browser
from tests.support.browsing import EditorPage
from tests.support.servers import wait_until
from tests.support.shapes import png, star

PERSON = [
    Actions(edits=(1, 2), submission=3),  # too quick for a draft
    Actions(edits=(4, 6), submission=9),  # both edits in one draft
    Actions(edits=(11, 17), submission=24),  # a draft each, in the longest time that an item takes
    Actions(edits=(25, 30), submission=32),  # the submission replaces the second draft
]
END = PERSON[-1].submission + 5  # in case anything follows the last submission
TICK = 0.2

NOTE_REQUESTS = """
    const fetchItself = fetch;
    Object.assign(window, { sent: [], underWay: 0 });
    window.fetch = async (...given) => {
        const [request, at] = [new Request(...given), Date.now()];
        underWay++;
        const path = request.url.split("/api/v1")[1];
        sent.push([at, request.method, path, await request.clone().text()]);
        const response = await fetchItself(request);
        await response.clone().arrayBuffer();
        underWay--;
        return response;
    };
"""


def test_the_benchmark_sends_what_the_editor_sends(server, visit):
    files = {f"item{index}.png": png(star()) for index in range(len(PERSON) + 2)}
    manager = server.admin().with_dataset(files, votes_needed=2)
    name = f"person{manager.dataset}"
    manager.invite(name)

    real = sent_by_editor(visit("/account", name), manager.dataset)
    scripted = sent_by_benchmark(manager.invite(f"script{manager.dataset}"))

    assert steady(scripted) == [(pytest.approx(at, abs=1.5 * TICK), *r) for at, *r in steady(real)]
    assert first_requests(scripted) <= first_requests(
        real
    )  # which also loads the account and the dataset


def sent_by_editor(page, dataset):
    """The page's clock is stepped, so its timers are exact however busy the machine is."""
    page.add_init_script(NOTE_REQUESTS)
    page.clock.install()
    page.goto(f"/datasets/{dataset}/prune")
    editor = EditorPage(page, target=None)
    editor.expect_item("item0")
    page.wait_for_function("sent.some(([, , path]) => path.includes('?after=')) && underWay === 0")
    start = page.evaluate("Date.now()") + 1000
    page.clock.pause_at(start / 1000)
    ticks = 0

    def run_until(moment):
        nonlocal ticks
        while ticks < round(moment / TICK):
            wait_until(lambda: page.evaluate("underWay === 0"), 30)
            page.clock.run_for(round(1000 * TICK))
            ticks += 1

    for index, actions in enumerate(PERSON):
        for edit in actions.edits:
            run_until(edit)
            editor.press("ArrowRight", "Delete")
        run_until(actions.submission)
        editor.press("Enter")
        expect(page.locator("h1")).to_have_text(f"item{index + 1}")
    run_until(END)
    return [
        ((at - start) / 1000, method, path, json.loads(body) if body else None)
        for at, method, path, body in page.evaluate("sent")
    ]


def sent_by_benchmark(person):
    class NotingLink:
        now = 0

        async def wait_until(self, moment):
            self.now = moment

        async def send(self, method, path, body=None):
            sent.append((self.now, method, path, body))
            return person.call(method, path, body).raise_for_status().content

    sent, browser = [], Browser(NotingLink(), person.dataset, random.Random(0))
    with ThreadPoolExecutor() as beside:  # Playwright has this thread's event loop
        beside.submit(asyncio.run, browser.prune(PERSON, start=0)).result()
    return sent


def first_requests(requests):
    return {(method, pattern_of(path)) for at, method, path, _ in requests if at <= 0}


def steady(requests):
    """Tasks are numbered as they first appear, since the two people's ids differ."""
    numbers = {}

    def number_of(task):
        return task and numbers.setdefault(int(task), len(numbers) + 1)

    def gist(path, body):
        task = re.match(r"/tasks/(\d+)", path)
        return {
            "route": pattern_of(path),
            "task": number_of(task and task[1]),
            "taken_up": number_of(body.get("taken_up")),
            "version": body.get("version"),
            "steps": [len(target["history"]) for target in body.get("targets", [])],
            "fields": fields_of(body),
        }

    return [(at, method, gist(path, body or {})) for at, method, path, body in requests if at > 0]


def pattern_of(path):
    return re.sub(r"(?<=[/=])\d+", "{id}", path)


def fields_of(value, path=""):
    """The paths of all fields, such as `.targets.history.method`."""
    if isinstance(value, list):
        return set().union(*(fields_of(element, path) for element in value))
    if isinstance(value, dict):
        named = {f"{path}.{name}": child for name, child in value.items()}
        return set(named).union(*(fields_of(child, name) for name, child in named.items()))
    return set()
