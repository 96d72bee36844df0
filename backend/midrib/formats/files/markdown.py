"""Escapes users' text for a Markdown file, so that it cannot add tags or scripts."""

import html
import re
import secrets
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Markdown's marks, plus those that make a bare address a link, and GitHub's emoji and formulas.
_MARKS = re.compile(r"[\\`*_\[\]#|~$:@]|(?<=www)\.", re.IGNORECASE)
_TAG_START = r"<(?=[A-Za-z/!?])(?!https?://[^\s<>]*>)"
# An address is safe with one of the schemes that the pages allow, or with none. An entity or a
# backslash may spell a colon.
_SAFE_ADDRESS = r"<?(?:https?|ircs?|mailto|xmpp):|[^\s:&\\<>/?#)]*+[/?#)]|[^\s:&\\<>]++(?:\s|$)|$"
_UNSAFE_LINK = rf"(?<=\])[(:](?![\s>]*+(?:{_SAFE_ADDRESS}))"
_UNSAFE = re.compile(f"{_TAG_START}|{_UNSAFE_LINK}", re.IGNORECASE)
_ESCAPED = {"<": "&lt;", "(": "\\(", ":": "\\:"}
# A table's cells end a span of code, so readers with and without tables differ on what is code.
_PARSERS = (MarkdownIt(options_update={"html": False}), MarkdownIt("js-default"))


def as_text(line: str) -> str:
    """Escape text that goes within a line, such as a heading or a table's cell."""
    return html.escape(_MARKS.sub(r"\\\g<0>", " ".join(line.split())), quote=False)


def as_safe_markdown(markdown: str) -> str:
    """Make text that is meant as Markdown show as it does on the pages.

    Its tags and its links to scripts become plain text, and any open code block is closed.
    """
    markdown = re.sub(r"\r\n?", "\n", markdown)
    # The parser gives no positions within a line, so each unsafe character is numbered to find out
    # whether it lies in code, where it does no harm and an escape would show.
    tag = secrets.token_hex(8)
    numbered = _UNSAFE.sub(lambda found: f"%{tag}{found.start()}%", markdown)
    in_code = set.intersection(
        *(set(re.findall(rf"%{tag}(\d+)%", "".join(_code(p.parse(numbered))))) for p in _PARSERS)
    )
    safe = _UNSAFE.sub(
        lambda found: found[0] if str(found.start()) in in_code else _ESCAPED[found[0]], markdown
    )
    last = _PARSERS[1].parse(f"{safe}\n\nThe next paragraph")[-1]
    return f"{safe.rstrip()}\n{last.markup}" if last.type == "fence" else safe


def _code(tokens: Iterable[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("fence", "code_block", "code_inline"):
            yield token.content
        yield from _code(token.children or ())
