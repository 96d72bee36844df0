import json

import pytest
from markdown_it import MarkdownIt

from midrib.formats.gt.folder import FolderContents, FolderItem
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.writer import folder_files
from midrib.formats.release.card import Card, card_as_markdown


def readme(dataset="A", release="1", guidelines=""):
    """The inline tokens of each block, as a renderer that allows HTML reads them."""
    card = Card(
        dataset=dataset, release=release, guidelines=guidelines, date="", simulated_votes=False
    )
    blocks = MarkdownIt("commonmark").enable("strikethrough").parse(card_as_markdown(card, "", {}))
    assert "html_block" not in {block.type for block in blocks}
    return [block.children for block in blocks if block.children]


@pytest.mark.parametrize(
    "name",
    ["<script>a</script>", "[a](http://b.c) ![](d)", r"*a* _b_ `c` ~~d~~ \<e> &amp;", "www.a.b #"],
)
def test_names_are_text_in_a_releases_readme(name):
    heading = [(token.type, token.content) for token in readme(name, name)[0]]
    assert heading == [("text", f"{name}, release {name}")]


def test_guidelines_stay_markdown_but_their_html_is_text():
    *_, script, line = readme(guidelines="<script>a</script>\n\n**Keep** <i>it <https://a.b>")
    assert [token.content for token in script] == ["<script>a</script>"]
    kinds = {token.type for token in line}
    assert kinds == {"text", "strong_open", "strong_close", "link_open", "link_close"}


@pytest.mark.parametrize("step", [1, -1])
def test_two_items_never_share_a_file(step):
    items = [
        FolderItem("a", {"mat/{}.0.mat": b"a", "mat/{}.1.mat": b"its second"}, []),
        FolderItem("A.0", {"mat/{}.mat": b"A.0"}, []),
    ][::step]
    files = dict(folder_files(items, Manifest.new("voted", {}, FolderContents(("mat",)))))
    first, second = (item.name for item in items)
    ((path, name),) = json.loads(files["manifest.json"])["renamed"].items()
    assert (path.lower(), name, files[path]) == ("mat/a.0~2.mat", second, second.encode())
    assert files[f"mat/{first[0]}.0.mat"] == first.encode()
