"""A dataset's own model, while a scripted person corrects its proposals.

The corrected outlines keep some of the proposal's errors, and so favour the model that made it.
This shows whether better models take over all the same. Every second picture is in the test split,
and is never finished. The F1 is on those, against the set's own masks.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean

import numpy as np
import typer
from scipy import ndimage
from sqlalchemy import select

from benchmarks.support.thin_sets import ThinPicture, read_set
from midrib.evaluation.detection.centre_lines import TOLERANCE, score_masks
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.stored.outlines import read_proposals
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.jobs.presence import announce_worker
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.store.ownership import claim_if_free
from midrib.server.store.tables import Item
from midrib.skeleton.arrays import Mask
from tests.support.dataset_models import outline_task, run_model_jobs
from tests.support.people import PASSWORD, Person
from tests.support.sites import serving_in_process

_TOUCHING = np.ones((3, 3), np.bool_)


def corrected(proposal: Mask, truth: Mask, shortest: int, care: float) -> Mask:
    """Mends the share `care` of the missed and false stretches that have `shortest` pixels."""
    random = np.random.default_rng(0)

    def noticed(shape: Mask, other: Mask) -> Mask:
        """The pixels of `shape` that belong to those of its stretches that are far from `other`."""
        line = thin(shape)
        errors, count = ndimage.label(
            line & (ndimage.distance_transform_edt(~thin(other)) > TOLERANCE), _TOUCHING
        )
        is_noticed = (np.bincount(errors.ravel()) >= shortest) & (random.random(count + 1) < care)
        is_noticed[0] = False
        stretches = ndimage.binary_dilation(is_noticed[errors], _TOUCHING, TOLERANCE)
        nearest = ndimage.distance_transform_edt(~line, return_distances=False, return_indices=True)
        return np.asarray(shape & stretches[tuple(nearest)])

    return proposal & ~noticed(proposal, truth) | noticed(truth, proposal)


def waiting_proposals(site: Site, pictures: dict[str, ThinPicture]) -> dict[str, Mask]:
    waiting = select(Item.name, Item.proposals).filter_by(state="outlining", proposed_by="dataset")
    with site.read() as db:
        rows = db.execute(waiting).all()
    shapes = {name: np.zeros_like(pictures[name].mask) for name, _ in rows}
    for name, digest in rows:
        for proposal in read_proposals(site.storage.read(digest or "")).proposals:
            shapes[name] |= proposal.shape.decode()
    return shapes


def simulate(
    site: Site, manager: Person, pictures: dict[str, ThinPicture], count: int, care: float
) -> None:
    tested, items, shown = sorted(pictures)[1::2], manager.items(), dict[str, Mask]()
    manager.curate("split", [items[name]["id"] for name in tested], split="test")
    print("| Finished | Seconds | Models | F1 of the model in use |")
    for finished in range(1, count + 1):
        while (task := outline_task(manager))["item"]["name"] in tested:
            manager.ok("PUT", f"/tasks/{task['id']}/skip")
        truth = pictures[name := task["item"]["name"]].mask
        manager.outline(corrected(shown[name], truth, 10, care) if shown else truth, task=task)
        start = time.process_time()
        run_model_jobs(site)
        seconds, shown = time.process_time() - start, waiting_proposals(site, pictures)
        states = ", ".join(model["state"] for model in manager.ok("GET", "~/model")["models"])
        f1 = fmean(score_masks(shown[name], pictures[name].mask).f1 for name in tested)
        print(f"| {finished} | {seconds:.0f} | {states} | {f1:.3f} |", flush=True)


def main(networks: Path, name: str = "cracks", count: int = 5, care: float = 1) -> None:
    """NETWORKS is the folder of the public sets. The seconds are of the CPU, for all jobs."""
    pictures = {picture.path.stem: picture for picture in read_set(networks, name)}
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Site(Settings(data_dir=Path(folder), admin_password=PASSWORD))) as site,
    ):
        migrate(site.database)
        claim_if_free(site.database, site.storage)
        ensure_admin(site)
        with serving_in_process(site) as http, announce_worker(site.database, ["gpu"]):
            admin = Person.signed_in(http, "admin", lambda _: run_model_jobs(site))
            files = {each.path.name: each.path.read_bytes() for each in pictures.values()}
            manager = admin.with_dataset(
                files, source="image", structure="network", trains_model=True, votes_needed=1
            )
            simulate(site, manager, pictures, count, care)


if __name__ == "__main__":
    typer.run(main)
