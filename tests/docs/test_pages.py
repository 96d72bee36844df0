"""The Markdown pages link to things that exist, and quote labels that the frontend has."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])
GUIDES = [DOCS / "tutorial.md", *DOCS.glob("volunteers/*.md"), *DOCS.glob("managers/*.md")]
# The frontend builds these from pieces, so its source does not have them whole.
COMPOSED_LABELS = {
    "Start pruning",
    "Start tracing",
    "Import 6 items",
    "Freeze 1.0",
    "Switch learning off",
}
DEMO_DATASETS = {"Demo shapes", "Demo network", "Demo photographs"}


def page_name(page):
    return page.relative_to(ROOT).as_posix()


@cache
def blocks_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline_tokens(page):
    return [token for block in blocks_of(page) for token in block.children or []]


def links_of(page):
    """Each relative link and picture, as the path that it leads to and its anchor."""
    for token in inline_tokens(page):
        if token.type in ("link_open", "image"):
            address = urlsplit(token.attrs.get("href") or token.attrs["src"])
            if not address.scheme:
                path = (page.parent / unquote(address.path)).resolve() if address.path else page
                yield path, unquote(address.fragment)


def anchors_of(page):
    """GitHub's rule: lower case, no punctuation, hyphens for spaces, and a number on a repeat."""
    blocks, seen = blocks_of(page), Counter()
    for index, block in enumerate(blocks):
        if block.type == "heading_open":
            text = "".join(token.content for token in blocks[index + 1].children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_every_link_anchor_and_picture_resolves(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_every_page_and_picture_can_be_reached_from_the_readme():
    reached, waiting = set(), [ROOT / "README.md"]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            if path in PAGES:
                waiting += [linked for linked, _ in links_of(path)]
    assert {*PAGES, *DOCS.glob("images/*")} - reached == set()


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {path for path, _ in links_of(index)} == {index}


def test_every_label_that_a_guide_quotes_is_in_the_frontend():
    """In the guides, bold text that starts with a capital letter is a label on the screen."""
    sources = (ROOT / "frontend/src").rglob("*.ts*")
    text = " ".join(path.read_text("utf-8") for path in sources if ".test." not in path.name)
    frontend = " ".join(text.split())
    missing = set()
    for page in GUIDES:
        for bold in re.findall(r"\*\*([^*]+)\*\*", page.read_text("utf-8")):
            label = " ".join(bold.split())
            if label[0].isupper() and label not in frontend:
                missing.add(label)
    assert missing - COMPOSED_LABELS - DEMO_DATASETS == set()
