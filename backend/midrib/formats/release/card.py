"""A release's dataset card, and its `README.md`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, get_args

import yaml
from pydantic import BaseModel, Field

from midrib.choices import Split
from midrib.formats.files.markdown import as_safe_markdown, as_text
from midrib.formats.gt.folder import IGNORE, FolderItem
from midrib.formats.release.control_group import ControlComparison
from midrib.formats.release.credits import LICENCES, Credits
from midrib.formats.release.inventory import Inventory

_MAX_LISTED = 20
_HUB_SPLITS = {"val": "validation"}
# The Hub's id of a licence is SPDX's in lower case, except for these.
_HUB_LICENCES = {"ODC-By-1.0": "odc-by", "ODbL-1.0": "odbl", "PDDL-1.0": "pddl"}


class Reliability(BaseModel):
    agreement: float | None = Field(default=None, description="The mean between two votes.")
    alpha: float | None = Field(
        default=None, description="Krippendorff's alpha: 0 is chance, and 1 is full agreement."
    )
    alpha_interval: tuple[float, float] | None = Field(
        default=None, description="The 95% interval of alpha."
    )
    unchanged_share: float | None = Field(
        default=None, description="The share of votes that kept the suggestion as it was."
    )
    human_f1: float | None = Field(default=None, description="The F1 of one vote against another.")


class Card(Credits, Inventory, Reliability):
    dataset: str
    release: str
    date: str
    guidelines: str
    simulated_votes: bool
    rules: dict[str, int] = {}
    reconstruction_error: float | None = None
    simplicity: float | None = None
    ignoring_items: int | None = Field(
        default=None, description="The items that have an ignore region. Null on an older card."
    )
    control_group: ControlComparison | None = Field(
        default=None, description="Null if no GT began as a learned suggestion or as its control."
    )

    @property
    def summary(self) -> str:
        return (
            self.description or f"Skeleton ground truth for {self.items:,} items, made with Midrib."
        )

    def collect_means(self, items: Iterable[FolderItem]) -> Iterator[FolderItem]:
        """Yield the items unchanged, and set the card's figures after the last one."""
        values: dict[str, list[float]] = {"reconstruction_error": [], "simplicity": []}
        rules, ignoring = Counter[str](), 0
        for item in items:
            ignoring += bool(item.extras.ignored) and IGNORE in item.files
            for measures in item.measures:
                rules[measures["rule"]] += 1
                for name, numbers in values.items():
                    numbers += [] if measures[name] is None else [measures[name]]
            yield item
        self.rules, self.ignoring_items = dict(rules), ignoring
        for name, numbers in values.items():
            setattr(self, name, round(fmean(numbers), 4) if numbers else None)


def read_card(stored: Mapping[str, Any]) -> Card:
    """Read a card that any version has stored. The fields that an older one lacks have defaults."""
    return Card.model_validate(stored)


def card_as_markdown(card: Card, bibtex: str, tables: dict[str, str]) -> str:
    """`tables` has the paths of the release's Parquet files, by split."""
    paragraphs = [
        _front_matter(card, tables) if tables else "",
        f"# {as_text(card.dataset)}, release {as_text(card.release)}",
        as_text(", ".join(author.full_name for author in card.authors)),
        as_safe_markdown(card.description),
        f"Skeleton ground truth, made with Midrib and frozen on {card.date}.",
        "Some of its votes were made by code, not by people." if card.simulated_votes else "",
        _unchecked(card),
        _table(["", ""], _figures(card)),
        "" if card.splits else "No item has a split, so all are in train.",
        *_section("Ignore regions", _ignore_regions(card)),
        *_section("Learned suggestions", _control_group(card.control_group)),
        *_section("Targets by label and split", _labels(card)),
        *_section(_differences_title(card), _differences(card)),
        *_section("Licence", as_text(card.licence) or "None was given."),
        *_section("Sources", as_safe_markdown(card.sources)),
        *_section("Guidelines", as_safe_markdown(card.guidelines) or "None were given."),
        *_section("Citation", "\n".join(f"    {line}" for line in bibtex.splitlines())),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _front_matter(card: Card, tables: dict[str, str]) -> str:
    """Return the YAML from which `datasets` and the Hugging Face Hub take the splits."""
    files = [
        {"split": _HUB_SPLITS.get(split, split), "path": path} for split, path in tables.items()
    ]
    hub_id = _HUB_LICENCES.get(card.licence, card.licence.lower())
    licence = {"license": hub_id} if card.licence in LICENCES else {}
    document = {**licence, "configs": [{"config_name": "default", "data_files": files}]}
    return f"---\n{yaml.safe_dump(document, sort_keys=False)}---"


def _figures(card: Card) -> list[tuple[str, object]]:
    interval = " ({} to {})".format(*card.alpha_interval) if card.alpha_interval else ""
    unsplit = card.items - sum(card.splits.values()) if card.splits else 0
    rows = {
        "Items": card.items,
        "Items that no person checked": card.unchecked or None,
        "Targets": card.targets,
        "Votes": card.votes,
        "Votes from a grid": card.grid_votes,
        "Voters": card.voters,
        **{f"Items in {split}": count for split, count in card.splits.items()},
        "Items with no split, in none of train, val and test": unsplit or None,
        **{f"Targets decided by {rule}": count for rule, count in card.rules.items()},
        "Krippendorff's alpha, with its 95% interval": None
        if card.alpha is None
        else f"{card.alpha}{interval}",
        "Share of votes that changed nothing": card.unchanged_share,
        "F1 of one vote against another": card.human_f1,
        "Mean agreement between two votes, not corrected for chance": card.agreement,
        "Mean reconstruction error": card.reconstruction_error,
        "Mean simplicity": card.simplicity,
    }
    return [(name, value) for name, value in rows.items() if value is not None]


def _unchecked(card: Card) -> str:
    if not card.unchecked:
        return ""
    return (
        f"No person checked {card.unchecked:,} of the {card.items:,} items. A model outlined them, "
        "and they have the suggested skeleton. `manifest.json` lists them under `unchecked`, and "
        "the tables have a column of that name. They have no part in the figures of agreement."
    )


def _ignore_regions(card: Card) -> str:
    if not card.ignoring_items:
        return ""
    return (
        f"In {card.ignoring_items:,} of the {card.items:,} items, some objects have no ground "
        "truth, such as crowds and those that were too small, dropped or unusable. The files in "
        "`ignore/` mark them. Leave those pixels out when you train or score a detector, as "
        "`midrib train` and `midrib evaluate` do."
    )


def _control_group(comparison: ControlComparison | None) -> str:
    if comparison is None:
        return ""
    groups = {"Learned": comparison.learned, "Default (control group)": comparison.control}
    rows = [
        (name, group.items, group.endpoints, group.edits, group.unchanged_share)
        for name, group in groups.items()
        if group
    ]
    headings = ["Items", "Endpoints per target", "Edits per target", "Share accepted unchanged"]
    return (
        "People started from a suggestion that was learned from earlier decisions. One item in ten "
        f"kept the default suggestion, as a control group. {comparison.summary}\n\n"
        f"{_table(['Suggestion', *headings], rows)}"
    )


def _labels(card: Card) -> str:
    used = {split for counts in card.labels.values() for split in counts}
    splits = [split for split in (*get_args(Split), "") if split in used]
    rows = [
        (as_text(label) or "No label", *(counts.get(split, 0) for split in splits))
        for label, counts in card.labels.items()
    ]
    return _table(["Label", *(split or "No split" for split in splits)], rows) if rows else ""


def _differences_title(card: Card) -> str:
    return f"Since release {as_text(card.changes.since)}" if card.changes else "Left out"


def _differences(card: Card) -> str:
    lines = []
    for change, detail, named in card.differences():
        names = ", ".join(map(as_text, named.names[:_MAX_LISTED]))
        rest = ", and the others in `changes.csv`" if named.count > _MAX_LISTED else ""
        what = f"{change.capitalize()} ({detail})" if detail else change.capitalize()
        lines.append(f"- {what}, {named.count:,}: {names}{rest}")
    return "\n".join(lines) or ("Nothing has changed." if card.changes else "")


def _section(title: str, text: str) -> list[str]:
    return [f"## {title}", text] if text else []


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---", *["--:"] * (len(headings) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)
