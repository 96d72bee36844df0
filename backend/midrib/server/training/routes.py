from fastapi import APIRouter

from midrib.server.caller import Caller
from midrib.server.datasets.access import working_seat
from midrib.server.decisions.tables import Review
from midrib.server.fields import PathId
from midrib.server.members.actions import lock_own_member
from midrib.server.problems import ConflictError
from midrib.server.tasks.access import own_task
from midrib.server.training import actions
from midrib.server.training.schemas import Feedback

router = APIRouter(tags=["training"])


@router.get("/tasks/{task_id}/feedback")
def read_feedback(task_id: PathId, caller: Caller) -> Feedback:
    """The gold of a training task that has been answered."""
    with caller.reading() as (db, user):
        held = own_task(db, user, task_id)
        task, seat = held.task, held.seat
        if task.kind != "training" or task.state != "submitted":
            raise ConflictError("Only an answered training task has feedback.")
        return Feedback(
            gold=db.get_one(Review, task.gold_id).tips,
            agreement=task.agreement,
            training=actions.view_training(db, seat),
        )


@router.post("/datasets/{dataset_id}/training", status_code=204)
def train_again(dataset_id: PathId, caller: Caller) -> None:
    """Starts another round after a failed one, on gold items that the caller has not seen."""
    with caller.writing() as (db, user):
        seat = working_seat(db, user, dataset_id)
        actions.try_again(db, seat, lock_own_member(db, seat))
