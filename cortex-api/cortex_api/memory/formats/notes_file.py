"""Notes: a memory for each line of plain text, or each item and paragraph of Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from cortex_api.memory.formats.columns import Chosen, Fields
from cortex_api.memory.formats.rows import Rejected

BULLET = re.compile(r"^\s*(?:[-*•–◦▪]|\d{1,3}[.)])\s+")
CHECKBOX = re.compile(r"^\[[ xX]\] ")
FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w-]*:.*\n(?:[ -].*\n)*)+---\n")
MAX_HEADING_CHARS = 60


def read_lines(text: str) -> list[Fields | Rejected]:
    lines = (BULLET.sub("", line).strip() for line in text.split("\n"))
    return [
        Fields(number, {"text": line})
        for number, line in enumerate(lines, 1)
        if re.search(r"\w", line)  # Not a blank or a rule.
    ]


def read_markdown(text: str, chosen: Chosen) -> list[Fields | Rejected]:
    """Headings below the title give the category."""
    text = FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    found: list[Fields | Rejected] = []
    category = None
    # Without indented code, a list that an editor has indented is still a list.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")
    for node in SyntaxTreeNode(markdown.parse(_without_comments(text))).walk():
        if node.type == "heading":
            title = _plain(node)
            category = (
                title.lower() if node.tag != "h1" and len(title) <= MAX_HEADING_CHARS else None
            )
        elif node.type == "paragraph":
            found += (Fields(n, {"text": fact, "category": category}) for n, fact in _facts(node))
        elif node.type == "table":
            found += _table(node, category, chosen)
        elif node.type == "fence":
            found.append(Rejected.of(_line(node), "It is a code block, not a fact.", node.content))
    return found


def _without_comments(text: str) -> str:
    return re.sub(r"<!--.{0,5000}?-->", lambda c: "\n" * c[0].count("\n"), text, flags=re.DOTALL)


def _facts(paragraph: SyntaxTreeNode) -> Iterator[tuple[int, str]]:
    """Wrapped lines are one fact, but lines that each end a sentence or start a bullet are not."""
    lines = CHECKBOX.sub("", _plain(paragraph)).split("\n")
    listed = all(BULLET.match(line) for line in lines[1:])
    if listed or all(line.rstrip().endswith((".", "!", "?", "。")) for line in lines):
        numbered = enumerate(lines, _line(paragraph))
        yield from ((number, BULLET.sub("", line)) for number, line in numbered if line)
    else:
        yield _line(paragraph), " ".join(lines)


def _table(table: SyntaxTreeNode, category: str | None, chosen: Chosen) -> Iterator[Fields]:
    header, *rows = (node for node in table.walk() if node.type == "tr")
    names = [_plain(cell) for cell in header.children]
    for row in rows:
        pairs = list(zip(names, map(_plain, row.children), strict=True))
        fields = Fields.of(_line(row), dict(pairs), chosen)
        if "text" not in fields.values:  # The whole row is the fact.
            text = "; ".join(f"{name}: {cell}" for name, cell in pairs if cell)
            if "subject" not in fields.values:
                fields = Fields(fields.number, {})
            fields = replace(fields, values=fields.values | {"text": text})
        yield replace(fields, values={"category": category} | fields.values)


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("text", "code_inline"):
        return node.content
    words = "".join(_plain(child) for child in node.children)
    address = node.attrs.get("href") if node.type == "link" else None
    return f"{words} ({address})" if address and words not in str(address) else words


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 0
