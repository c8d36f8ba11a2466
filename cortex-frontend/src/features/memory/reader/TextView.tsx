import { useState } from "react";
import type { DocumentText } from "@/shared/api/types";
import { Segmented } from "@/shared/ui/Segmented";
import { Finder } from "./Finder";
import { Sections } from "./Sections";

const VIEWS = ["formatted", "source"] as const;

/** What Cortex read, with ways to get around in it. */
export function TextView({ document }: { document: DocumentText }) {
  const { form, sections, section_pages, pages, place } = document;
  const [target, setTarget] = useState(place === null ? undefined : { section: place });
  const [words, setWords] = useState("");
  const [view, setView] = useState<(typeof VIEWS)[number]>("formatted");

  function goToPage(page: number) {
    const section = section_pages.findIndex((other) => other >= page);
    setTarget({ section: section < 0 ? sections.length - 1 : section });
  }

  return (
    <>
      <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-2 border-b px-6 py-2">
        <Finder
          sections={sections}
          onFind={(words, section) => {
            setWords(words);
            if (section !== undefined) setTarget({ section });
          }}
        />
        {pages > 1 && (
          <label className="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
            Go to page
            <input
              type="number"
              min={1}
              max={pages}
              className="control h-8 w-18 text-base text-text"
              onChange={({ target }) => target.value && goToPage(target.valueAsNumber)}
            />
          </label>
        )}
        {(form === "markdown" || form === "table") && (
          <Segmented label="View" options={VIEWS} value={view} onChange={setView} />
        )}
      </div>
      <Sections
        document={document}
        form={view === "source" ? "text" : form}
        target={target}
        words={words}
      />
    </>
  );
}
