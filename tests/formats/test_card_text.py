"""A release's card, as a Markdown reader and the Hugging Face Hub take it."""

import re

import pytest
import yaml
from markdown_it import MarkdownIt

from midrib.formats.release.card import Card, card_as_markdown
from midrib.formats.release.credits import LICENCES

# Those of https://huggingface.co/docs/hub/repositories-licenses that Midrib's licences have.
HUB_IDS = """cc-by-4.0 cc-by-sa-4.0 cc-by-nc-4.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-nc-nd-4.0
cc0-1.0 odc-by odbl pddl cdla-permissive-1.0 cdla-sharing-1.0 mit apache-2.0 bsd-3-clause"""


def card(tables=(), **fields):
    facts = {"dataset": "D", "release": "1", "date": "2020-01-01", "simulated_votes": False}
    return card_as_markdown(Card(**facts, **{"guidelines": ""} | fields), "@misc{}", dict(tables))


def rendered(markdown, tables=True):
    """By a reader that lets every tag and address through."""
    reader = MarkdownIt().enable("table" if tables else [])
    reader.validateLink = lambda address: True
    return reader.render(markdown)


@pytest.mark.parametrize("field", ["description", "sources", "guidelines"])
@pytest.mark.parametrize(
    "text",
    [
        "```\nopen",
        "~~~~ py\r\nopen\r\n~~~",
        "  `````\n```",
        "- a\n  ```\n  b",
        "> ```",
        "<!-- open",
        "<pre>\n```\n</pre>\n<script>",
        "[a](javascript:alert(1))",
        "[a]( \n JaVaScRiPt:alert(1) 'b')",
        "> [a](\n> javascript:alert(1))",
        "[a](<javascript:alert(1)>) [b](< javascript:alert(1)>)",
        "[a](javascript&colon;x) [b](&#106;avascript:x) [c](javascript\\:x)",
        "![a](data:text/html,b) [b](vbscript:x) [c](file:///etc)",
        "[a]\n\n[a]:\n  javascript:alert(1)",
        "<javascript:alert(1)>",
        "| a | b |\n|-|-|\n| `x | [a](javascript:x) <script> ` |",
        "| a | b |\n|-|-|\n| ` | `<script>` |",
    ],
)
def test_users_text_opens_no_block_and_runs_no_script(field, text):
    for tables in (True, False):
        page = rendered(card(**{field: text}), tables)
        assert page.endswith("<h2>Citation</h2>\n<pre><code>@misc{}\n</code></pre>\n")
        assert not re.search("<script|<!--|href=|src=", page)


def test_ordinary_markdown_is_left_as_it_is():
    text = (
        "[a](https://example.org/a?b=c&d) ![b](illustrations/1.png) [c](mailto:a@example.org)\n"
        '[d](#top) [e](page "Note: e") <https://example.org> `<b>` and `a[0](x:y)`\n\n'
        "[f]: http://example.org\n\n```html\n<b>[a](javascript:x)</b>\n```"
    )
    assert f"\n\n{text}\n\n" in card(guidelines=text)


def test_each_licence_has_its_id_on_the_hub():
    cards = (card({"train": "data/train.parquet"}, licence=licence) for licence in LICENCES)
    assert [yaml.safe_load(text.split("---")[1])["license"] for text in cards] == HUB_IDS.split()
