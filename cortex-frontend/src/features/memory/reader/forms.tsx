/** How a section is drawn in each form of text. */
import { clsx } from "clsx";
import { memo, type ReactNode } from "react";
import type { DocumentText } from "@/shared/api/types";
import { ErrorBoundary } from "@/shared/ui/ErrorBoundary";
import MarkdownBody from "@/shared/ui/MarkdownBody";
import { standingAlone } from "./markdownSections";
import { tableOf } from "./tableSections";

type Draw = (index: number) => ReactNode;
type Text = Pick<DocumentText, "name" | "sections">;

const LEAST_COLUMN_WIDTH = 112;

const Plain = ({ text = "" }: { text?: string }) => (
  <p dir="auto" className="whitespace-pre-wrap">
    {text.replace(/\n+$/, "")}
  </p>
);

// Not the lazy `Markdown`: a section that grows once it is drawn would move the one to be shown.
const Formatted = memo(function Formatted(props: { text?: string; reflow: boolean }) {
  const { text = "", reflow } = props;
  return (
    <div dir="auto" className={clsx("markdown", reflow && "[&_p]:whitespace-normal")}>
      <ErrorBoundary fallback={<Plain text={text} />}>
        <MarkdownBody text={text} />
      </ErrorBoundary>
    </div>
  );
});

function markdown({ name, sections }: Text): Draw {
  const texts = standingAlone(sections);
  // In a file that was written as Markdown, a line's end means nothing.
  const reflow = /\.(mdx?|markdown)$/i.test(name);
  return (index) => <Formatted text={texts[index]} reflow={reflow} />;
}

function code({ sections }: Text): Draw {
  let line = 1;
  const firstLines = sections.map((section) => {
    const first = line;
    line += section.split("\n").length - 1;
    return first;
  });
  return (index) => (
    <pre className="-my-2 text-base whitespace-pre-wrap">
      {sections[index]
        ?.replace(/\n$/, "")
        .split("\n")
        .map((text, offset) => (
          <span
            key={offset}
            data-line={(firstLines[index] ?? 1) + offset}
            className="relative block min-h-lh pl-14 before:absolute before:left-0 before:w-10 before:text-right before:whitespace-nowrap before:text-muted before:content-[attr(data-line)]"
          >
            {text}
          </span>
        ))}
    </pre>
  );
}

function table({ sections }: Text): Draw {
  const { header, sections: rowsIn } = tableOf(sections);
  return (index) => {
    const rows = rowsIn[index] ?? [];
    const width = Math.max(header.length, ...rows.map((cells) => cells.length));
    const columns = Array.from({ length: width }, (_, column) => column);
    return (
      <div tabIndex={0} className="markdown overflow-x-auto text-base">
        <table className="w-full table-fixed" style={{ minWidth: width * LEAST_COLUMN_WIDTH }}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column}>{header[column]}</th>
              ))}
            </tr>
          </thead>
          <tbody className="whitespace-pre-wrap">
            {rows.map((cells, row) => (
              <tr key={row}>
                {columns.map((column) => (
                  <td key={column}>{cells[column]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    );
  };
}

function text({ sections }: Text): Draw {
  return (index) => <Plain text={sections[index]} />;
}

export const FORMS = { markdown, code, table, text };
