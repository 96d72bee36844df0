"""The routes for a study's participants and managers."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Response

from midrib.formats.stored.axis import read_axis
from midrib.server.core.access.permissions import (
    lock_working_membership,
    managed_dataset,
    viewable_dataset,
    working_membership,
)
from midrib.server.core.errors import ConflictError
from midrib.server.features.studies import actions
from midrib.server.features.studies.report import build_report
from midrib.server.features.studies.schemas import (
    GroupTotal,
    NewPick,
    ParticipantTotal,
    Question,
    Round,
    RoundProgress,
    Sheet,
    StudyReport,
)
from midrib.server.store.tables import Item
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import CsvResponse, attachment_headers, csv_of
from midrib.server.web.limited_sign_ins import targets_picked_earlier
from midrib.server.web.parameters import PathId
from midrib.server.web.pictures import PictureResponse, item_picture_response

TargetId = Annotated[int, Path(ge=0, lt=2**53)]

router = APIRouter(prefix="/datasets/{dataset_id}/study", tags=["studies"])


@router.post("/sheet")
def open_sheet(dataset_id: PathId, caller: Caller) -> Sheet:
    """Starts or resumes the caller's part in this round."""
    with caller.writing() as (db, user):
        sheet = actions.open_sheet(db, lock_working_membership(db, user, dataset_id))
        earlier = targets_picked_earlier(db, user)
    sheet.lines = [line for line in sheet.lines if line.target_id not in earlier]
    return sheet


@router.get("/targets/{target_id}")
def read_question(dataset_id: PathId, target_id: TargetId, caller: Caller) -> Question:
    with caller.reading() as (db, user):
        target = actions.study_target(db, working_membership(db, user, dataset_id), target_id)
        candidates, digest = actions.candidates_of(target), target.axis
    axis = read_axis(caller.site.storage.read(digest))
    return Question(axis=axis, candidates=candidates)


@router.get("/targets/{target_id}/picture", response_class=PictureResponse)
def read_study_picture(dataset_id: PathId, target_id: TargetId, caller: Caller) -> Response:
    """Returns the target's picture, unless the caller is to see the shape alone."""
    with caller.reading() as (db, user):
        membership = working_membership(db, user, dataset_id)
        item = db.get_one(Item, actions.study_target(db, membership, target_id).item_id)
        if (
            session := actions.current_study_session(db, membership)
        ) is None or session.context == "shape":
            raise ConflictError("In this round you see the shape alone.", "round")
    return item_picture_response(caller.site.storage, item, "private, max-age=600")


@router.put("/targets/{target_id}/pick", status_code=204)
def save_pick(dataset_id: PathId, target_id: TargetId, body: NewPick, caller: Caller) -> None:
    """Stores the caller's pick, which can be changed until the round ends."""
    with caller.writing() as (db, user):
        actions.save_pick(db, lock_working_membership(db, user, dataset_id), target_id, body)


@router.get("/round")
def read_round(dataset_id: PathId, caller: Caller) -> RoundProgress:
    """Returns the caller's progress in this round. Unlike `sheet`, it starts nothing."""
    with caller.reading() as (db, user):
        return actions.round_progress(db, working_membership(db, user, dataset_id))


@router.put("/round", status_code=204)
def start_round(dataset_id: PathId, body: Round, caller: Caller) -> None:
    """Ends this round for good, and moves each group on to its next context."""
    with caller.writing() as (db, user):
        actions.start_round(db, managed_dataset(db, user, dataset_id), body.number)


@router.get("/report")
def read_report(dataset_id: PathId, caller: Caller) -> StudyReport:
    with caller.reading() as (db, user):
        return build_report(db, viewable_dataset(db, user, dataset_id))


@router.get("/report.csv", response_class=CsvResponse)
def download_report(
    dataset_id: PathId, caller: Caller, by: Literal["groups", "participants"] = "groups"
) -> Response:
    with caller.reading() as (db, user):
        dataset = viewable_dataset(db, user, dataset_id)
        columns = (GroupTotal if by == "groups" else ParticipantTotal).model_fields
        table = csv_of(list(columns), getattr(build_report(db, dataset), by))
        return CsvResponse(table, 200, attachment_headers(f"{dataset.name} {by}", "csv"))
