"""What a kind of task declares. docs/contributors/add-a-task-kind.md shows how to add one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.fields import Schema
from midrib.server.core.items.status import StatusInputs
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Item

_Answer_contra = TypeVar("_Answer_contra", bound=Schema, contravariant=True)


@dataclass(frozen=True, kw_only=True)
class Slot:
    """The rules of a kind for which an item has room for only so many people at once.

    The item offers such a task through its status, so `items.status.status_of` must know the kind.
    """

    is_free: Callable[[StatusInputs], bool]  # whether one more answer would fit
    # For a task that holds a slot, whether its item still wants the answer:
    is_wanted: Callable[[Item], bool]
    wanted_items: ColumnElement[bool]  # the same question in SQL, for resuming open tasks


class MemberProgress(NamedTuple):
    done: int  # all of a person's answers that count as work
    answered: int  # their answers of the kind in question
    slots_left: int  # the slots that they could still take


@dataclass(frozen=True, kw_only=True)
class Handout:
    """How the queue hands out a kind that takes no slot. It tries these before any slot."""

    # The queue picks at random among the items that meet this condition and are new to the person.
    items: ColumnElement[bool]
    # Whether the person's next task should be of this kind. The second argument is a function that
    # says whether they have an item left to prune, at the cost of a search.
    is_due: Callable[[Membership, Callable[[], bool]], bool] = lambda membership, can_prune: True
    # How many more the person will be given at most, for their workload. None sets no limit.
    most_left: Callable[[Membership, MemberProgress], int | None] = lambda membership, _: None


@dataclass(frozen=True, kw_only=True)
class KindView:
    """What a task shows beyond what every task shows."""

    # By the target's id, the skeleton that the editor opens with in place of the suggestion.
    starts_from: Mapping[int, dict[str, Any]] = field(default_factory=dict)
    # The answer that is shown as being in force, in place of the holder's own submission.
    answer_in_force: dict[str, Any] | None = None
    # Gives the kind's own fields of `TaskView`. It runs after the transaction, and may read files.
    fields: Callable[[Storage], Schema] | None = None


def plain_view(db: Session, task: TaskRow) -> KindView:
    return KindView()


def error_if_shape_changed(db: Session, task: TaskRow) -> ConflictError | None:
    if task.is_current:
        return None
    return ConflictError("The shape has changed since you opened it.", "changed")


@dataclass(frozen=True, kw_only=True)
class KindSpec(Generic[_Answer_contra]):
    name: str  # it is stored with each task, and has at most 16 characters
    slot: Slot | None  # None if the kind takes no slot
    counts_as_work: bool  # towards a person's progress, their cap and their pay
    handout: Handout | None  # None if it takes a slot, or if other code makes its tasks

    # The kind's fields of an answer. Whatever else the schema has is kept without being named.
    answer: type[Schema]
    # Raises `InvalidError` for a wrong answer. Its last argument is false for a draft. It returns
    # the fields that it has put in a canonical form, so that equal answers compare as equal.
    check: Callable[[Membership, TaskRow, _Answer_contra, bool], Mapping[str, Any]]
    # What a submission does, once it is stored. The task is as it was before the submission.
    apply: Callable[[Session, Storage, TaskRow, _Answer_contra], None]
    view: Callable[[Session, TaskRow], KindView]

    # The rest suits most kinds as it is.
    shown_as: str | None = None  # the kind that its holder is told, if that is another
    is_for_managers: bool = False  # only a manager may have one, even an excluded manager
    # Whether it is the person's one turn at this revision, so that the queue gives them no other.
    uses_turn: bool = True
    is_only_in_batches: bool = False  # the editor's queue withdraws such a task if it is still open
    # What a flag does instead of reaching the item. None lets it reach the item.
    takes_flag: Callable[[Session, TaskRow], object] | None = None
    cannot_skip: str | None = None  # the reason, if it can be neither skipped nor flagged
    # Why an answer could no longer count. None means that it could.
    why_closed: Callable[[Session, TaskRow], ConflictError | None] = error_if_shape_changed
    # Whether repeating a submission is refused once `why_closed` has a reason.
    refuses_late_repeat: bool = False
    # Runs just before a submission is accepted, and can still refuse it.
    hold_back: Callable[[Session, TaskRow, dict[str, Any]], ConflictError | None] | None = None
    # A condition on a task and its item: the answer can be corrected in a later revision.
    correctable_later: ColumnElement[bool] | None = None

    @property
    def returns_after_skip(self) -> bool:
        """Whether a person who asks for their skipped items gets such a task again."""
        return self.counts_as_work and not self.is_only_in_batches
