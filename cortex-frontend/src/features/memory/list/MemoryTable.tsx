import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useRef, type ReactNode } from "react";
import type { Memory, MemoryQuery } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { IconButton } from "@/shared/ui/Button";
import { Checkbox } from "@/shared/ui/Checkbox";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { FIELD_LABELS } from "../facts/MemoryFields";
import { MemoryLink, SourceLink, SubjectLink } from "../facts/MemoryLink";
import { MemoryBadges } from "../facts/MemoryList";
import { numberedPage, PAGE_SIZE } from "./numberedPages";
import type { Selection } from "./selection";

export interface ViewProps {
  query: MemoryQuery;
  selection: Selection;
  empty: ReactNode;
}

/** One page at a time, so that a pool's size costs the browser nothing. */
export function MemoryTable({ query, selection, empty }: ViewProps) {
  const { params, change } = useAddress();
  const wanted = /^[1-9]\d*$/.test(params.page ?? "") ? Number(params.page) : 1;
  const {
    data: page,
    error,
    refetch,
    isPlaceholderData: turning,
  } = useQuery({ ...numberedPage(query, wanted), placeholderData: keepPreviousData });

  if (error) return <Failure title="The memories didn’t load" error={error} retry={refetch} />;
  if (!page) return <Loading />;
  if (page.items.length === 0) return turning ? <Loading /> : empty;

  const { items, matching, number, next_cursor: next } = page;
  const before = (number - 1) * PAGE_SIZE;
  const turnTo = (to: number) => change({ page: to > 1 ? String(to) : null }, { replace: true });
  return (
    <>
      <div
        key={JSON.stringify([query, wanted])}
        aria-busy={turning}
        className="relative min-h-0 flex-1 scroll-pt-10 overflow-y-auto max-sm:flex-[1_0_auto]"
      >
        <Rows memories={items} selection={selection} />
      </div>
      <div className="flex h-11 shrink-0 items-center gap-1 border-t pr-4 pl-6">
        <p role="status" className="flex-1 text-sm text-muted tabular-nums">
          {turning ? (
            "Loading…"
          ) : (
            <>
              {(before + 1).toLocaleString()}–{(before + items.length).toLocaleString()}
              {matching !== null && ` of ${matching.toLocaleString()}`},{" "}
              {query.q ? "best match" : "newest"} first
            </>
          )}
        </p>
        <IconButton
          repeatable
          label="Previous page"
          aria-disabled={before === 0}
          className="aria-disabled:opacity-50"
          onClick={() => turnTo(number - 1)}
        >
          <ChevronLeft />
        </IconButton>
        <IconButton
          repeatable
          label="Next page"
          aria-disabled={!next}
          className="aria-disabled:opacity-50"
          onClick={() => next && !turning && turnTo(number + 1)}
        >
          <ChevronRight />
        </IconButton>
      </div>
    </>
  );
}

const COLUMNS = [
  { title: FIELD_LABELS.subject, style: "w-28 @max-xl:hidden @7xl:w-44" },
  { title: FIELD_LABELS.category, style: "w-28 @max-4xl:hidden @7xl:w-40" },
  { title: FIELD_LABELS.source, style: "w-36 @max-3xl:hidden @7xl:w-52" },
  { title: FIELD_LABELS.created_at, style: "w-32 pr-6 text-right tabular-nums @max-md:hidden" },
];

function Rows({ memories, selection }: { memories: Memory[]; selection: Selection }) {
  const openId = useAddress().params.memory;
  const lastTicked = useRef(0);
  const all = memories.every(selection.has);

  function tick(index: number, on: boolean, range: boolean) {
    const from = range ? lastTicked.current : index;
    selection.set(memories.slice(Math.min(from, index), Math.max(from, index) + 1), on);
    lastTicked.current = index;
  }

  return (
    <table
      aria-label="Memories"
      className={clsx("w-full table-fixed", selection.memories.length > 0 && "mb-20")}
    >
      <thead className="sticky top-0 z-10 bg-card text-left text-sm text-muted shadow-[0_1px_var(--color-line)]">
        <tr className="*:h-9 *:font-medium">
          <th className="w-12 pl-5">
            <Checkbox
              label="Select this page"
              checked={all}
              partly={!all && memories.some(selection.has)}
              onChange={() => selection.set(memories, !all)}
            />
          </th>
          <th>Memory</th>
          {COLUMNS.map(({ title, style }) => (
            <th key={title} className={clsx("pl-4", style)}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {memories.map((memory, index) => (
          <tr
            key={memory.id}
            aria-current={memory.id === openId}
            className={clsx(
              "relative border-b align-top",
              memory.id === openId
                ? "bg-memory/8"
                : selection.has(memory)
                  ? "bg-wash"
                  : "hover:bg-canvas",
            )}
          >
            <td className="pt-2 pl-5">
              <Checkbox
                label={`Select: ${memory.text}`}
                checked={selection.has(memory)}
                onChange={({ target, nativeEvent }) =>
                  tick(index, target.checked, (nativeEvent as MouseEvent).shiftKey)
                }
              />
            </td>
            <td className="py-2.5">
              <div className="flex flex-wrap items-center gap-x-3">
                <MemoryLink
                  memory={memory}
                  className={clsx(
                    "line-clamp-2 outline-none after:absolute after:inset-0 after:-outline-offset-2 focus-visible:after:outline-2",
                    memory.status !== "active" && "text-muted",
                  )}
                />
                <MemoryBadges memory={memory} />
              </div>
              {memory.twin && (
                <p className="line-clamp-2 text-sm text-muted">Repeats: {memory.twin.text}</p>
              )}
            </td>
            {[
              <SubjectLink of={memory} />,
              memory.category,
              <SourceLink source={memory.source} />,
              formatDate(memory.created_at),
            ].map((content, column) => (
              <td
                key={column}
                className={clsx("truncate py-2.5 pl-4 text-muted", COLUMNS[column]?.style)}
              >
                {content}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
