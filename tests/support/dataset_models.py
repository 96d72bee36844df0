"""A dataset that learns, and a stand-in for its model, whose scores a test can set."""

import json
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
from PIL import Image
from sqlalchemy import delete, select, update

from midrib.errors import InputError
from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposal
from midrib.server.store.database import now
from midrib.server.store.tables import Job
from midrib_workers.runner import run_waiting_jobs
from tests.support.shapes import saved, strokes

SIZE = 121, 121
FORK = strokes((10, 60, 110, 60), (60, 60, 60, 110), width=5)
BAR = strokes((10, 20, 110, 20), width=5)


def picture(number):
    """Its first pixel holds its number."""
    coarse = np.random.default_rng(number).integers(0, 255, (24, 24, 3), np.uint8)
    pixels = np.array(Image.fromarray(coarse).resize(SIZE))
    pixels[0, 0] = number
    return Image.fromarray(pixels)


def pictures(*numbers):
    return {f"p{number}.png": saved(picture(number)) for number in numbers}


def learning_dataset(admin, count, **settings):
    settings = {"source": "image", "structure": "network", "trains_model": True} | settings
    settings["outliner_prunes"] = False
    return admin.with_dataset(pictures(*range(count)), votes_needed=1, **settings)


def run_model_jobs(site):
    """Runs every job, until only failed ones are left."""
    for _ in range(30):
        with site.write() as db:
            if not db.scalar(select(Job.id).filter_by(state="queued").limit(1)):
                return
            db.execute(update(Job).filter_by(state="queued").values(due_at=now()))
        for queue in ("cpu", "gpu", "export"):
            run_waiting_jobs(site, queue)
    raise AssertionError("The jobs go on starting each other.")


def outline_task(person):
    """Prunes whatever comes before it."""
    while (task := person.next_task()) and task["kind"] != "outline":
        assert person.submit(task).is_success
    return task


def finish_next(site, person, *shapes):
    """Outlines the next picture, lets the model do its work, and returns the picture's name."""
    task = outline_task(person)
    assert person.outline(*(shapes or [FORK]), task=task).is_success
    run_model_jobs(site)
    return task["item"]["name"]


def model_states(manager):
    return [model["state"] for model in manager.ok("GET", "~/model")["models"]]


@dataclass
class StandIn:
    """It takes the place of `learn` and `load_learned`. Models are numbered from 1."""

    scores: dict = field(default_factory=dict)  # by a model's number; 0.8 if it has none
    sureness: dict = field(default_factory=dict)  # by a picture's number; 0.9 if it has none
    while_training: object = lambda: None
    trainings: list = field(default_factory=list)  # the truths of each, by name
    starts: list = field(default_factory=list)
    scored: set = field(default_factory=set)  # pairs of a model's number and a picture's name

    @property
    def trained_on(self):
        return [sorted(truths) for truths in self.trainings]

    def learn(self, readers, subject, device, *, start, **_):
        truths = {truth.name: truth for truth in (read() for read in readers)}
        self.while_training()
        self.trainings.append(truths)
        self.starts.append(start and json.loads(start)["model"])
        return self.file_of(len(self.trainings))

    def load_learned(self, model, device):
        if not model.startswith(b"{"):
            raise InputError("It is damaged.")
        number = json.loads(model)["model"]

        def score(truth):
            self.scored.add((number, truth.name))
            return self.scores.get(number, 0.8)

        def propose(pixels, report):
            sureness = self.sureness.get(int(pixels[0, 0, 0]), 0.9)
            shape = Rle.of(np.roll(BAR, number, axis=0))
            return [Proposal(label="", score=sureness, shape=shape)], sureness

        return SimpleNamespace(score=score, propose=propose)

    @staticmethod
    def file_of(number):
        return json.dumps({"model": number}).encode()


def skip_general_model(site):
    with site.write() as db:
        db.execute(delete(Job).filter_by(kind="proposals"))
