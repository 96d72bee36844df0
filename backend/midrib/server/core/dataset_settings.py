"""A dataset's settings, with their ranges and defaults, and its stored fit.

Each setting is a column, which the migrations keep up to date. The fit is JSON, and is brought up
to date in `read_fit`.
"""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from midrib.choices import Foreground, Holes, Integration, MaskMode, Source, Structure, Workspace
from midrib.formats.gt.scale import PixelHeight, PixelSize, Unit
from midrib.formats.stored.standard import Standard, read_standard
from midrib.server.core.fields import Name, Prose, Schema, Share


def _fit_for_xml(label: str) -> str:
    if "\ufffe" in label or "\uffff" in label:
        raise ValueError("must be printable text")
    return label


MOST_LABELS = 9  # the keys 1 to 9 give them

VoteCount = Annotated[int, Field(ge=1, le=50)]
SmallCount = Annotated[int, Field(ge=0, le=50)]
MixedShare = Annotated[float, Field(ge=0, le=0.5)]
_StrandLabel = Annotated[Name, AfterValidator(_fit_for_xml)]
StrandLabels = Annotated[
    list[_StrandLabel],
    Field(
        max_length=MOST_LABELS,
        description="The labels that people can give to strands, such as `artery`.",
    ),
]


class NewDataset(Schema):
    name: Name
    votes_needed: VoteCount = 3
    source: Source = "shape"
    structure: Structure = Field(
        default="shape", description="A network has cuts and crossings, and a tree roots as well."
    )
    labels: StrandLabels = Field(default_factory=list)
    strands_cross: bool = Field(
        default=True,
        description="If false, as for cracks, no crossing is suggested or offered in the editor.",
    )
    pixel_size: PixelSize | None = None
    pixel_height: PixelHeight | None = None
    unit: Unit = "px"
    guidelines: Prose = Field(default="", description="Markdown.")
    holes: Holes | None = Field(
        default=None,
        description="How shapes are cleaned. If null: `small` for masks, `pinholes` for polygons,"
        " and otherwise `keep`.",
    )
    foreground: Foreground = "auto"
    masks: MaskMode = Field(
        default="auto",
        description="Whether a mask is one shape or has a value for each target. For a network, "
        "the default is `binary`.",
    )
    extra_tips: SmallCount = Field(
        default=0, description="How many tips the suggestion adds to AutoSke's best rung."
    )
    accept_score: Share | None = Field(
        default=None,
        description="Proposals with at least this score are accepted with no person. If null, "
        "none are.",
    )
    outliner_prunes: bool = Field(
        default=False,
        description="Whoever outlines an item goes straight on to prune it. For "
        "networks or trees with one vote, the default is true.",
    )
    rule: Integration = Field(
        default="paper", description="For a network or a tree, the default is `majority`."
    )
    extra_votes: SmallCount = Field(
        default=0, description="How many more votes an item gets if its voters disagree."
    )
    extra_votes_below: Share = Field(
        default=0.9, description="An item gets `extra_votes` if its votes agree less than this."
    )
    training_items: SmallCount = Field(
        default=0, description="Gold items that a newcomer does first."
    )
    pass_agreement: Share = Field(
        default=0.9,
        description="The mean agreement with the gold that a newcomer needs to qualify.",
    )
    gold_share: MixedShare = Field(
        default=0, description="The share of tasks that are hidden gold."
    )
    learns: bool = Field(default=True, description="The suggestion is fitted to the decisions.")
    trains_model: bool = Field(
        default=False,
        description="A model learns from the finished photographs, and proposes for the rest.",
    )
    shows_outcomes: bool = Field(
        default=False, description="People may see the decision on a final item that they voted on."
    )
    workspace: Workspace = Field(
        default="choice",
        description="Where volunteers prune: the grid, the editor, or the one that they choose.",
    )
    check_share: MixedShare = Field(
        default=0.05, description="The share of a grid's tiles that are attention checks."
    )
    stop_early: bool = Field(
        default=False, description="No vote is asked for that cannot change the decision."
    )
    allows_fixes: bool = Field(
        default=True, description="Volunteers may fix a wrong shape while they prune it."
    )
    is_study: bool = Field(
        default=False,
        description="Whether this is a perception study, in which people pick one of several "
        "skeletons and make no ground truth.",
    )
    study_groups: int = Field(default=3, ge=1, le=12)
    is_paused: bool = False


class Fit(Schema):
    """A standard learned from a dataset's decisions, and how well it does.

    The edits are the mean for a target, on decisions that the fit had not seen.
    """

    decisions: int = Field(description="The number that it used. A repeated shape counts once.")
    standard: Standard | None = Field(description="Null while there are too few.")
    default_edits: float | None
    edits: float | None
    beats_default: bool
    endpoints: float | None = Field(default=None, description="The decisions' mean number.")
    default_endpoints: float | None = Field(
        default=None, description="The default suggestions' mean number."
    )


class StoredFit(Fit):
    last_decision_id: int


def read_fit(stored: dict[str, Any] | None) -> StoredFit | None:
    """Reads the column `Dataset.fit`. A field that an earlier version lacked gets its default."""
    if not stored:
        return None
    standard = stored["standard"] and read_standard(stored["standard"])
    return StoredFit.model_validate(stored | {"standard": standard})
