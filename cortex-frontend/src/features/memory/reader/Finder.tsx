import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { useState } from "react";
import { count } from "@/shared/format/format";
import { IconButton } from "@/shared/ui/Button";
import { patternOf } from "./useMarkedWords";

interface FinderProps {
  sections: string[];
  onFind: (words: string, section?: number) => void;
}

/** The browser's own search sees only the sections that are drawn. */
export function Finder({ sections, onFind }: FinderProps) {
  const [{ typed, found, at }, setSearch] = useState({ typed: "", found: [] as number[], at: 0 });

  function show(typed: string, found: number[], at: number) {
    setSearch({ typed, found, at });
    onFind(typed.trim(), found[at]);
  }

  function search(typed: string) {
    const pattern = patternOf(typed.trim());
    const found = sections.flatMap((text, index) => (text.search(pattern) < 0 ? [] : index));
    show(typed, typed.trim() ? found : [], 0);
  }

  const step = (by: number) => show(typed, found, (at + by + found.length) % found.length || 0);

  return (
    <div role="search" className="flex min-w-0 flex-1 basis-56 items-center">
      <div className="relative max-w-72 min-w-24 flex-1">
        <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
        <input
          type="search"
          aria-label="Find in this document"
          placeholder="Find in this document"
          maxLength={200}
          className="control h-8 pl-8 text-ellipsis"
          value={typed}
          onChange={({ target }) => search(target.value)}
          onKeyDown={({ key, shiftKey }) => key === "Enter" && step(shiftKey ? -1 : 1)}
        />
      </div>
      <p role="status" className="text-sm whitespace-nowrap text-muted tabular-nums not-empty:px-2">
        {found.length > 0
          ? `${(at + 1).toLocaleString()} of ${count(found.length, "passage")}`
          : typed.trim() && "No matches"}
      </p>
      {found.length > 0 && (
        <>
          <IconButton repeatable label="Previous match" onClick={() => step(-1)}>
            <ChevronUp />
          </IconButton>
          <IconButton repeatable label="Next match" onClick={() => step(1)}>
            <ChevronDown />
          </IconButton>
        </>
      )}
    </div>
  );
}
