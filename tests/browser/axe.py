"""axe-core's accessibility rules, run on whatever the page shows."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "cortex-frontend/node_modules/axe-core/axe.min.js"

FINDINGS = """async () => {
    const root = document.documentElement;
    const chosen = root.dataset.theme;
    const found = [];
    // The themes differ only in colour, so the second needs only the rules about colour.
    const colour = {runOnly: ["color-contrast", "link-in-text-block"]};
    for (const [theme, rules] of [["light", {}], ["dark", colour]]) {
        root.dataset.theme = theme;
        const {violations} = await axe.run({...rules, resultTypes: ["violations"], preload: false});
        for (const {id, impact, nodes} of violations)
            if (impact === "serious" || impact === "critical")
                found.push(...nodes.map(n => `${theme}, ${id}: ${n.html}\\n${n.failureSummary}`));
    }
    root.dataset.theme = chosen;
    return found;
}"""


async def assert_accessible(page):
    """Fail on any serious or critical finding, in either theme."""
    if not await page.evaluate("'axe' in window"):
        # Evaluated, because the page's Content Security Policy refuses an added script tag.
        await page.evaluate(f"() => {{ {AXE.read_text()} }}")
    findings = await page.evaluate(FINDINGS)
    assert not findings, "\n\n".join(findings)
