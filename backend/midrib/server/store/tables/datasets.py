"""The tables of datasets, their members and their counters."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false, true
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import (
    PHOTOGRAPHS,
    Foreground,
    Holes,
    Integration,
    MaskMode,
    Source,
    Structure,
    Workspace,
)
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson


class Dataset(BaseTable):
    __tablename__ = "datasets"
    __table_args__ = (NEVER_REUSE_IDS,)

    name: Mapped[str]
    source: Mapped[Source] = mapped_column(Keyword)
    structure: Mapped[Structure] = mapped_column(Keyword, server_default="shape")
    labels: Mapped[list[str]] = mapped_column(NullableJson, server_default="[]")  # for strands
    removed_labels: Mapped[list[str]] = mapped_column(NullableJson, server_default="[]")
    strands_cross: Mapped[bool] = mapped_column(server_default=true())
    pixel_size: Mapped[float | None]
    pixel_height: Mapped[float | None]
    unit: Mapped[str] = mapped_column(server_default="px")
    votes_needed: Mapped[int]
    extra_tips: Mapped[int]
    holes: Mapped[Holes | None] = mapped_column(Keyword)
    foreground: Mapped[Foreground] = mapped_column(Keyword)
    masks: Mapped[MaskMode] = mapped_column(Keyword, server_default="auto")
    guidelines: Mapped[str]
    accept_score: Mapped[float | None]
    outliner_prunes: Mapped[bool]
    rule: Mapped[Integration] = mapped_column(Keyword)
    extra_votes: Mapped[int]
    extra_votes_below: Mapped[float]
    training_items: Mapped[int]
    pass_agreement: Mapped[float]
    gold_share: Mapped[float]
    learns: Mapped[bool]
    trains_model: Mapped[bool] = mapped_column(server_default=false())
    given_standard: Mapped[dict[str, Any] | None] = mapped_column(NullableJson, deferred=True)
    fit: Mapped[dict[str, Any] | None] = mapped_column(NullableJson, deferred=True)
    is_study: Mapped[bool]
    study_groups: Mapped[int]
    study_round: Mapped[int] = mapped_column(default=1)
    is_paused: Mapped[bool]
    shows_outcomes: Mapped[bool] = mapped_column(server_default=false())
    workspace: Mapped[Workspace] = mapped_column(Keyword, server_default="editor")
    check_share: Mapped[float] = mapped_column(server_default="0.05")
    stop_early: Mapped[bool] = mapped_column(server_default=false())
    allows_fixes: Mapped[bool] = mapped_column(server_default=false())
    puts_some_first: Mapped[bool] = mapped_column(
        server_default=false()
    )  # stays true once it has been
    deleted_at: Mapped[datetime | None]
    is_purged: Mapped[bool] = mapped_column(server_default=false())  # a job is removing its rows
    # Teams that have lost their people. Everyone may have the items that were given to them.
    open_teams: Mapped[list[int] | None] = mapped_column(NullableJson)
    # Keyed hashes of the IDs of erased participants, sorted.
    erased_ids: Mapped[list[str]] = mapped_column(NullableJson, server_default="[]", deferred=True)
    erased_ids_key: Mapped[str | None] = mapped_column(deferred=True)

    @property
    def shows_photographs(self) -> bool:
        return self.source in PHOTOGRAPHS


MemberRole = Literal["manager", "annotator", "viewer"]
MovedBy = Literal["checks", "manager"]
TrainingState = Literal["due", "passed", "failed", "waived"]
EarlyOutcome = Literal["nothing_left", "failed_training", "excluded", "timed_out", "no_consent"]
ParticipantOutcome = Literal["finished", EarlyOutcome]


class Member(BaseTable):
    """A person in a dataset. It is deleted only with the dataset, so pseudonyms never shift."""

    __tablename__ = "members"
    __table_args__ = (
        UniqueConstraint("dataset_id", "user_id"),
        Index(None, "dataset_id", "participant_key", unique=True),
    )

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    role: Mapped[MemberRole] = mapped_column(Keyword)
    removed_at: Mapped[datetime | None]  # they have no access, and their votes still count
    is_excluded: Mapped[bool] = mapped_column(default=False)  # their votes do not count
    cap: Mapped[int | None]
    is_cap_from_invite: Mapped[bool] = mapped_column(server_default=false())
    has_read_guidelines: Mapped[bool] = mapped_column(default=False)
    training: Mapped[TrainingState] = mapped_column(Keyword, default="due")
    round_after: Mapped[int] = mapped_column(default=0)  # the last task of an earlier round
    study_group: Mapped[int | None]  # from 1
    bookmark: Mapped[int] = mapped_column(default=0)  # see `core.tasks.search`
    batch_label: Mapped[str | None]  # the label that their next batch goes on with
    # Their attention checks: see `core.tasks.check_record` and `core.tasks.checks.mixing`.
    checks_passed: Mapped[int] = mapped_column(server_default="0")
    checks_missed: Mapped[int] = mapped_column(server_default="0")
    latest_checks: Mapped[list[bool]] = mapped_column(NullableJson, server_default="[]")
    checks_owed: Mapped[float | None]
    last_batch: Mapped[dict[str, list[int]]] = mapped_column(NullableJson, server_default="{}")
    moved_by: Mapped[MovedBy | None] = mapped_column(Keyword)  # from the grid to the editor
    # The same number in several members makes them a team, to which items can be given.
    teams: Mapped[list[int]] = mapped_column(NullableJson, server_default="[]")
    participant: Mapped[str | None]  # their ID on a platform such as Prolific
    participant_key: Mapped[str | None]
    # The terms of their latest invite. They are copied here, because an invite can be revoked.
    invite_id: Mapped[int] = mapped_column(server_default="0")
    consent: Mapped[str] = mapped_column(server_default="", deferred=True)
    consented_at: Mapped[datetime | None]
    completion_code: Mapped[str | None]
    completion_url: Mapped[str | None]
    outcome_codes: Mapped[dict[str, str]] = mapped_column(NullableJson, server_default="{}")
    done_before: Mapped[int] = mapped_column(server_default="0")  # answers, or a study's picks
    place_taken_at: Mapped[datetime | None]
    has_lost_place: Mapped[bool] = mapped_column(server_default=false())  # to a replacement
    outcome: Mapped[ParticipantOutcome | None] = mapped_column(Keyword)
    outcome_at: Mapped[datetime | None]
    # Over all the invites that they took:
    taken_invites: Mapped[list[int]] = mapped_column(NullableJson, server_default="[]")
    given_codes: Mapped[list[dict[str, Any]]] = mapped_column(NullableJson, server_default="[]")


class Invite(BaseTable):
    __tablename__ = "invites"
    __table_args__ = (NEVER_REUSE_IDS,)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    role: Mapped[MemberRole] = mapped_column(Keyword)
    expires_at: Mapped[datetime]
    uses: Mapped[int] = mapped_column(server_default="0")
    max_uses: Mapped[int | None]
    cap: Mapped[int | None]
    consent: Mapped[str] = mapped_column(server_default="")
    completion_code: Mapped[str | None]
    completion_url: Mapped[str | None]
    outcome_codes: Mapped[dict[str, str]] = mapped_column(NullableJson, server_default="{}")
    created_by: Mapped[int | None]  # an account. Earlier versions did not record it.


class Illustration(BaseTable):
    __tablename__ = "illustrations"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    digest: Mapped[str]
    media_type: Mapped[str]

    @property
    def path(self) -> str:
        """What the guidelines call it, and where a release has it."""
        return f"illustrations/{self.id}.{self.media_type.removeprefix('image/')}"


class CounterChange(BaseTable):
    """A change to a dataset's totals. See `core.items.counters`."""

    __tablename__ = "tallies"

    dataset_id: Mapped[int] = mapped_column(index=True)  # a foreign key would lock the dataset
    team: Mapped[int] = mapped_column(server_default="0")  # that of the items
    # Items, by state:
    preparing: Mapped[int]
    failed: Mapped[int]
    outlining: Mapped[int]
    open: Mapped[int]
    deciding: Mapped[int]
    reviewing: Mapped[int] = mapped_column(server_default="0")
    final: Mapped[int]
    aside: Mapped[int] = mapped_column(server_default="0")  # these add to no other total
    # Items that are:
    wanting: Mapped[int]  # lacking an outline or a vote
    offered: Mapped[int]
    without_targets: Mapped[int]
    flagged: Mapped[int]
    to_review: Mapped[int]
    reviewed: Mapped[int]
    gold: Mapped[int]
    # Sums over the items:
    targets: Mapped[int]
    votes: Mapped[int]
    grid_votes: Mapped[int] = mapped_column(server_default="0")
    votes_missing: Mapped[int]
    # Work that was done, whether or not it still counts:
    votes_cast: Mapped[int]
    edits: Mapped[int]
