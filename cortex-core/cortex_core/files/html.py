"""The text of an HTML page that its reader would see."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from cortex_core.files.css import Look, Style, declarations, rules
from cortex_core.files.markup import shifted
from cortex_core.isolation import TooMuchWork, isolated

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

CUT = "(The rest is left out.)"
MOST_TAGS = 20_000  # Parsing takes time with the square of the nesting.
MOST_RULES = 300
READING_SECONDS = 20
TOO_COMPLEX = "(This text's formatting is too complex to read.)"
# A parser reopens each of these that is left open, in every later block.
FORMATTING = re.compile(
    r"</?(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])", re.I
)
MOST_REOPENINGS = 1_000_000
UNSEEN = {"head", "title", "script", "style", "template", "iframe", "object", "svg", "select"}
UNSEEN |= {"noembed", "noframes", "datalist", "audio", "video", "canvas"}
LINES = {"div", "tr", "li", "dt", "dd", "section", "article", "header", "footer", "address"}
LINES |= {"center", "caption", "figcaption", "summary", "main", "nav", "aside", "form"}
PARAGRAPHS = {
    "p",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "blockquote",
    "pre",
    "table",
    "ul",
    "ol",
    "hr",
}
BREAKS = dict.fromkeys(LINES, 1) | dict.fromkeys(PARAGRAPHS, 2)
SPACE = re.compile(r"[ \t\n\r\f]+")


async def read_html(html: str) -> str:
    """Anyone can send a page whose selectors take for ever to match."""
    try:
        return await isolated(READING_SECONDS, visible_text, html)
    except TooMuchWork:
        return TOO_COMPLEX


def visible_text(html: str) -> str:
    text = Text()
    is_whole = walk(html, text, MOST_TAGS)
    return text.whole() if is_whole else f"{text.whole()}\n{CUT}"


def walk(html: str, text: "Text", most_tags: int) -> bool:
    """Give `text` what can be seen, and say whether that was all of the page."""
    from selectolax.lexbor import LexborHTMLParser

    if len(FORMATTING.findall(html)) * html.count("<") > MOST_REOPENINGS:
        html = FORMATTING.sub(r"\g<0>-", html)  # Unknown elements are not reopened.
    page = LexborHTMLParser("<".join(html.split("<", most_tags)[:most_tags]))
    sheet = _styled(page)
    # A stack and not recursion, which a deeply nested page would exhaust.
    waiting: list[tuple[LexborNode | str, Look]] = [(page.root, Look())] if page.root else []
    while waiting:
        node, look = waiting.pop()
        if isinstance(node, str):
            text.close(node)
        elif node.is_text_node:
            if look.is_legible:
                text.add(node.text_content or "", look.white_space)
        elif node.is_element_node and (tag := node.tag or "") not in UNSEEN:
            inner = look.within(_style_of(node, sheet))
            if inner is None:
                continue
            text.open(tag, node.attributes)
            waiting.append((tag, look))
            waiting += [(child, inner) for child in reversed(list(node.iter(include_text=True)))]
    return html.count("<") < most_tags


class Text:
    captured = frozenset({"sup", "sub"})  # What is inside these goes through `written`.

    def __init__(self) -> None:
        self.lead = ""
        self._pieces: list[str] = []
        self._breaks = 0
        self._outer: list[tuple[list[str], int, str]] = []

    def open(self, tag: str, given: Mapping[str, str | None]) -> None:
        self.end_line(BREAKS.get(tag, 0))
        if tag in self.captured:
            self._outer.append((self._pieces, self._breaks, self.lead))
            self._pieces, self._breaks, self.lead = [], 0, ""
        elif tag == "br":
            self._breaks += 1
        elif tag == "li":
            self.lead = "• "
        elif tag in ("td", "th"):
            self.add(" ", "normal")

    def close(self, tag: str) -> None:
        if tag in self.captured:
            inside = "".join(self._pieces)
            self._pieces, self._breaks, self.lead = self._outer.pop()
            self.add(self.written(tag, inside), "pre")
        self.end_line(BREAKS.get(tag, 0))

    def written(self, tag: str, inside: str) -> str:
        return shifted(inside, up=tag == "sup")

    def end_line(self, breaks: int) -> None:
        self._breaks = max(self._breaks, breaks)

    def add(self, text: str, white_space: str) -> None:
        if not white_space.startswith("pre"):
            text = SPACE.sub(" ", text)
            if self._breaks or not self._pieces or self._pieces[-1].endswith(" "):
                text = text.lstrip(" ")
        if text:
            self._pieces.append("\n" * self._breaks + self.lead + text)
            self._breaks, self.lead = 0, ""

    def whole(self) -> str:
        lines = "".join(self._pieces).replace("\xa0", " ").split("\n")
        return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip("\n")


def _styled(page: "LexborHTMLParser") -> dict[int, Style]:
    """What the page's style sheets say of each element. A later rule beats an earlier one."""
    from selectolax.lexbor import SelectolaxError

    found: dict[int, Style] = defaultdict(dict)
    css = "\n".join(node.text() for node in page.css("style"))
    for selector, style in rules(css)[:MOST_RULES]:
        with suppress(SelectolaxError):
            for node in page.css(selector):
                found[node.mem_id] |= style
    return found


def _style_of(node: "LexborNode", sheet: dict[int, Style]) -> Style:
    given = node.attributes
    implied = {
        "display": "none" if "hidden" in given else None,
        "white-space": "pre" if node.tag == "pre" else None,
        "color": "blue" if node.tag in ("a", "a-") else given.get("color"),
        "background": "url(" if given.get("background") else given.get("bgcolor"),
    }
    style = {name: value.strip().lower() for name, value in implied.items() if value}
    return style | sheet.get(node.mem_id, {}) | declarations(given.get("style") or "")
