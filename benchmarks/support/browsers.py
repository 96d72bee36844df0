"""What a simulated person does in the editor, and the requests that the pages send for it.

tests/browser/test_load_script.py compares `Browser` with the real pages in Chromium.
"""

import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Protocol

SECONDS_AN_ITEM = 10
_EDITS_AN_ITEM = 2
_DRAFT_SECONDS = 4.0  # after the first edit that the server does not have
# Only the canvas needs these. They are most of a task, and would take most of a client's time.
_GEOMETRY = (b'"x":[', b'"y":[', b'"depths":[')

JsonBody = dict[str, Any]


class FaultError(Exception):
    """Something that a volunteer would have noticed."""


class Link(Protocol):
    """One person's connection and clock."""

    async def send(self, method: str, path: str, body: JsonBody | None = None) -> bytes: ...

    async def wait_until(self, moment: float) -> None: ...


@dataclass(frozen=True)
class Actions:
    """When a person edits one item and submits it, in seconds on the link's clock."""

    edits: tuple[float, ...]
    submission: float


def simulated_person(rng: random.Random, start: float) -> Iterator[Actions]:
    pause, moment = SECONDS_AN_ITEM / (_EDITS_AN_ITEM + 1), start
    while True:
        pauses = (pause * rng.uniform(0.5, 1.5) for _ in range(_EDITS_AN_ITEM + 1))
        _, *edits, moment = accumulate(pauses, initial=moment)
        yield Actions(tuple(edits), moment)


class OpenTask:
    """A task in the editor. People move along the ladder, and end within a rung of its best."""

    def __init__(self, task: JsonBody | None, rng: random.Random) -> None:
        if task is None:
            raise FaultError("no task")
        self.id, self.version = task["id"], task["version"]
        self._targets, self._taste = task["targets"], rng.choice((-1, 0, 1))

    def answer(self, edits: int, seconds: float) -> JsonBody:
        targets = [self._answer_to(target, edits) for target in self._targets]
        return {"targets": targets, "active_ms": round(1000 * seconds), "version": self.version}

    def _answer_to(self, target: JsonBody, edits: int) -> JsonBody:
        ladder = target["axis"]["ladders"]["autoske"]
        rungs, wanted = ladder["rungs"], ladder["best"] + self._taste - _EDITS_AN_ITEM
        visited = [rungs[min(max(wanted + step, 0), len(rungs) - 1)] for step in range(edits + 1)]
        parameter, start, stop = visited[-1]
        history = [
            {
                "method": "autoske",
                "parameter": visited_parameter,
                "added": [],
                "removed": [],
                "reconstruction_error": 1 / (7 + visited_parameter),  # made up, with as many digits
                "simplicity": 1 / (3 + visited_parameter),
            }
            for visited_parameter, _, _ in visited
        ]
        return {
            "id": target["id"],
            "tips": sorted(ladder["pool"][start:stop]),
            "method": "autoske",
            "parameter": parameter,
            "history": history,
            "step": edits,
        }


class Browser:
    """The editor, open on a dataset."""

    def __init__(self, link: Link, dataset: int, rng: random.Random) -> None:
        self.link, self._chance = link, rng
        self._dataset = f"/datasets/{dataset}"

    async def prune(self, person: Iterable[Actions], start: float) -> None:
        shown = await self._next_task()
        await self._read_workload()
        ahead = await self._next_task(after=shown)
        for actions in person:
            for moment in self._draft_moments(actions):
                await self.link.wait_until(moment)
                edits = [edit for edit in actions.edits if edit <= moment]
                draft = self._draft(shown.answer(len(edits), edits[-1] - start))
                saved = await self.link.send("PUT", f"/tasks/{shown.id}/draft", draft)
                shown.version = json.loads(saved)["version"]
            await self.link.wait_until(actions.submission)
            answer = shown.answer(len(actions.edits), actions.submission - start)
            shown, ahead = ahead, await self._go_on(shown, answer, ahead)
            start = actions.submission

    async def rush(self) -> None:
        """One cycle of a script, which takes a task and submits it with no pause."""
        work = await self._next_task()
        answer = work.answer(_EDITS_AN_ITEM, SECONDS_AN_ITEM)
        await self.link.send("PUT", f"/tasks/{work.id}/submission", answer)

    def _draft_moments(self, actions: Actions) -> list[float]:
        moments: list[float] = []
        for edit in actions.edits:
            if not moments or edit > moments[-1]:
                moments.append(edit + _DRAFT_SECONDS)
        return [moment for moment in moments if moment < actions.submission]

    def _draft(self, answer: JsonBody) -> JsonBody:
        steps = [target["step"] for target in answer["targets"]]
        trails = [{"visited": list(range(step + 1)), "position": step} for step in steps]
        state = {"format_version": 1, "active": 0, "trails": trails}
        return answer | {"editor_state": json.dumps(state)}

    async def _go_on(self, shown: OpenTask, answer: JsonBody, ahead: OpenTask) -> OpenTask:
        """Submits, takes up the task that was loaded ahead, and returns the one after that."""
        body = answer | {"taken_up": ahead.id}
        reply = _parsed(await self.link.send("POST", f"/tasks/{shown.id}/advance", body))
        if reply["lost"]:
            raise FaultError("the task held ahead was lost")
        return OpenTask(reply["next"], self._chance)

    async def _next_task(self, after: OpenTask | None = None) -> OpenTask:
        query = f"?after={after.id}" if after else ""
        reply = await self.link.send("POST", f"{self._dataset}/tasks/next{query}")
        return OpenTask(_parsed(reply) if reply else None, self._chance)

    async def _read_workload(self) -> None:
        await self.link.send("GET", f"{self._dataset}/workload")


def _parsed(reply: bytes) -> JsonBody:
    """Parses a reply, but leaves the arrays of `_GEOMETRY` empty."""
    for key in _GEOMETRY:
        head, *tails = reply.split(key)
        reply = key.join([head, *(tail[tail.index(b"]") :] for tail in tails)])
    parsed: JsonBody = json.loads(reply)
    return parsed
