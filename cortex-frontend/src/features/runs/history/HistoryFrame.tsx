import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Route, Table2, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { ACTIONS_PATH } from "@/shared/navigation/paths";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { Tab } from "@/shared/ui/Tab";

const TABS = [
  { href: "/transcripts", name: "Runs", icon: Route },
  { href: "/batches", name: "Batches", icon: Table2 },
  { href: ACTIONS_PATH, name: "Action log", icon: Wrench },
];

export const LIVE_POLL_MS = 3_000;

const SPACING = "px-2 first:pl-6 last:pr-6";

/** The frame that the lists of runs, batches and actions share. */
export function HistoryFrame({ children }: { children: ReactNode }) {
  const [location] = useLocation();
  return (
    <>
      <title>Transcripts · Cortex</title>
      <main tabIndex={-1} className="@container flex min-h-0 flex-1 flex-col bg-card outline-none">
        <h1 className="px-6 pt-5 pb-1 text-2xl font-semibold tracking-tight">Transcripts</h1>
        <nav aria-label="Views" className="flex shrink-0 gap-5 border-b px-6">
          {TABS.map(({ href, name, icon: Icon }) => (
            <Tab key={href} href={href} current={href === location}>
              <Icon /> {name}
            </Tab>
          ))}
        </nav>
        {children}
      </main>
    </>
  );
}

export interface Column<Item> {
  title: string;
  style?: string;
  cell: (item: Item) => ReactNode;
}

interface HistoryTableProps<Item> {
  label: string;
  pages: UseInfiniteQueryResult<{ pages: { items: Item[] }[] }>;
  columns: Column<Item>[];
  /** For items that are not simply one row each. */
  rows?: (item: Item) => ReactNode;
  empty: ReactNode;
}

export function HistoryTable<Item extends { id: string }>({
  label,
  pages,
  columns,
  rows = (item) => <HistoryRow key={item.id} item={item} columns={columns} />,
  empty,
}: HistoryTableProps<Item>) {
  const items = pages.data?.pages.flatMap((page) => page.items);
  if (pages.error)
    return <Failure title={`${label} didn’t load`} error={pages.error} retry={pages.refetch} />;
  if (!items) return <Loading />;
  if (items.length === 0) return pages.isPlaceholderData ? <Loading /> : empty;

  return (
    <div
      aria-busy={pages.isPlaceholderData}
      className="relative min-h-0 flex-1 scroll-pt-10 overflow-y-auto"
    >
      <table aria-label={label} className="w-full table-fixed">
        <thead className="sticky top-0 z-10 bg-card text-left text-sm text-muted shadow-[0_1px_var(--color-line)]">
          <tr>
            {columns.map(({ title, style }) => (
              <th key={title} className={clsx("h-9 font-medium", SPACING, style)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{items.map(rows)}</tbody>
      </table>
      <div className="grid justify-center p-4 empty:hidden">
        <ShowMore of={pages} />
      </div>
    </div>
  );
}

interface HistoryRowProps<Item> {
  item: Item;
  columns: Column<Item>[];
  className?: string;
}

export function HistoryRow<Item>({ item, columns, className }: HistoryRowProps<Item>) {
  return (
    <tr className={clsx("relative border-b hover:bg-canvas", className)}>
      {columns.map(({ title, style, cell }) => (
        <td key={title} className={clsx("truncate py-2.5 text-muted", SPACING, style)}>
          {cell(item)}
        </td>
      ))}
    </tr>
  );
}

/** The style of a link or button that covers its whole row. */
export const COVERS_ROW =
  "truncate font-medium text-text outline-none after:absolute after:inset-0 after:-outline-offset-2 focus-visible:after:outline-2";

export function RowLink({ href, children }: { href: string; children: ReactNode }) {
  return (
    <Link href={href} className={COVERS_ROW}>
      {children}
    </Link>
  );
}
