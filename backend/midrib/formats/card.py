"""A release's dataset card."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

from pydantic import BaseModel

from midrib.formats.folder import FolderItem
from midrib.formats.markdown import as_text, without_html


class Card(BaseModel):
    dataset: str
    release: str
    date: str
    guidelines: str
    simulated_votes: bool
    items: int = 0
    targets: int = 0
    votes: int = 0
    splits: dict[str, int] = {}
    rules: dict[str, int] = {}
    agreement: float | None = None
    reconstruction_error: float | None = None
    simplicity: float | None = None

    def counting(self, items: Iterable[FolderItem]) -> Iterator[FolderItem]:
        """Passes the items on, and has its figures once they have all gone by."""
        values: dict[str, list[float]] = {
            "agreement": [],
            "reconstruction_error": [],
            "simplicity": [],
        }
        splits, rules = Counter[str](), Counter[str]()
        for item in items:
            self.items += 1
            self.targets += len(item.measures)
            self.votes += item.measures[0]["votes"] if item.measures else 0
            splits.update([item.split] if item.split else [])
            for measures in item.measures:
                rules[measures["rule"]] += 1
                for name, own in values.items():
                    own += [] if measures[name] is None else [measures[name]]
            yield item
        self.splits, self.rules = dict(splits), dict(rules)
        for name, own in values.items():
            setattr(self, name, round(fmean(own), 4) if own else None)

    def as_markdown(self) -> str:
        rows = {
            "Items": self.items,
            "Targets": self.targets,
            "Votes": self.votes,
            **{f"Items in {split}": count for split, count in self.splits.items()},
            **{f"Targets decided by {rule}": count for rule, count in self.rules.items()},
            "Mean agreement between two votes": self.agreement,
            "Mean reconstruction error": self.reconstruction_error,
            "Mean simplicity": self.simplicity,
        }
        table = [f"| {name} | {value} |" for name, value in rows.items() if value is not None]
        paragraphs = [
            f"# {as_text(self.dataset)}, release {as_text(self.release)}",
            f"Skeleton ground truth, made with Midrib and frozen on {self.date}.",
            "Some of its votes were made by code, not by people." if self.simulated_votes else "",
            "\n".join(["| | |", "|---|--:|", *table]),
            "## Guidelines",
            without_html(self.guidelines) or "None were given.",
        ]
        return "\n\n".join(filter(None, paragraphs)) + "\n"
