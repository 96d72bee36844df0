"""The bodies of drafts and submissions, and how each becomes what is stored.

Nothing here lists an answer's fields, so a new field is stored without a change to this module.
"""

from typing import Annotated, Any

from pydantic import Field, StringConstraints

from midrib.server.core.access.permissions import Membership
from midrib.server.core.fields import STORED, Count
from midrib.server.core.tasks.kinds import KINDS, Answer
from midrib.server.core.tasks.task_row import TaskRow

MAX_EDITOR_STATE = 1_000_000

EditorState = Annotated[str, StringConstraints(max_length=MAX_EDITOR_STATE, pattern=r"^[^\x00]*$")]


class Draft(Answer):
    editor_state: EditorState | None = Field(
        default=None,
        description="The editor's own notes, such as what Undo brings back. Only drafts keep them.",
    )


class VersionedAnswer(Draft):
    version: Count | None = Field(
        default=None,
        description="The task's version, as last seen. If it has a newer one, the reply is 409.",
    )


_KINDS_FIELDS = {name for kind in KINDS.values() for name in kind.answer.model_fields}
_SHARED_FIELDS = Answer.model_fields.keys() - _KINDS_FIELDS
_DRAFT_FIELDS = Draft.model_fields.keys() - Answer.model_fields.keys()


def checked_answer(
    membership: Membership, task: TaskRow, body: Answer, *, is_final: bool
) -> Answer:
    """The answer in its canonical form, less any fields that belong to other kinds of task."""
    kind = KINDS[task.kind]
    given = {name: getattr(body, name) for name in (*kind.answer.model_fields, *_SHARED_FIELDS)}
    return Answer(**given | dict(kind.check(membership, task, body, is_final)))


def checked_draft(membership: Membership, task: TaskRow, body: Draft) -> dict[str, Any]:
    """The draft as it is stored. A field that only drafts have is left out while it is empty."""
    answer = checked_answer(membership, task, body, is_final=False).model_dump(mode="json")
    notes = body.model_dump(mode="json", include=_DRAFT_FIELDS)
    return answer | {name: value for name, value in notes.items() if value not in (None, "")}


def read_saved(stored: dict[str, Any]) -> Draft | Answer:
    """Reads a draft or a submission that any version has stored."""
    schema = Draft if stored.keys() & _DRAFT_FIELDS else Answer
    return schema.model_validate(stored, context=STORED)
