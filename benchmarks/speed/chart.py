"""The targets that name a peer, as pairs of bars in SVG."""

from collections.abc import Iterable
from html import escape

from benchmarks.speed.figures import Figure

PEERS = ("Langflow", "LangGraph", "Mem0")
WIDTH, MARGIN, NAMES, LONGEST = 720, 20, 170, 420
ROW, BAR = 76, 16
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.work { font-weight: 600 } .hint { font-weight: 400; fill: #59636e }
.page { fill: #fff } .ours { fill: #0f766e } .theirs { fill: #b6bcc6 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .hint { fill: #9198a1 }
  .page { fill: #0d1117 } .ours { fill: #2dd4bf } .theirs { fill: #525a66 }
}
"""


def chart(figures: Iterable[Figure]) -> str:
    """Each pair has a scale of its own."""
    pairs = [it for it in figures if it.target and it.other and it.beside.startswith(PEERS)]
    height = ROW * len(pairs) + MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {height}">',
        f'<style>{STYLE}</style><rect class="page" width="100%" height="100%" rx="8"/>',
    ]
    for row, figure in enumerate(pairs):
        top, other = ROW * row + MARGIN + 8, figure.other or 0
        better = "more" if figure.at_least else "less"
        lines.append(
            f'<text class="work" x="{MARGIN}" y="{top}">{escape(figure.work)}'
            f'<tspan class="hint" dx="8">{better} is better</tspan></text>'
        )
        for kind, name, value, y in (
            ("ours", "Cortex", figure.value, top + 9),
            ("theirs", figure.beside, other, top + 13 + BAR),
        ):
            left, length = MARGIN + NAMES, LONGEST * value / max(figure.value, other)
            lines += [
                f'<text x="{MARGIN}" y="{y + 13}">{escape(name.partition(" (")[0])}</text>',
                f'<rect class="{kind}" x="{left}" y="{y}" width="{length:.0f}" height="{BAR}"/>',
                f'<text x="{left + length + 8:.0f}" y="{y + 13}">{figure.shown(value)}</text>',
            ]
    return "\n".join([*lines, "</svg>\n"])
