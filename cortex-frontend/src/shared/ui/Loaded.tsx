import type { ReactNode } from "react";
import { Failure, Loading } from "./Placeholders";

interface LoadedProps<Data> {
  /** Such as "The members". */
  what: string;
  query: { data?: Data; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A query's data, or else that it is on its way or has failed. */
export function Loaded<Data>({
  what,
  query: { data, error, refetch },
  children,
}: LoadedProps<Data>) {
  if (data !== undefined) return children(data);
  if (error) return <Failure title={`${what} didn’t load`} error={error} retry={refetch} />;
  return <Loading />;
}

interface LoadedItemsProps<Item> extends Omit<
  LoadedProps<{ pages: { items: Item[] }[] }>,
  "children"
> {
  children: (items: Item[]) => ReactNode;
}

/** The same for a paged list, with the items of all the pages so far. */
export function LoadedItems<Item>({ children, ...props }: LoadedItemsProps<Item>) {
  return <Loaded {...props}>{({ pages }) => children(pages.flatMap(({ items }) => items))}</Loaded>;
}
