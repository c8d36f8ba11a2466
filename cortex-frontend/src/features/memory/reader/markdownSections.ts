/** A long table or piece of code is cut into several sections, and each is drawn by itself. */

const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;
const HEADER_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
// The parser would drop a footnote that nothing in its own section refers to.
const FOOTNOTE = /^\[\^/;

/** Each section with the fence or the table header that it goes on from. */
export function standingAlone(sections: string[]): string[] {
  let fence = "";
  let header = "";
  let previous = "";

  function follow(line: string): string {
    const [, marks, rest = ""] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && !rest.trim()) fence = "";
      return line;
    }
    if (marks && !rest.includes("`")) fence = marks;
    if (!line.includes("|")) header = "";
    else if (!header && HEADER_RULE.test(line)) header = `${previous}\n${line}\n`;
    previous = line;
    return line.replace(FOOTNOTE, "\\[^");
  }

  return sections.map((section) => {
    const lines = section.replace(/\n$/, "").split("\n");
    const lead = fence ? `${fence}\n` : lines[0]?.includes("|") ? header : "";
    return lead + lines.map(follow).join("\n");
  });
}
