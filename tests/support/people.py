"""Someone who uses the HTTP API, in process or over a socket."""

import csv
import io
import json
import zipfile
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from midrib.formats.files.rle import Rle

PASSWORD = "a long password"


@dataclass(frozen=True)
class Person:
    http: object
    token: str
    wait_for_jobs: object  # lets jobs run until a condition holds
    dataset: int | None = None

    @classmethod
    def signed_in(cls, http, username, wait_for_jobs):
        response = http.post("/api/v1/tokens", json={"username": username, "password": PASSWORD})
        return cls(http, response.json()["token"], wait_for_jobs)

    def call(self, method, path, body=None, **options):
        """`~` stands for the path of the person's dataset."""
        path = path.replace("~", f"/datasets/{self.dataset}")
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.http.request(method, f"/api/v1{path}", json=body, headers=headers, **options)

    def ok(self, method, path, body=None, **options):
        response = self.call(method, path, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def with_dataset(self, files=None, **settings):
        """Its suggestions have two extra tips, so that every test shape has something to prune."""
        settings = {
            "name": "Shapes",
            "workspace": "editor",
            "extra_tips": 2,
            "check_share": 0,
        } | settings
        dataset = self.ok("POST", "/datasets", settings)["id"]
        manager = replace(self, dataset=dataset)
        if files:
            manager.upload(files)
        return manager

    def upload(self, files, **fields):
        """Returns the report, once the items are ready."""
        parts = [("files", (name, data)) for name, data in files.items()]
        path = f"/uploads/{self.ok('POST', '~/uploads', files=parts, data=fields)['id']}"
        self.wait_for_jobs(lambda: self.ok("GET", path)["state"] != "running")
        self.progress()
        return self.ok("GET", path)

    def invite(self, username, role="annotator"):
        code = self.ok("POST", "~/invites", {"role": role})["code"]
        credentials = {"username": username, "password": PASSWORD}
        return replace(self, token=self.ok("POST", f"/invites/{code}/accept", credentials)["token"])

    def progress(self):
        """Once no job is left to change it."""
        progress = {}

        def is_idle():
            progress.update(self.ok("GET", "~/progress"))
            return not (progress["preparing"] or progress["deciding"])

        self.wait_for_jobs(is_idle)
        return progress

    def next_task(self):
        return self.ok("POST", "~/tasks/next")

    def submit(self, task, tips=None, **fields):
        return self.call("PUT", f"/tasks/{task['id']}/submission", answer(task, tips) | fields)

    def vote(self, choose=lambda target: target["suggested"]):
        """Answers the next task and returns it, or None if there is none."""
        if task := self.next_task():
            targets = [{"id": t["id"], "tips": list(choose(t))} for t in task["targets"]]
            response = self.submit(task, targets=targets)
            assert response.status_code == 200, response.text
        return task

    def batch(self, count=24, **fields):
        return self.ok("POST", "~/tasks/batch", {"count": count, **fields})["tasks"]

    def submit_all(self, answers):
        """Returns their results. `answers_to` makes the answers."""
        return self.ok("POST", "~/submissions", {"answers": answers})["results"]

    def member(self, username):
        return next(
            member for member in self.ok("GET", "~/members") if member["username"] == username
        )

    def change_member(self, username, **change):
        self.ok("PATCH", f"~/members/{self.member(username)['id']}", change)

    def item(self, index=0):
        self.progress()
        return self.ok("GET", f"/items/{self.ok('GET', '~/items')[index]['id']}")

    def review(self, size, index=0, **fields):
        """Decides on the rung of `size` tips."""
        item = self.item(index)
        targets = [{"id": target["id"], "tips": rung(target, size)} for target in item["targets"]]
        self.ok("POST", f"/items/{item['id']}/reviews", {"targets": targets, **fields})

    def outline(self, *shapes, task=None, label=""):
        """Answers the next task, or `task`, with those shapes. Returns the response."""
        outlines = [{"shape": Rle.of(shape).model_dump(), "label": label} for shape in shapes]
        task = task or self.next_task()
        return self.call("PUT", f"/tasks/{task['id']}/submission", {"outlines": outlines})

    def curate(self, kind, items=None, filter=None, **action):
        """On those items, or on all that match. Returns the curation once it has ended."""
        selection = {"filter": filter or {}} if items is None else {"items": items}
        return self._ended(
            self.ok("POST", "~/curations", {"action": {"kind": kind, **action}, **selection})
        )

    def curate_from(self, sheet):
        return self._ended(
            self.ok("POST", "~/curations/sheet", files=[("files", ("a.csv", sheet))])
        )

    def undo(self, curation):
        return self._ended(self.ok("POST", f"~/curations/{curation['id']}/undo"))

    def _ended(self, curation):
        def read():
            return next(c for c in self.ok("GET", "~/curations") if c["id"] == curation["id"])

        self.wait_for_jobs(lambda: read()["state"] not in ("running", "undoing"))
        return read()

    def items(self, **query):
        """By name."""
        found = self.ok("GET", "~/items", params={"limit": 200, **query})
        return {item["name"]: item for item in found}

    def report(self, path):
        """The result of a question that takes a job."""
        self.ok("POST", path)
        self.wait_for_jobs(lambda: self.ok("GET", path)["state"] != "running")
        return self.ok("GET", path)["result"]

    def release(self, name, **fields):
        """Returns its view and its zip, once it is made."""
        path = f"/releases/{self.ok('POST', '~/releases', {'name': name, **fields})['id']}"
        self.wait_for_jobs(lambda: self.ok("GET", path)["state"] != "building")
        view = self.ok("GET", path)
        assert view["state"] == "ready", view["failure"]
        return view, Export(io.BytesIO(self.call("GET", f"{path}/download").content))

    def participate(self, code, participant, **fields):
        body = {"participant": participant, **fields}
        return replace(self, token=self.ok("POST", f"/invites/{code}/participate", body)["token"])

    def finish(self, **query):
        """Accepts every suggestion, and returns the export."""
        while self.vote():
            pass
        return self.export(**query)

    def export(self, **query):
        self.progress()
        response = self.call("GET", "~/export", params=query)
        assert response.status_code == 200, response.text
        return Export(io.BytesIO(response.content))


def answer(task, tips=None):
    return {
        "targets": [
            {"id": target["id"], "tips": target["suggested"] if tips is None else list(tips)}
            for target in task["targets"]
        ]
    }


def answers_to(tasks, tips=None):
    return [{"task_id": task["id"], **answer(task, tips)} for task in tasks]


def rung(target, size):
    """The `size` tips that AutoSke keeps longest."""
    return sorted(target["axis"]["ladders"]["autoske"]["pool"][:size])


def keeping(size):
    return lambda target: rung(target, size)


def points_of(target, tips):
    return sorted(target["tips"][tip]["point"] for tip in tips)


class Export(zipfile.ZipFile):
    @property
    def rows(self):
        return {row["name"]: row for row in csv.DictReader(io.StringIO(self.text("measures.csv")))}

    def text(self, path):
        return self.read(path).decode()

    def json(self, path):
        return json.loads(self.read(path))

    def mask(self, path):
        return np.asarray(Image.open(io.BytesIO(self.read(path)))) == 255

    def endpoints(self, name, target=0):
        return self.json(f"graph/{name}.json")["targets"][target]["endpoints"]
