"""The reread preview job reports what reading drawn items again would change and cost."""

from collections.abc import Iterator

from sqlalchemy import func, select

from midrib.errors import AmbiguityError, InputError
from midrib.formats.gt.scale import choose_scale
from midrib.server.core.items.geometry.mend_preview import vote_outlooks
from midrib.server.core.items.geometry.sketches import sketch_target
from midrib.server.core.items.scales import given_scale, scale_of
from midrib.server.core.items.version import version_of
from midrib.server.features.rereading.actions import is_drawn_in
from midrib.server.features.rereading.jobs import REREADING_PREVIEW, PreviewSubject
from midrib.server.features.rereading.new_reading import Correspondence, NewReading
from midrib.server.features.rereading.schemas import MOST_ITEMS, ItemRereading, RereadingPreview
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Pick, Report, Target
from midrib.skeleton.pruned_skeleton import Skeleton


def preview_rereading(job: JobRun[PreviewSubject]) -> None:
    site, asked = job.site, job.payload
    with site.read() as db:
        dataset = db.get_one(Dataset, db.get_one(Report, asked.id).dataset_id)
        is_asked = is_drawn_in(dataset.id) & (Item.id > (asked.after_id or 0))
        if asked.item_id is not None:
            is_asked &= Item.id == asked.item_id
        items = db.scalars(select(Item).where(is_asked).order_by(Item.id).limit(MOST_ITEMS)).all()
        count = db.scalar(select(func.count(Item.id)).where(is_asked)) or 0
        outcomes = [ItemRereading(id=i.id, name=i.name, version=version_of(db, i)) for i in items]
    for done, (item, outcome) in enumerate(zip(items, outcomes, strict=True)):
        job.report(done, len(items))
        try:
            _fill_in(outcome, site, dataset, item, asked)
        except InputError as error:
            outcome.refusal, outcome.needs_unit = str(error), isinstance(error, AmbiguityError)
    preview = RereadingPreview(
        **asked.model_dump(exclude={"id"}), items=outcomes, later_items=count - len(items)
    )
    with site.write() as db:
        REREADING_PREVIEW.store_result(db, asked.id, preview)


def _fill_in(
    outcome: ItemRereading, site: Site, dataset: Dataset, item: Item, asked: PreviewSubject
) -> None:
    reading = NewReading.of(site, dataset, item, asked.tracing_unit)
    suggestions = [shape.prepare(dataset.structure).suggestion for shape in reading.shapes]
    relation = Correspondence.of(site, item, [each.axis for each in suggestions])
    carried: dict[str, bool] = {}
    with site.read() as db:
        for position, mapping in enumerate(relation.mappings):
            source = relation.sources[position] if relation.has_same_targets else 0
            for vote in vote_outlooks(db, item, position, mapping, suggestions[source].choice):
                carried[vote.username] = carried.get(vote.username, True) and vote.is_carried
        picks = select(func.count(Pick.id)).join(Target)
        current = picks.filter_by(item_id=item.id, revision=item.revision)
        outcome.picks_lost = db.scalar(current) or 0
    outcome.repairs_lost = len(item.repairs or [])
    outcome.is_moved = relation.is_moved
    outcome.votes_kept = sum(carried.values())
    outcome.votes_lost = len(carried) - outcome.votes_kept
    outcome.ends_review, outcome.ends_gold = item.is_reviewed, item.is_gold
    outcome.notes = [*_changes(dataset, item, reading, relation), *reading.notes]
    if asked.item_id:
        dropped = (relation.has_same_targets and item.dropped_targets) or {}
        outcome.sketches = [
            sketch_target(shape.cleaned.shape, Skeleton.of(axis, choice))
            for at, shape in enumerate(reading.shapes)
            for axis, choice, _ in [suggestions[at]]
            if str(at) not in dropped
        ]


def _changes(
    dataset: Dataset, item: Item, reading: NewReading, relation: Correspondence
) -> Iterator[str]:
    stated = reading.stated.scale if reading.stated else None
    scale = choose_scale(given_scale(item), given_scale(dataset), stated).scale
    if not scale.agrees_with(scale_of(item, dataset).scale):
        yield (
            "It will be measured in pixels." if scale.unit == "px" else f"A pixel will be {scale}."
        )
    if not relation.has_same_targets:
        count = len(reading.shapes)
        yield f"It will have {count:,} target{'s' * (count != 1)}, which are not those that it has."
        if item.target_labels or item.dropped_targets:
            yield "Its targets lose the labels that managers gave them, and dropped ones return."
    if item.is_flagged:
        yield "Its flags and fix proposals are about the drawing, and will end."
