"""Users' text, as it must be written in a Markdown file to stay text."""

import html
import re

# With what makes a bare address a link, and GitHub's emoji and formulas.
_MARKS = re.compile(r"[\\`*_\[\]#|~$:@]|(?<=www)\.", re.IGNORECASE)
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])(?!https?://[^\s<>]*>)")


def as_text(line: str) -> str:
    """For a place within a line, such as a heading or a cell."""
    return html.escape(_MARKS.sub(r"\\\g<0>", " ".join(line.split())), quote=False)


def without_html(markdown: str) -> str:
    """For text that is meant as Markdown. Its tags show as text, as they do on the pages."""
    return _TAG_START.sub("&lt;", markdown)
