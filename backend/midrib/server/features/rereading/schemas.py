from pydantic import Field

from midrib.choices import TracingUnit
from midrib.server.core.fields import Count, Schema
from midrib.server.core.reports import ReportView
from midrib.server.core.sketch import Sketch

MOST_ITEMS = 2000  # in one preview, and in one request to read them again

_UNIT_HELP = "The unit of each SWC file that states none."


class NewRereadingPreview(Schema):
    tracing_unit: TracingUnit = Field(default="auto", description=_UNIT_HELP)
    item_id: Count | None = Field(default=None, description="If null, the dataset's drawn items.")
    after_id: Count | None = Field(default=None, description="Only the items with a higher id.")


class ItemToReread(Schema):
    id: Count
    version: str | None = Field(
        default=None, max_length=100, description="If it has changed, the item is left as it is."
    )


class NewRereading(Schema):
    tracing_unit: TracingUnit = Field(default="auto", description=_UNIT_HELP)
    items: list[ItemToReread] = Field(max_length=MOST_ITEMS)


class RereadingCount(Schema):
    count: int = Field(description="The items that will be read. The others have changed.")


class ItemRereading(Schema):
    """What reading one item again would do."""

    id: int
    name: str
    version: str
    refusal: str | None = Field(default=None, description="Why it cannot be read again.")
    needs_unit: bool = Field(default=False, description="Another `tracing_unit` ends the refusal.")
    is_moved: bool = Field(default=False, description="The tracing gets another size or place.")
    votes_kept: int = 0
    votes_lost: int = Field(default=0, description="Their voters are asked again for some target.")
    picks_lost: int = Field(default=0, description="In a study, over all its rounds.")
    repairs_lost: int = Field(default=0, description="They were made on the drawing.")
    ends_review: bool = False
    ends_gold: bool = False
    notes: list[str] = Field(default=[], description="What else changes, such as its scale.")
    sketches: list[Sketch] = Field(default=[], description="Only in the preview of one item.")


class RereadingPreview(NewRereadingPreview):
    items: list[ItemRereading] = Field(description=f"The first {MOST_ITEMS:,}.")
    later_items: int = Field(default=0, description="How many follow. `after_id` reaches them.")


class RereadingReport(ReportView[RereadingPreview]):
    pass


class RereadingStatus(Schema):
    drawn: int = Field(description="The items whose axis was drawn from their tracing.")
    waiting: int = Field(description="Those of them that are about to be read again.")
