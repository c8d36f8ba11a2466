import { useVirtualizer } from "@tanstack/react-virtual";
import { clsx } from "clsx";
import { useEffect, useMemo, useRef } from "react";
import type { DocumentText } from "@/shared/api/types";
import { FORMS } from "./forms";
import { useMarkedWords } from "./useMarkedWords";

const MARGIN = 24;
const LINE = { height: 24, characters: 95 };

interface SectionsProps {
  document: DocumentText;
  form: DocumentText["form"];
  /** Each new one is scrolled to. */
  target?: { section: number };
  words: string;
}

const guessHeight = (text = "") =>
  LINE.height * Math.max(text.split("\n").length, 1 + text.length / LINE.characters);

/** A document's text. Only what is near the window is drawn, so that length costs nothing. */
export function Sections({ document, form, target, words }: SectionsProps) {
  const { sections, section_pages: pages, place } = document;
  const scroller = useRef<HTMLDivElement>(null);
  const draw = useMemo(() => FORMS[form](document), [form, document]);
  const heights = useMemo(() => sections.map((text) => Math.round(guessHeight(text))), [sections]);

  // eslint-disable-next-line react-hooks/incompatible-library -- the React Compiler is not in use
  const rows = useVirtualizer({
    count: sections.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heights[index] ?? 0,
    overscan: 6,
    paddingStart: MARGIN,
    paddingEnd: 2 * MARGIN,
    scrollPaddingStart: MARGIN,
  });
  useEffect(() => {
    if (target) rows.scrollToIndex(target.section, { align: "start" });
  }, [rows, target]);
  useMarkedWords(scroller, words);

  return (
    <div
      ref={scroller}
      role="region"
      aria-label="Text"
      tabIndex={0}
      className="min-h-64 flex-1 basis-0 overflow-y-auto px-3 -outline-offset-2 [overflow-anchor:none]"
    >
      <div
        className={clsx(
          "relative mx-auto text-lg",
          form === "table" || form === "code" ? "max-w-280" : "max-w-200",
        )}
        style={{ height: rows.getTotalSize() }}
      >
        {rows.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            ref={rows.measureElement}
            data-index={index}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            {pages[index] !== pages[index - 1] && (
              <p className="flex items-center gap-3 px-3 py-2 text-xs text-muted tabular-nums after:flex-1 after:border-t after:border-line">
                Page {pages[index]}
              </p>
            )}
            <div
              {...(index === place && { role: "group", "aria-label": "Linked passage" })}
              className={clsx(
                "rounded-lg px-3 py-2",
                index === place && "bg-memory/8 ring ring-memory/60 ring-inset",
              )}
            >
              {draw(index)}
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
